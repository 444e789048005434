"""Workbooks as three programs write them."""

import io
import struct
import zipfile
from collections.abc import Callable
from datetime import date, datetime
from pathlib import Path
from typing import Any

import openpyxl
import pytest
import xlsxwriter
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from psycopg import errors

from loading import contents, load
from support import scalar

ROWS: list[list[Any]] = [
    ["Alder Core Fund"],
    ["Holdings as of", date(2024, 6, 4)],
    [],
    ["Sector", "Name", "Bought", "Weight", "Value", None],
    [None, None, None, None, "Cost", "Market"],
    ["Energy", 'Acme "A", Inc.', date(2023, 1, 2), 0.07, 1.234, 0.1 + 0.2],
    [None, "Bolt\nCafé", datetime(2024, 2, 29, 9, 30), 0.93, 2.5, 1200],
    ["Total", None, None, 1, 3.734, 1200.3],
    [],
    ["Holdings are subject to change, and are not a recommendation to buy or sell."],
]
FORMATS = {1: "d-mmm-yy", 2: "dd/mm/yyyy", 3: "0.0%", 5: '"$"#,##0.00'}  # by column
MERGES = ["A1:F1", "A4:A5", "B4:B5", "C4:C5", "D4:D5", "E4:F4", "A6:A7"]
TABLE = (
    "sector text|name text|bought timestamp|weight numeric|value_cost numeric|value_market numeric;"
    ' Energy|Acme "A", Inc.|2023-01-02 00:00:00|7.0|1.234|0.30; Energy|Bolt\nCafé|2024-02-29 09:30:00|93.0|2.5|1200.00'
)


def by_openpyxl(rows: list[list[Any]], merges: list[str], change: Callable[[Any], object] = id) -> bytes:
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row):
            sheet.cell(number, column + 1, value).number_format = (
                FORMATS.get(column, "General") if merges else "General"
            )
    for merge in merges:
        sheet.merge_cells(merge)
    change(book)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def by_xlsxwriter(rows: list[list[Any]], merges: list[str], **options: bool) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, options) as book:
        sheet = book.add_worksheet()
        for merge in merges:
            sheet.merge_range(merge, "")
        for number, row in enumerate(rows):
            for column, value in enumerate(row):
                style = book.add_format(
                    {"num_format": FORMATS.get(column, "General") if merges else "General"}
                )
                if isinstance(value, tuple):
                    sheet.write_formula(number, column, value[0], style, value[1])
                else:
                    sheet.write(number, column, value, style)
    return file.getvalue()


