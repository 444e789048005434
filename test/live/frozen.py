"""What release 0.1.0 answered rightly, and every later one must. The files in frozen/ describe their format."""

import json
import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import permutations
from typing import Any

from support import ROOT, Connection, ask, psql, run_plan

FOLDER = ROOT / "test/live/frozen"
Table = Sequence[Sequence[Any]]


def same_cell(got: object, wanted: object) -> bool:
    numbers = int | float | Decimal
    if isinstance(got, numbers) and isinstance(wanted, numbers):
        return math.isclose(got, wanted, rel_tol=1e-12, abs_tol=1e-6)
    return got == wanted


def same_rows(got: Table, wanted: Table, ordered: bool) -> bool:
    def place(row: Sequence[Any]) -> list[str]:
        return [f"{cell:.3f}" if isinstance(cell, int | float | Decimal) else str(cell) for cell in row]

    if not ordered:
        got, wanted = sorted(got, key=place), sorted(wanted, key=place)
    return len(got) == len(wanted) and all(
        all(map(same_cell, one, other)) for one, other in zip(got, wanted, strict=True)
    )


def columns_holding(rows: list[dict[str, Any]], wanted: Table, ordered: bool) -> tuple[str, ...] | None:
    """The columns of an answer, each used once, whose rows are the wanted ones."""
    if not rows or not wanted or len(rows) != len(wanted):
        return None
    for keys in permutations(rows[0], len(wanted[0])):
        if same_rows([[row[key] for key in keys] for row in rows], wanted, ordered):
            return keys
    return None


def lines_of(name: str) -> Iterator[tuple[str, str]]:
    for number, line in enumerate((FOLDER / name).read_text().splitlines(), 1):
        if line and not line.startswith("#"):
            yield f"frozen/{name}:{number}", line


def store_question_tables(demo: Connection) -> None:
    psql(demo, (FOLDER / "question_tables.sql").read_text())


def store_plan_tables(db: Connection) -> None:
    psql(db, (FOLDER / "plan_tables.sql").read_text())


def is_as_frozen(answer: Any, frozen: str) -> bool:
    if frozen == "clarify" or answer.status != "answered":
        return bool(answer.status == frozen)
    wanted = json.loads(frozen.removeprefix("in order "))
    if not isinstance(wanted, list):
        return same_cell(answer.value, wanted)
    return columns_holding(answer.rows, wanted, frozen.startswith("in order ")) is not None


def changed_questions(db: Connection) -> list[str]:
    changes = []
    for place, line in lines_of("questions.txt"):
        if line.startswith("["):
            db.execute("SELECT set_config('fundqa.datasets', %s, false)", [line.strip("[]")])
            continue
        if not line.startswith(">"):
            db.execute("SELECT fundqa.forget()")
        question, frozen = line.removeprefix("> ").split(" => ")
        answer = ask(db, question)
        if not is_as_frozen(answer, frozen):
            changes.append(
                f"{place}: {line:.200}\n    now {answer.status}: {answer.reason or answer.answer:.300}"
            )
    db.execute("RESET fundqa.datasets")
    return changes


def changed_plans(db: Connection) -> list[str]:
    changes = []
    db.execute("SET timezone = 'America/New_York'")
    for place, line in lines_of("plans.txt"):
        steps, (columns, *rows) = map(json.loads, line.split(" => "))
        answer = run_plan(db, *steps)
        got = answer.rows or []
        if not all(row.keys() == set(columns) for row in got) or not same_rows(
            [[row[column] for column in columns] for row in got], rows, ordered=True
        ):
            changes.append(f"{place}: {line:.600}\n    now {answer.reason or json.dumps(got):.400}")
    db.execute("RESET timezone")
    return changes
