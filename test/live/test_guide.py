"""Finding one's way: overviews, suggestions, and what can be said about the last answer."""

from support import ask, ask_in, row, scalar

COUNT = "How many trades does Alder have?"


def assert_all_answered(db, questions: list[str]) -> None:
    for question in questions:
        assert ask_in(db, question, None).status == "answered", question


def test_an_overview_has_five_questions_that_are_answered(demo):
    for request, table in (
        ("describe marketing", "marketing"),
        ("What can I ask about the holdings?", "holdings"),
        ("Please describe the bars table", "bars"),
        ("describe trade", "trades"),
        ("опиши marketing", "marketing"),
    ):
        overview = ask(demo, request)
        assert (overview.status, overview.intent, len(overview.suggestions)) == ("chat", "meta", 5), overview
        assert f"{scalar(demo, f'SELECT count(*) FROM {table}'):,}" in overview.answer
        for question in overview.suggestions:
            assert question in overview.answer
            assert table in ask_in(demo, question, None).provenance["tables"], question
    text = ask(demo, "describe marketing").answer
    assert all(part in text for part in ("3 January 2022", "Measures: revenue", "channel"))
    helped = ask(demo, "Help!")
    assert "bars, holdings, marketing and trades" in helped.answer and len(helped.suggestions) == 5
    assert_all_answered(demo, helped.suggestions)


def test_help_on_a_table_that_nobody_described(db, connect, new_role):
    role = new_role()
    db.execute(f"""
        CREATE TABLE harvests AS SELECT date '2021-04-01' + 9 * i AS picked_on, 'Orchard ' || i % 4 AS orchard,
            (ARRAY['Pear', 'Plum'])[1 + i % 2] AS fruit, 3.5 * i AS kilos, 40 * i AS wages
        FROM generate_series(1, 60) i;
        SELECT fundqa.register('harvests');
        GRANT SELECT (picked_on, orchard, fruit, kilos) ON harvests TO {role}""")
    assert "wages" in ask(db, "help").answer
    reader = connect(db, user=role)
    helped = ask(reader, "help")
    assert "60 rows" in helped.answer and "wages" not in helped.answer and len(helped.suggestions) == 5
    assert_all_answered(reader, helped.suggestions)


def test_an_answer_suggests_follow_ups(demo):
    for question in (COUNT, "Revenue by product", "Monthly cost", "Highest close of ZEN"):
        suggestions = ask(demo, question).suggestions
        assert 2 <= len(suggestions) <= 3 and question not in suggestions
        assert_all_answered(demo, suggestions)
    demo.execute("SET fundqa.intents = 'trend'")
    assert_all_answered(demo, ask(demo, "Monthly cost").suggestions)


def test_a_refusal_suggests_what_is_near(demo):
    refused = ask(demo, "What is the churn by product?")
    assert refused.status == "refused" and any("by product" in text for text in refused.suggestions)
    assert_all_answered(demo, refused.suggestions)
    refused = ask(demo, "How many holdings does Sequoia 2 have?")
    assert refused.status == "refused" and "Sequoia 1" in refused.suggestions[0]
    assert_all_answered(demo, refused.suggestions)


def test_the_last_answer_is_explained_and_can_still_be_followed(demo):
    assert "no answer yet" in ask(demo, "Show me the SQL").answer
    answer = ask(demo, COUNT)
    assert ask(demo, "Can you show me the SQL?").sql == answer.sql
    lines = [line for (line,) in demo.execute("SELECT fundqa.show('show me the SQL')")]
    assert "\n".join(lines[1:]) == answer.sql
    assert "fund is Alder" in ask(demo, "How did you calculate that?").answer
    assert ask(demo, "And Birchwood?").value == 48

    ask(demo, "Top 2 channels by ROI in 2023")
    method = ask(demo, "how was this figure calculated").answer
    assert all(part in method for part in ("in 2023", "by channel", "revenue - cost", "first 2")), method


def test_start_over(demo):
    ask(demo, COUNT)
    assert ask(demo, "Let's start over").status == "chat"
    assert ask(demo, "And Birchwood?").value != 48
    assert "no answer yet" in ask_in(demo, "show me the SQL", "other").answer


def test_a_dispute_offers_other_readings_and_marks_the_log(demo):
    demo.execute("SET fundqa.log = on")
    ask(demo, COUNT)
    question = "Top 3 funds by market value"
    answer = ask(demo, question)
    disputed = ask(demo, "No, that's wrong")
    assert "Top 3 funds by local market value" in disputed.suggestions
    assert all(ask_in(demo, other, None).sql not in (None, answer.sql) for other in disputed.suggestions)
    assert row(demo, "SELECT question FROM fundqa.log WHERE disputed") == (question,)


def test_a_verified_question_wins_over_the_guide(demo):
    demo.execute("SELECT fundqa.approve('Describe trades', sql => 'SELECT count(*) FROM trades')")
    assert ask(demo, "describe trades").value == scalar(demo, "SELECT count(*) FROM trades")
    assert "count(*)" in ask(demo, "how did you get that?").answer
