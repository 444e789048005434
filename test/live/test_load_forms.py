"""The demo's holdings, saved again in other forms, give the same table and the same answers."""

import csv
import io
import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from typing import Any

from loading import load
from support import ask_in

Rows = list[list[str]]
EXPECTED = "is not Unicode|has no unit"  # whole numbers are saved without the dollar sign
QUESTIONS = [
    "How many holdings does Alder have?",
    "Which fund has the highest P&L?",
    "total market value by custodian",
    "How many holdings were opened in March 2023?",
]


def saved(rows: Rows, delimiter: str = ",", end: str = "\n", **dialect: Any) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=end, **dialect).writerows(rows)
    return text.getvalue()


def changed(rows: Rows, pattern: str, change: Callable[[str], str]) -> Rows:
    return [rows[0]] + [
        [change(cell) if re.fullmatch(pattern, cell) else cell for cell in row] for row in rows[1:]
    ]


def amounts(rows: Rows, form: Callable[[Decimal], str]) -> Rows:
    return changed(rows, r"-?\d+\.\d+", lambda cell: form(Decimal(cell)))


def dates(rows: Rows, form: str) -> Rows:
    return changed(rows, r"\d{4}-\d\d-\d\d", lambda cell: date.fromisoformat(cell).strftime(form))


def total(label: str, rows: Rows, header: list[str]) -> list[str]:
    added = [at for at, name in enumerate(header) if name.startswith(("MV_", "PL_"))]
    sums = {at: str(sum(Decimal(row[at]) for row in rows if row[at] != "NULL")) for at in added}
    return [label] + [sums.get(at, "") for at in range(1, len(header))]


def forms(rows: Rows) -> dict[str, str | bytes]:
    header, *data = rows
    german = amounts(rows, lambda amount: f"{amount:,}".translate(str.maketrans(",.", ".,")))
    french = amounts(rows, lambda amount: f"{amount:,}".translate(str.maketrans(",.", "\u00a0,")))
    brackets = amounts(rows, lambda amount: f"({-amount:,})" if amount < 0 else f"{amount:,} ")
    dollars = amounts(rows, lambda amount: f"{'-' if amount < 0 else ''}${abs(amount):,}")
    sections = [
        header,
        *data[:50],
        total("Subtotal", data[:50], header),
        [],
        *data[50:],
        total("", data, header),
    ]
    titled = [["Holdings report"], ["As of", "28 June 2024"], [], *rows, total("Total", data, header), []]
    return {
        "German Excel": ("sep=;\r\n" + saved(dates(german, "%d.%m.%Y"), ";", "\r\n")).encode("cp1252"),
        "French Excel": saved(dates(french, "%d/%m/%y"), ";", "\r\n").encode("cp1252"),
        "Unicode text": saved(dates(brackets, "%d-%b-%Y"), "\t", "\r\n").encode("utf-16"),
        "old Mac": saved(dates(changed(rows, "NULL", lambda _: "N/A"), "%B %d, %Y"), end="\r"),
        "broker": saved(
            dates(changed(dollars, "NULL", lambda _: "--"), "%m/%d/%Y"), quoting=csv.QUOTE_ALL
        ).encode("utf-8-sig"),
        "feed": saved([[*row, "", ""] for row in dates(rows, "%Y%m%d")], "|"),
        "sections": saved(dates(sections, "%Y-%m-%d 00:00:00")),
        "report": saved(
            [*titled, ["Past performance is no guide to the future.\nSee the prospectus, page 4."]]
        ),
    }


def test_every_form_gives_the_same_table_and_answers(db, sample_files):
    def outcome(file):
        with db.transaction(force_rollback=True):
            warnings = [
                each for each in load(db, "holdings", file)["warnings"] if not re.search(EXPECTED, each)
            ]
            answers = [ask_in(db, question, None) for question in QUESTIONS]
            assert [answer.status for answer in answers] == ["answered"] * len(QUESTIONS)
            table = db.execute("TABLE holdings ORDER BY row_id").fetchall()
            return warnings, [answer.rows for answer in answers], table

    clean = (sample_files / "holdings.csv").read_text()
    expected = outcome(clean)
    for name, file in forms(list(csv.reader(io.StringIO(clean)))).items():
        assert outcome(file) == expected, name
