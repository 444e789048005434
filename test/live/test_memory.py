import psycopg
import pytest

from support import ask, ask_in, scalar

FIRST = "How many holdings does Alder have?"
FOLLOW_UP = "And Birchwood?"
BIRCHWOOD = 85


@pytest.fixture
def reader(demo, new_role):
    name = new_role()
    demo.execute(f"GRANT pg_read_all_data TO {name}")
    return name


def test_connection_remembers_in_a_read_only_transaction(demo, connect):
    demo.execute("SET default_transaction_read_only = on")
    ask(demo, FIRST)
    assert ask(connect(demo), FOLLOW_UP).value != BIRCHWOOD
    assert ask(demo, FOLLOW_UP).value == BIRCHWOOD


@pytest.mark.parametrize(
    "end", ["SELECT fundqa.forget()", "DISCARD ALL", "SET fundqa.memory = off", "SELECT ask('Goodbye')"]
)
def test_what_ends_a_conversation(demo, end):
    ask(demo, FIRST)
    demo.execute(end)
    assert ask(demo, FOLLOW_UP).value != BIRCHWOOD


def test_memory_holds_the_last_ten_turns(demo):
    for year in range(2001, 2013):
        ask(demo, f"Revenue in {year}")
    history = ask(demo, "What did I ask before?").answer
    assert all(str(year) in history for year in range(2008, 2013)) and "2002" not in history


def test_a_null_name_neither_reads_nor_changes_a_conversation(demo):
    ask(demo, FIRST)
    assert ask_in(demo, FOLLOW_UP, None).value != BIRCHWOOD
    ask_in(demo, "How many trades does Alder have?", None)
    assert ask(demo, FOLLOW_UP).value == BIRCHWOOD


def test_each_role_of_a_connection_has_its_own(demo, reader):
    ask(demo, FIRST)
    demo.execute(f"SET ROLE {reader}")
    assert ask(demo, FOLLOW_UP).value != BIRCHWOOD
    demo.execute("RESET ROLE")
    assert ask(demo, FOLLOW_UP).value == BIRCHWOOD


def test_named_conversation_crosses_connections_until_forgotten(demo, connect, reader):
    first, second = (connect(demo, user=reader, options="-c fundqa.memory=off") for _ in range(2))
    ask_in(first, FIRST, "it's mine")
    assert ask_in(second, FOLLOW_UP, "another").value != BIRCHWOOD
    assert ask_in(second, FOLLOW_UP, "it's mine", memory=False).value != BIRCHWOOD
    assert ask_in(second, FOLLOW_UP, "it's mine").value == BIRCHWOOD
    first.execute("SELECT fundqa.forget('it''s mine')")
    assert ask_in(second, FOLLOW_UP, "it's mine").value != BIRCHWOOD


def test_no_other_role_reads_joins_or_ends_a_named_conversation(demo, connect, reader):
    ask_in(demo, FIRST, "shared")
    other = connect(demo, user=reader)
    assert ask_in(other, FOLLOW_UP, "shared").value != BIRCHWOOD
    assert scalar(other, "SELECT count(*) FROM fundqa.conversations") == 0
    other.execute("SELECT fundqa.forget('shared')")
    assert ask_in(demo, FOLLOW_UP, "shared").value == BIRCHWOOD


def test_named_conversation_stays_in_the_connection_when_read_only(demo, connect):
    read_only = connect(demo, options="-c default_transaction_read_only=on")
    ask_in(read_only, FIRST, "chat")
    assert ask_in(read_only, FOLLOW_UP, "chat").value == BIRCHWOOD
    ask_in(demo, "How many trades does Alder have?", "chat")
    assert ask_in(read_only, FOLLOW_UP, "chat").value == 48


def test_a_fault_inside_costs_one_answer_and_warns(demo):
    ask_in(demo, FIRST, "chat")
    demo.execute("UPDATE fundqa.conversations SET state = '{}'")
    notices: list[str] = []
    demo.add_notice_handler(lambda notice: notices.append(notice.severity))
    with demo.transaction():
        assert (ask_in(demo, FIRST, "chat").reason_code, notices) == ("internal_error", ["WARNING"])
        assert ask_in(demo, FIRST, "chat").value == 120


def test_bulky_turns_make_room_for_new_ones(demo):
    wide = ", ".join(f"lpad('', 490) AS c{number}" for number in range(40))
    demo.execute(
        "SELECT fundqa.approve('The wide list', sql => %s)", [f"SELECT id, {wide} FROM trades LIMIT 20"]
    )
    for _ in range(4):
        assert ask_in(demo, "The wide list", "chat").status == "answered"
    assert 2**19 < scalar(demo, "SELECT octet_length(state) FROM fundqa.conversations") <= 2**20


def test_named_conversations_are_bounded(demo):
    demo.execute("""
        INSERT INTO fundqa.conversations
        SELECT current_user::regrole, n, '[]', now() - n * interval '1 hour' FROM generate_series(1, 1000) n""")
    ask_in(demo, FIRST, "newest")
    names = scalar(demo, "SELECT array_agg(name) FROM fundqa.conversations")
    assert len(names) == 1000 and "newest" in names and "1000" not in names
    with pytest.raises(psycopg.errors.InvalidParameterValue, match="1 to 200 bytes"):
        ask_in(demo, FIRST, "x" * 201)