def with_part(workbook: bytes, name: str, change: Callable[[bytes], bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as old, zipfile.ZipFile(file, "w") as new:
        for part in old.namelist():
            new.writestr(part, change(old.read(part)) if part.endswith(name) else old.read(part))
    return file.getvalue()


def with_listing(workbook: bytes, offset: int, field: bytes) -> bytes:
    """With one field changed in the archive's list entry for the sheet."""
    at = workbook.rindex(b"PK\1\2", 0, workbook.rindex(b"xl/worksheets/sheet1.xml")) + offset
    return workbook[:at] + field + workbook[at + len(field) :]


def test_every_writer_gives_the_same_table(db):
    workbooks = {
        "openpyxl": by_openpyxl(ROWS, MERGES),
        "openpyxl, from 1904": by_openpyxl(
            ROWS, MERGES, lambda book: setattr(book, "epoch", CALENDAR_MAC_1904)
        ),
        "XlsxWriter": by_xlsxwriter(ROWS, MERGES),
        "XlsxWriter, from 1904": by_xlsxwriter(ROWS, MERGES, date_1904=True),
        # The first of these, with formulas for the market values, opened and saved.
        "LibreOffice": (Path(__file__).parent / "files/libreoffice.xlsx").read_bytes(),
    }
    for writer, workbook in workbooks.items():
        with db.transaction(force_rollback=True):
            report = load(db, "t", workbook)
            assert (contents(db, report), report["warnings"]) == (TABLE, []), writer
        assert [column.get("unit") for column in report["columns"][3:]] == ["%", None, "$"]
        assert (report["titles"]["name"], report["titles"]["as_of"]) == ("Alder Core Fund", "2024-06-04")
        assert [run["line"] for run in report["skipped"] if run["reason"] == "total"] == [8]


def test_inline_strings_and_the_results_of_formulas(db):
    rows: list[list[Any]] = [
        ["Name", "Qty", "Open"],
        ["a_x000D_b", ("=1+1", 2), True],
        [('="B"', "B"), ("=1/0", "#DIV/0!"), False],
    ]
    report = load(db, "t", by_xlsxwriter(rows, [], constant_memory=True))
    assert contents(db, report) == "name text|qty bigint|open boolean; a_x000D_b|2|true; B||false"


@pytest.mark.parametrize("write", [by_openpyxl, by_xlsxwriter])
def test_a_formula_with_no_result_is_warned_of(db, write):
    report = load(db, "t", write([["Name", "Qty", "Value"], ["A", 1, 2], ["B", 2, "=B3*2"]], []))
    assert "line 3 has a formula that was never calculated" in report["warnings"][0]


def test_a_sheet_is_picked(db):
    def add_sheets(book):
        book.create_sheet("Cover", 0).append(["Monthly pack"])
        for name in ["Fees", "Workings"]:
            sheet = book.create_sheet(name)
            sheet.append(["Kind", "Fee"])
            sheet.append([name, 5])
        book["Workings"].sheet_state = "hidden"

    workbook = by_openpyxl([["Fund", "Qty"], ["Alder", 1]], [], add_sheets)
    with pytest.raises(errors.BadCopyFileFormat, match='(?s)2 sheets of data.*"Sheet", "Fees"\\..*"sheet"'):
        load(db, "t", workbook)
    with pytest.raises(errors.InvalidParameterValue, match='(?s)no sheet "Cash".*"Cover", "Sheet"'):
        load(db, "t", workbook, sheet="Cash")
    assert load(db, "t", workbook, sheet="fees")["sheet"] == "Fees"
    assert contents(db, load(db, "u", workbook, sheet=4)) == "kind text|fee bigint; Workings|5"


def test_bad_workbooks_are_refused(db):
    good = by_openpyxl([["Fund", "Qty"], ["Alder", 1]], [])
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("funds.csv", "Fund,Qty\n")
    for workbook, sqlstate, says in [
        (good[:-100], "22P04", "damaged"),
        (archive.getvalue(), "22P04", "ZIP archive"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "22P04", "encrypted"),
        (with_listing(good, 8, struct.pack("<H", 1)), "22P04", "encrypted"),
        (with_listing(good, 24, struct.pack("<I", 3 << 30)), "54000", "limit of 2 GB"),
        (with_listing(good, 24, struct.pack("<I", 10)), "22P04", "damaged"),
        (with_part(good, "sheet1.xml", lambda xml: xml[:-30]), "22P04", "XML is faulty"),
        (
            with_part(good, "sheet1.xml", lambda xml: b"<!DOCTYPE a>" + xml[xml.index(b"<worksheet") :]),
            "22P04",
            "document type",
        ),
        (
            with_part(good, "sheet1.xml", lambda xml: xml.replace(b'"B2"', b'"XFD2"')),
            "54011",
            "line 2.*1000 columns",
        ),
        (with_part(good, "sheet1.xml", lambda xml: xml.replace(b'r="2"', b'r="1"')), "22P04", "out of order"),
    ]:
        with pytest.raises(errors.Error, match=says) as raised:
            load(db, "t", workbook)
        assert raised.value.sqlstate == sqlstate, says
    assert scalar(db, "SELECT count(*) FROM pg_ls_tmpdir()") == 0
    assert scalar(db, "SELECT to_regclass('t')") is None
