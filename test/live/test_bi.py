import psycopg
import pytest

from support import SORRY, ask, row, scalar

COUNT = "How many holdings does Alder have?"
RANKING = "Top 3 funds by market value"
RANKING_SQL = "SELECT portfolioname, sum(mv_base) FROM holdings GROUP BY 1 ORDER BY 2 DESC LIMIT 3"


def shown(db, question: str) -> list[str]:
    return [line for (line,) in db.execute("SELECT fundqa.show(%s)", [question])]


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


def test_show_draws_rankings_and_trends(demo):
    bars = [line.count("█") for line in shown(demo, RANKING) if "█" in line]
    assert len(bars) == 3 and bars == sorted(bars, reverse=True)
    assert any(
        len(line) == 12 and set(line) <= set("▁▂▃▄▅▆▇█") for line in shown(demo, "Monthly revenue in 2023")
    )
