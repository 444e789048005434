"""What passes a stated limit is refused. Work that grew with the square of the size would take hours here."""

import json

import psycopg
import pytest

from support import row

WIDE = json.dumps({f"k{number}": 1 for number in range(50_000)})
LONG = json.dumps([{}] * 50_000)
DEEP = "[" * 33 + "]" * 33
HUGE = json.dumps("x" * 4 * 2**20)


def plan(*selects: str, steps: int = 1) -> str:
    return json.dumps(
        {"steps": [{"name": f"s{n}", "from": "holdings", "select": selects} for n in range(steps)]}
    )


def test_plans(demo):
    for text, reason in [
        (HUGE, "4 MB"),
        (DEEP, "32 levels"),
        (WIDE, "no member"),
        (LONG, "must be an object"),
        (plan("count()", steps=65), "64 steps"),
        (plan(*["qty"] * 501), "500 expressions"),
        (plan("(" * 40 + "qty" + ")" * 40), "32 levels"),
        (plan("qty" + " + 1" * 201), "200 operators"),
        (plan("'" + "x" * 20_000 + "'"), "16 kB"),
    ]:
        answer = row(demo, "SELECT * FROM fundqa.run_plan(%s::jsonb)", text)
        assert answer.status == "refused"
        assert reason in answer.reason


def test_definitions(demo):
    for member, message in [
        (f'"notes": {HUGE}', "4 MB"),
        (f'"notes": {DEEP}', "32 levels"),
        (f'"notes": "{"x" * 8001}"', "8000 bytes"),
        (f'"fields": {WIDE}', "10000 members"),
    ]:
        with pytest.raises(psycopg.Error, match=message):
            demo.execute("SELECT fundqa.define(%s::jsonb)", [f'{{"dataset": "holdings", {member}}}'])
