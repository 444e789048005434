from datetime import datetime
from typing import Any

import pandas
import psycopg
import pytest
from psycopg.rows import namedtuple_row

from support import SORRY, ask, row, scalar

COUNT = "How many holdings does Alder have?"
RANKING = "Top 3 funds by market value"
RANKING_SQL = "SELECT portfolioname, sum(mv_base) FROM holdings GROUP BY 1 ORDER BY 2 DESC LIMIT 3"


def shown(db, question: str) -> list[str]:
    return [line for (line,) in db.execute("SELECT fundqa.show(%s)", [question])]


def cells(db, question: str | None) -> list[Any]:
    cursor = db.cursor(row_factory=namedtuple_row)
    return list(cursor.execute("SELECT * FROM fundqa.ask_cells(%s)", [question]))


def test_scalars_in_expressions(demo):
    assert scalar(demo, "SELECT CASE WHEN fundqa.ask_value(%s) = 120 THEN 'yes' END", COUNT) == "yes"
    assert "120" in scalar(demo, "SELECT fundqa.ask_text(%s)", COUNT)
    assert row(demo, "SELECT fundqa.ask_value('Who won?'), fundqa.ask_text('Who won?')") == (None, SORRY)


def test_a_table_of_questions_survives_bad_rows(demo):
    query = "SELECT a.status FROM unnest(%s::text[]) q, ask(q, NULL) a"
    statuses = demo.execute(query, [[COUNT, None, "How many holdings does Redwood have?", COUNT]]).fetchall()
    assert [status for (status,) in statuses] == ["answered", "refused", "refused", "answered"]


def test_expanding_the_row_asks_once(demo):
    demo.execute("SET fundqa.log = on")
    demo.execute("SELECT (ask(%s)).*", [COUNT])
    assert scalar(demo, "SELECT count(*) FROM fundqa.log") == 1


def test_typed_rows_by_position_or_name(demo):
    def rows(columns: str) -> object:
        return demo.execute(f"SELECT * FROM fundqa.ask_rows(%s) AS t({columns})", [RANKING]).fetchall()

    expected = demo.execute(RANKING_SQL).fetchall()
    assert rows("fund text, total numeric") == expected
    assert rows("mv_base numeric, portfolioname varchar") == [(total, fund) for fund, total in expected]
    for columns in ("fund text", "mv_base text, fund text"):
        with pytest.raises(psycopg.errors.DatatypeMismatch, match="portfolioname text, mv_base numeric"):
            rows(columns)


def test_typed_rows_are_never_missing_in_silence(demo):
    with pytest.raises(psycopg.errors.NoDataFound, match="Redwood"):
        demo.execute("SELECT * FROM fundqa.ask_rows('How many holdings does Redwood have?') AS t(n int)")
    warnings: list[str] = []
    demo.add_notice_handler(lambda notice: warnings.append(notice.message_primary))
    demo.execute(
        """SELECT * FROM fundqa.ask_rows('Trades by fund', '{"max_rows": 2}') AS t(fund text, n int)"""
    )
    assert warnings == ["answer was cut to 2 rows"]


@pytest.mark.parametrize(
    "source",
    ["fundqa.ask_cells('Daily revenue'{})", "fundqa.ask_rows('Daily revenue'{}) t(d date, value numeric)"],
)
def test_only_the_caller_cuts_a_result(db, connect, source):
    db.execute(f"""
        CREATE TABLE takings AS SELECT date '2015-03-01' + i AS day, 2 AS revenue FROM generate_series(1, 1200) i;
        SELECT fundqa.register('takings');
        ALTER DATABASE {db.info.dbname} SET fundqa.max_rows = 7""")
    db = connect(db)
    total = "SELECT sum(value) FROM " + source
    assert scalar(db, total.format("")) == 2400
    assert scalar(db, total.format(""", '{"max_rows": 5}'""")) == 10
    db.execute("SET fundqa.max_rows = 3")
    assert scalar(db, total.format("")) == 6


def test_a_result_past_the_size_limit_is_an_error(db):
    db.execute("""
        CREATE TABLE notes AS SELECT 1 AS id, repeat('x', 1000000) AS note;
        SELECT fundqa.register('notes');
        SELECT fundqa.approve('All notes', sql => 'SELECT note FROM notes');
        INSERT INTO notes SELECT notes.* FROM notes, generate_series(1, 140)""")
    for source in ("ask_cells('All notes')", "ask_rows('All notes') t(note text)"):
        with pytest.raises(psycopg.errors.ProgramLimitExceeded, match="128 MB"):
            db.execute(f"SELECT count(*) FROM fundqa.{source}")


def test_cells_of_each_shape(demo):
    ranking = cells(demo, RANKING)
    assert [(cell.label, cell.value) for cell in ranking] == demo.execute(RANKING_SQL).fetchall()
    assert [(cell.n, cell.time, cell.series) for cell in ranking] == [
        (n, None, "Market value") for n in (1, 2, 3)
    ]
    assert {cell.note for cell in ranking} == {scalar(demo, "SELECT fundqa.ask_text(%s)", RANKING)}

    (count,) = cells(demo, COUNT)
    assert (count.label, count.value, count.status) == ("Number of holdings", 120, "answered")

    crossed = cells(demo, "Monthly cost by product in 2023")
    assert {(cell.label, cell.time, cell.series, cell.value) for cell in crossed} == set(
        demo.execute("""
            SELECT to_char(date, 'YYYY-MM'), date_trunc('month', date::timestamp), product, sum(cost)
            FROM marketing WHERE year = 2023 GROUP BY 1, 2, 3""")
    )
    assert [
        (cell.n, cell.time, cell.series, cell.unit) for cell in cells(demo, "Revenue and ROI by year")[:2]
    ] == [
        (1, datetime(2022, 1, 1), "Revenue", None),
        (1, datetime(2022, 1, 1), "ROI", "%"),
    ]
    listed = cells(demo, "What products are there?")
    assert [(cell.label, cell.value) for cell in listed] == [
        ("Blender", None),
        ("Kettle", None),
        ("Toaster", None),
    ]


