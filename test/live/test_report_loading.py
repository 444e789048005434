"""What load_report stores. The form of its table is promised: see docs/reports.md."""

import psycopg
import pytest
from psycopg.types.json import Jsonb

from support import ask_in, load_report, scalar


def stored(db, cells, columns, body=None, where="cell_row IS NOT NULL"):
    """Some columns of a report's facts, as text."""
    db.execute("DROP TABLE IF EXISTS facts")
    load_report(db, "facts", cells, body)
    query = f"SELECT concat_ws('|', {columns}) FROM facts WHERE {where} ORDER BY id"
    return [line for (line,) in db.execute(query)]


def test_the_stored_form(db):
    cells = [["(in millions)", "2009", "Dec. 31, 2008"], ["Sales", "$1,250.50", "—"]]
    summary = load_report(db, "acme", cells, "Results follow:\n\nRent was $1.2 billion in 2009.")
    assert summary == {
        "table": "public.acme",
        "table_facts": 1,
        "text_facts": 1,
        "periods": ["2009"],
        "caption": "(in millions). Results follow:",
    }
    columns = """SELECT string_agg(attname || ' ' || format_type(atttypid, atttypmod), ', ' ORDER BY attnum)
                 FROM pg_attribute WHERE attrelid = 'acme'::regclass AND attnum > 0"""
    assert scalar(db, columns) == (
        "id integer, row_label text, column_label text, period text, value numeric, unit text, "
        "scale integer, cell_row integer, cell_column integer, sentence text"
    )
    assert [line for (line,) in db.execute("SELECT acme::text FROM acme ORDER BY id")] == [
        '(1,Sales,2009,2009,1250.50,"$ millions",6,2,2,)',
        '(2,Sales,"Dec. 31, 2008",2008,,,0,2,3,)',
        '(3,,,,,,0,,,"Results follow:")',
        '(4,,,2009,1.2,"$ billions",9,,,"Rent was $1.2 billion in 2009.")',
    ]


def test_layouts(db):
    for cells, expected in [
        # No header, and years that run down.
        ([["2008", "$49"], ["Thereafter", "99"]], ["2008|2008|49", "Thereafter|99"]),
        # A header without its corner.
        ([["2009", "2008"], ["Cash", "1", "2"]], ["Cash|2009|2009|1", "Cash|2008|2008|2"]),
        # A heading that spans columns.
        (
            [["", "FY09", ""], ["", "High", "Low"], ["First", "3", "2"]],
            ["First|FY09 High|2009|3", "First|FY09 Low|2009|2"],
        ),
        # Amounts that look like years.
        ([["", "2009"], ["Staff", "2010"]], ["Staff|2009|2009|2010"]),
        # A column of words says which row this is.
        ([["Site", "Country", "Area"], ["Mill", "Peru", "12"]], ["Mill, Peru|Area|12"]),
        # A section gives its year, and tells like labels apart.
        (
            [["", "High"], ["2009", ""], ["First", "3"], ["2008", ""], ["First", "2"]],
            ["2009|High|2009", "2009, First|High|2009|3", "2008|High|2008", "2008, First|High|2008|2"],
        ),
        # Movements belong to the year that they lead to.
        (
            [["Balance, 2008", "5"], ["Additions", "2"], ["Balance, 2009", "7"]],
            ["Balance, 2008|2008|5", "Additions|2009|2", "Balance, 2009|2009|7"],
        ),
        # A span of years is no one year.
        ([["2014-2018", "1"], ["2019 and beyond", "2"]], ["2014-2018|1", "2019 and beyond|2"]),
    ]:
        assert stored(db, cells, "row_label, column_label, period, value") == expected


def test_figures_and_units(db):
    cells = [
        ["$ in thousands", "2009"],
        ["Loss", "(26)"],
        ["Shares", "8,310 (c)"],
        ["Margin", "(4.5)%"],
        ["Dividend per share", "$0.25"],
        ["Facility", "$2.7 billion"],
    ]
    assert stored(db, cells, "value, unit") == [
        "-26|thousands",
        "8310|thousands",
        "-4.5|%",
        "0.25|$",
        "2.7|$ billions",
    ]
    assert stored(db, [["Umsatz", "1.234,5"], ["Kosten", "1.000"]], "value") == ["1234.5", "1000"]
    assert stored(db, [["Cash", "5"]], "unit", "(Amounts in millions.) We grew. Cash follows.\n\n") == [
        "millions"
    ]


def test_figures_among_words(db):
    body = "On Dec. 31, 2009, Acme Inc. had three plants (12 lines), a loss of $(4) million and 7.5% growth."
    cells = [["", "Face value"], ["5.25% notes", "$9"], ["Euro notes", "about $1,029"]]
    figures = stored(db, cells, "value, unit", body, where="cell_row IS NULL")
    assert figures == ["5.25|%", "1029|$", "3", "12", "-4|$ millions", "7.5|%"]
    assert (
        scalar(db, "SELECT sentence FROM facts WHERE value = 1029") == "Euro notes, Face value: about $1,029"
    )


def test_bad_input_stores_nothing(db):
    load_report(db, "taken", [["Cash", "5"]])
    for name, cells, body, message in [
        ("new", {"a": 1}, None, "array of rows"),
        ("new", [["Cash", "5"], "6"], None, "Row 2 is not an array"),
        ("new", [["Cash", 1.5]], None, "Row 1, column 2 is not a string"),
        ("new", [], None, "no figure"),
        ("new", [["Cash", "—"]], "Nothing here.", "no figure"),
        ("new", [["x" * 1001, "5"]], None, "1,000 bytes"),
        ("new", [["1"] * 101] * 100, None, "10,000 cells"),
        ("new", [["Cash", "5"]], "x" * 200_001, "200 kB"),
        ("taken", [["Cash", "6"]], None, "already exists"),
    ]:
        with pytest.raises(psycopg.Error, match=message):
            db.execute("SELECT fundqa.load_report(%s, %s, %s)", (name, Jsonb(cells), body))
    assert scalar(db, "SELECT to_regclass('new')") is None
    assert ask_in(db, "What is cash?", None).value == 5


def test_a_correction_cannot_break_a_question(db):
    load_report(db, "acme", [["", "2009", "2008"], ["Sales", "5", "4"]])
    with pytest.raises(psycopg.errors.CheckViolation):
        db.execute("UPDATE acme SET period = 'last year'")
    db.execute("UPDATE acme SET row_label = 'Fees'")
    assert ask_in(db, "What was the change in fees?", None).value == 1


def test_a_title_in_the_header_holds_for_every_column(db):
    def year(title, figures):
        return [["", "", title], ["", "Cost", "Value"], ["", "", "(in £m)"], ["Bonds", *figures]]

    load_report(db, "bonds", year("At 30 June 2021", ["8", "9"]) + year("At 30 June 2020", ["5", "6"]))
    assert db.execute("SELECT column_label, period, value, scale FROM bonds ORDER BY id").fetchall() == [
        ("At 30 June 2021 Cost", "2021", 8, 6),
        ("At 30 June 2021 Value", "2021", 9, 6),
        ("At 30 June 2020 Cost", "2020", 5, 6),
        ("At 30 June 2020 Value", "2020", 6, 6),
    ]
