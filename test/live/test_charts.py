"""fundqa.chart, drawn by Vega-Lite's own renderer. With FUNDQA_PICTURES set to a folder, the charts are saved."""

import json
import os
from decimal import Decimal
from pathlib import Path
from xml.etree import ElementTree

import psycopg
import pytest
import vl_convert
from psycopg.types.json import Jsonb

from support import scalar, step

IN_2023 = ["during(date, '2023')"]
MONTHLY = {"by": ["month(date)"], "where": IN_2023}
TWO_YEARS = [f"filter(revenue, during(date, '{year}'))" for year in (2022, 2023)]

# The plan, the marks that must be drawn, and texts that must be read.
CHARTS = {
    "ranking": (
        step("holdings", "pl_ytd", by=["portfolioname"], order=["pl_ytd desc"], limit=5),
        {"rect": 5},
        ["The 5 funds with the highest YTD P&L as of 28 June 2024", "Alder", "Fund", "YTD P&L"],
    ),
    "percentages": (step("marketing", "roi", by=["media_category"]), {"rect": 2}, ["ROI (%)"]),
    "trend": (step("marketing", "revenue", **MONTHLY), {"line": 1, "symbol": 12}, ["Jan 2023", "Revenue"]),
    "years": (step("marketing", "revenue", by=["year(date)"]), {"rect": 3}, ["2022", "partly"]),
    "days": (
        step("bars", "close", by=["day(timestamp)"], where=["symbol = 'ZEN'"]),
        {"line": 1},
        ["ZEN", "Mar 2024"],
    ),
    "series": (
        step("marketing", "cost", by=["quarter(date)", "media_category"]),
        {"line": 2},
        ["Media category", "online", "2023 Q2"],
    ),
    "one_axis": (step("marketing", "revenue", "cost", **MONTHLY), {"line": 2}, ["Revenue", "Cost"]),
    "two_units": (step("marketing", "revenue", "roi", **MONTHLY), {"line": 2}, ["Revenue", "ROI (%)"]),
    "scatter": (step("marketing", "cost", "revenue", by=["media_name"]), {"rect": 0}, ["Search", "Cost"]),
    "periods": (step("marketing", *TWO_YEARS), {"rect": 2}, ["Revenue in 2022", "Revenue in 2023"]),
    "paired": (step("marketing", *TWO_YEARS, by=["media_category"]), {"rect": 4}, ["Revenue in 2022"]),
    "crossed": (step("marketing", "cost", by=["year", "media_category"]), {"rect": 6}, ["offline"]),
    "long": (
        step("holdings", "secname", "mv_base", each_row=True, order=["mv_base desc"], limit=50),
        {"rect": 40},
        ["the first 40 of 50"],
    ),
}


def chart_text(db, *steps: object) -> str | None:
    text: str | None = scalar(
        db, "SELECT fundqa.chart(a)::text FROM fundqa.run_plan(%s) a", Jsonb({"steps": steps})
    )
    return text


def drawn(chart: str, name: str) -> tuple[dict[str, int], str]:
    """How many marks of each kind stand for data, and all the text."""
    if folder := os.environ.get("FUNDQA_PICTURES"):
        Path(folder, f"{name}.png").write_bytes(vl_convert.vegalite_to_png(chart))
    picture = ElementTree.fromstring(vl_convert.vegalite_to_svg(chart))
    marks = dict.fromkeys(["rect", "line", "symbol", "text"], 0)
    for group in picture.iter():
        kind, *classes = group.get("class", "none").split()
        if "role-mark" in classes:
            marks[kind.removeprefix("mark-")] += len(group)
    return marks, " ".join(picture.itertext())


def test_each_kind_of_result_is_drawn(demo):
    for name, (plan, expected, texts) in CHARTS.items():
        chart = chart_text(demo, plan)
        assert chart, name
        marks, text = drawn(chart, name)
        assert marks | expected == marks and any(marks.values()), name
        assert [wanted for wanted in texts if wanted not in text] == [], name


def test_no_chart_where_none_suits(demo):
    for plan in (
        step("marketing", "revenue"),
        step("marketing", "revenue", "roi"),
        step("marketing", by=["product"]),
        step("marketing", "missing"),
    ):
        assert chart_text(demo, plan) is None, plan
    assert scalar(demo, "SELECT fundqa.chart(NULL)") is None


def test_names_stay_text_and_figures_exact(db):
    name = "</script> datum['x'] \"q\""
    db.execute('CREATE TABLE odd ("a.b[0]" text, amount numeric)')
    db.execute("INSERT INTO odd VALUES (%s, 12345678901234567.89), ('b', 'NaN'), (NULL, 1)", [name])
    db.execute("SELECT fundqa.register('odd')")
    chart = scalar(db, "SELECT fundqa.chart(a)::text FROM fundqa.run_sql('SELECT * FROM odd') a")
    values = json.loads(chart, parse_float=Decimal)["data"]["values"]
    assert [row["value"] for row in values] == [Decimal("12345678901234567.89"), None, 1]
    marks, text = drawn(chart, "odd")
    assert marks["rect"] == 2 and name in text


def test_an_answer_made_by_hand(db):
    def chart(**members: object) -> object:
        query = "SELECT fundqa.chart(jsonb_populate_record(NULL::fundqa.answer, %s))"
        return scalar(db, query, Jsonb(members))

    # As release 0.1.0 wrote them, with no labels.
    columns = [{"name": "fund", "type": "text"}, {"name": "mv", "type": "numeric"}]
    rows = [{"fund": "A", "mv": 2}, {"fund": "B", "mv": 1}]
    assert drawn(json.dumps(chart(rows=rows, provenance={"columns": columns})), "old")[0]["rect"] == 2
    assert chart(rows=rows, provenance={"columns": [1, None, {"role": 3}], "warnings": 5}) is None
    assert chart(rows={"a": 1}, provenance={"columns": columns}) is None
    with pytest.raises(psycopg.errors.ProgramLimitExceeded):
        chart(rows=rows, provenance={"columns": columns * 1000})