def test_cells_give_a_reason_and_no_error(demo):
    for question, status, said in (
        ("How many holdings does Redwood have?", "refused", "Redwood"),
        ("How many holdings does Cedar have?", "clarify", "Cedar Growth Fund"),
        ("Thanks", "chat", "welcome"),
        ("List the trades with a principal above 900 billion", "answered", "no trades"),
        ("x" * 3000, "refused", SORRY),
        (None, "refused", SORRY),
    ):
        (only,) = cells(demo, question)
        assert (only.n, only.value, only.status) == (None, None, status) and said in only.note, only


def test_cells_into_pandas(demo):
    cursor = demo.execute("SELECT * FROM fundqa.ask_cells(%s)", ["Monthly revenue by product in 2023"])
    frame = pandas.DataFrame(cursor.fetchall(), columns=[column.name for column in cursor.description])
    table = frame.pivot(index="time", columns="series", values="value")
    assert table.shape == (12, 3) and table.index[0].month == 1
    assert table.sum().sum() == scalar(demo, "SELECT sum(revenue) FROM marketing WHERE year = 2023")


def test_saved_view_follows_the_newest_snapshot(demo):
    assert scalar(demo, """SELECT fundqa.save_view('"Top funds"', %s)""", RANKING) == '"Top funds"'
    assert demo.execute('TABLE "Top funds"').fetchall() == demo.execute(RANKING_SQL).fetchall()
    demo.execute(
        "INSERT INTO holdings (row_id, asofdate, portfolioname, mv_base) OVERRIDING SYSTEM VALUE VALUES (0, '2024-07-31', 'Alder', 5)"
    )
    assert demo.execute('TABLE "Top funds"').fetchall() == [("Alder", 5)]


def test_saved_view_keeps_last_quarter_relative(demo):
    demo.execute("SELECT fundqa.save_view('recent', 'Total revenue last quarter')")
    total = "SELECT sum(revenue) FROM marketing WHERE quarter = %s"
    assert scalar(demo, "TABLE recent") == scalar(demo, total, "2024 Q1")
    demo.execute(
        "INSERT INTO marketing (row_id, date, revenue) OVERRIDING SYSTEM VALUE VALUES (0, '2024-08-05', 1)"
    )
    assert scalar(demo, "TABLE recent") == scalar(demo, total, "2024 Q2")


def test_saved_view_has_the_rights_of_its_reader(demo, connect, new_role):
    reader = new_role()
    demo.execute("SELECT fundqa.save_view('top', %s)", [RANKING])
    demo.execute(f"GRANT SELECT ON top TO {reader}")
    with pytest.raises(psycopg.errors.InsufficientPrivilege, match="holdings"):
        connect(demo, user=reader).execute("TABLE top")
    demo.execute(f"GRANT SELECT ON holdings TO {reader}")
    assert connect(demo, user=reader).execute("TABLE top").fetchall() == demo.execute(RANKING_SQL).fetchall()


def test_saved_view_of_written_sql_has_no_row_cap(demo):
    demo.execute("SELECT fundqa.approve('The usual list', sql => 'SELECT id FROM trades')")
    demo.execute("""SELECT fundqa.save_view('usual', 'The usual list', '{"max_rows": 2}')""")
    assert scalar(demo, "SELECT count(*) FROM usual") == scalar(demo, "SELECT count(*) FROM trades")


def test_a_materialized_view_may_ask(demo):
    demo.execute(
        f"SET fundqa.log = on; CREATE MATERIALIZED VIEW kept AS SELECT value FROM ask('{COUNT}', 'nightly')"
    )
    demo.execute(
        "DELETE FROM holdings WHERE row_id = (SELECT min(row_id) FROM holdings WHERE portfolioname = 'Alder')"
    )
    demo.execute("REFRESH MATERIALIZED VIEW kept")
    assert scalar(demo, "TABLE kept") == 119


def test_no_view_without_an_answer_or_a_name(demo):
    with pytest.raises(psycopg.errors.NoDataFound):
        demo.execute("SELECT fundqa.save_view('v', 'Who won?')")
    with pytest.raises(psycopg.errors.InvalidName):
        demo.execute("SELECT fundqa.save_view('v AS SELECT 1; --', %s)", [COUNT])


def test_explain_gives_the_sql_and_no_result(demo):
    explained = row(demo, "SELECT * FROM fundqa.explain(%s)", COUNT)
    answer = ask(demo, COUNT)
    assert (explained.sql, explained.plan) == (answer.sql, answer.plan)
    assert (explained.rows, explained.value) == (None, None)


def test_show_gives_a_ranking_once_under_its_labels(demo):
    text = "\n".join(shown(demo, RANKING))
    assert text.count("Birchwood") == 1 and "Market value" in text and "mv_base" not in text


def test_show_draws_rankings_and_trends(demo):
    bars = [line.count("█") for line in shown(demo, RANKING) if "█" in line]
    assert len(bars) == 3 and bars == sorted(bars, reverse=True)
    assert any(
        len(line) == 12 and set(line) <= set("▁▂▃▄▅▆▇█") for line in shown(demo, "Monthly revenue in 2023")
    )
