"""Joins and unions of steps, groups of zeros, and what a table's definition keeps out of every figure."""

from fractions import Fraction
from typing import Any

import pytest

from support import Connection, assert_proof, define, read_numbers_exactly, run_plan, step

TABLES = """
CREATE TABLE shops (id integer PRIMARY KEY, name text, town text);
INSERT INTO shops VALUES (1, 'Ash', 'Leeds'), (2, 'Birch', 'York'), (3, 'Cedar', NULL), (4, 'Ash', 'York');
CREATE TABLE sales (id integer PRIMARY KEY, shop_id integer REFERENCES shops, sold date, amount numeric);
INSERT INTO sales VALUES (1, 1, '2024-01-05', 10), (2, 1, '2024-01-20', 20), (3, 2, '2024-04-02', 5), (4, 4, '2024-04-30', 7),
  (5, NULL, '2024-04-30', 1);
CREATE TABLE repairs (id integer PRIMARY KEY, shop_id integer REFERENCES shops, done date, cost numeric);
INSERT INTO repairs VALUES (1, 1, '2024-01-10', 4), (2, 3, '2024-02-01', 6), (3, 3, '2024-04-01', 2);
CREATE TABLE tags (id integer PRIMARY KEY, tag text);
INSERT INTO tags VALUES (1, 'new'), (2, 'large');
CREATE TABLE shop_tags (shop_id integer REFERENCES shops, tag_id integer REFERENCES tags);
INSERT INTO shop_tags VALUES (1, 1), (1, 2), (1, 2), (2, 2);
ANALYZE;
SELECT fundqa.register_schema('public');
"""
SALES = step("sales", "amount", by=["shop_id"])
REPAIRS = step("repairs", "cost", by=["shop_id"])


@pytest.fixture(scope="module")
def shops(module_db: Connection) -> Connection:
    read_numbers_exactly(module_db)
    module_db.execute(TABLES)
    define(module_db, "shops", fields={"name": {"counted_by": "id"}})
    define(module_db, "sales", time="sold", fields={"amount": {"kind": "flow", "currency": "USD"}})
    define(module_db, "repairs", time="done", fields={"cost": {"kind": "flow", "currency": "USD"}})
    return module_db


def values(db: Connection, columns: str, *steps: object) -> list[tuple[Any, ...]]:
    answer = run_plan(db, *steps)
    assert answer.status == "answered", answer.reason
    assert_proof(db, answer)
    again = run_plan(db, *answer.plan["steps"])
    assert (again.plan, again.sql) == (answer.plan, answer.sql)
    return [tuple(row[name] for name in columns.split()) for row in answer.rows]


@pytest.mark.parametrize(
    ("kind", "rows"),
    [
        ("inner", [(1, 30, 4)]),
        ("left", [(1, 30, 4), (2, 5, 0), (4, 7, 0), (None, 1, 0)]),
        ("full", [(1, 30, 4), (2, 5, 0), (3, 0, 8), (4, 7, 0), (None, 1, 0)]),
    ],
)
def test_figures_side_by_side(shops, kind, rows):
    both = step("s1", "amount", "s2.cost", join=f"{kind} s2")
    assert values(shops, "shop_id amount cost", SALES, REPAIRS, both) == rows
    total = step("s1", "sum(amount - s2.cost) as net", join=f"{kind} s2 on s2.shop_id = shop_id")
    assert values(shops, "net", SALES, REPAIRS, total) == [(sum(amount - cost for _, amount, cost in rows),)]


def test_only_a_new_key_makes_a_plan_version_2(shops):
    assert run_plan(shops, SALES).plan["version"] == 1
    plan = run_plan(shops, SALES, REPAIRS, step("s1", "s2.cost", join="left s2")).plan
    assert (plan["version"], plan["steps"][2]["join"]) == (2, ["left s2 on shop_id = s2.shop_id"])


def test_namesakes_and_nameless_groups_find_their_own(shops):
    def by(key: str) -> list[object]:
        figures = [step("sales", "amount", by=[key]), step("repairs", "cost", by=[key])]
        return [*figures, step("s1", "amount", "s2.cost", join="full s2")]

    named = [("Ash", 30, 4), ("Ash", 7, 0), ("Birch", 5, 0), ("Cedar", 0, 8), (None, 1, 0)]
    assert values(shops, "name amount cost", *by("shops.name")) == named
    assert values(shops, "town amount cost", *by("shops.town")) == [
        ("Leeds", 30, 4),
        ("York", 12, 0),
        (None, 1, 8),
    ]


def test_composite_keys_and_a_table_as_the_source(shops):
    monthly = step("repairs", "cost", by=["shop_id", "month(done)"])
    listed = step("sales", "id", "s1.cost", each_row=True, join="left s1", where=["s1.cost > 0"])
    assert values(shops, "id cost", monthly, listed) == [(1, 4), (2, 4)]
    parents = step("shops", "id", "s1.amount", join="left s1", each_row=True)
    assert values(shops, "id amount", SALES, parents) == [(1, 30), (2, 5), (3, 0), (4, 7)]


def test_as_of_takes_the_last_row_up_to_each_date(shops):
    days = step("repairs", "cost", by=["day(done)"])
    listed = step("sales", "id", "s1.cost", each_row=True, join="as_of s1 on sold >= s1.day")
    assert values(shops, "id cost", days, listed) == [(1, None), (2, 4), (3, 2), (4, 2), (5, 2)]


def test_many_to_many_through_a_link_table(shops):
    links = step("shop_tags", by=["tags.tag", "shop_id"])
    pairs = step("s2", "tag", "s1.amount", join="inner s1", each_row=True)
    totals = step("s3", "sum(amount)", by=["tag"])
    assert values(shops, "tag amount", SALES, links, pairs, totals) == [("large", 35), ("new", 30)]


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ([REPAIRS, step("sales", "sum(s1.cost)", join="left s1")], "once for each row of sales"),
        ([REPAIRS, step("sales", "sum(amount + 2 * s1.cost)", join="left s1")], "once for each row of sales"),
        (
            [
                step("repairs", "cost", by=["shop_id", "done"]),
                step("sales", "amount", join="left s1 on shop_id = s1.shop_id"),
            ],
            "must give s1.done",
        ),
        (
            [step("repairs", "shop_id", "cost", each_row=True), step("sales", "amount", join="inner s1")],
            "could find several rows",
        ),
        ([REPAIRS, step("sales", "amount", join="full s1")], "needs a step in `from`"),
        ([REPAIRS, step("sales", "amount", join="left s1 on shop_id > s1.shop_id")], "cannot join"),
        ([REPAIRS, step("sales", "amount", join="as_of s1")], "as_of needs"),
        ([step("sales", "amount", join="left s7")], "no earlier step"),
        ([step("sales", "amount", join="outer s1")], "must be inner, left, full or as_of"),
        ([SALES, step("repairs", "cost"), step("s1", "amount", union="s2")], "as many columns"),
        (
            [SALES, step("shops", by=["id", "town"]), step("s1", "amount", union="s2")],
            "mixes a number with a text",
        ),
        ([step("sales", "amount", with_zeros=True)], "needs `by`"),
    ],
)
def test_what_would_mislead_is_refused(shops, steps, reason):
    answer = run_plan(shops, *steps)
    assert answer.reason_code == "invalid_plan" and reason in answer.reason, answer


def test_union(shops):
    totals = step("s1", "amount", union="s2", by=["shop_id"], where=["shop_id is not null"])
    assert values(shops, "shop_id amount", SALES, REPAIRS, totals) == [(1, 34), (2, 5), (3, 8), (4, 7)]
    sides = [step("shops", by=["name"], where=["town = 'Leeds'"]), step("tags", by=["tag"])]
    assert values(shops, "name", *sides, step("s1", union="s2", where=["name <> 'new'"], by=["name"])) == [
        ("Ash",),
        ("large",),
    ]


def test_groups_and_periods_without_rows(shops):
    counts = step("sales", "count()", "avg(amount) as mean", by=["shops.name"], with_zeros=True)
    rows = [("Ash", 2, 15), ("Ash", 1, 7), ("Birch", 1, 5), ("Cedar", 0, None), (None, 1, 1)]
    assert values(shops, "name count mean", counts) == rows
    idle = counts | {"where": ["during(sold, '2024-01')", "shops.town = 'York'"], "having": ["count() = 0"]}
    assert values(shops, "name", idle) == [("Ash",), ("Birch",)]
    months = step("sales", "amount", by=["month(sold)"], where=["during(sold, '2024-02..')"], with_zeros=True)
    assert values(shops, "month amount", months) == [("2024-02-01", 0), ("2024-03-01", 0), ("2024-04-01", 13)]
    assert values(shops, "mean", months | {"where": []}, step("s1", "avg(amount) as mean")) == [
        (Fraction(43, 4),)
    ]


def test_further_functions(shops):
    figures = {
        "percentile(amount, 25)": 5,
        "product(amount - 6)": 280,
        "weighted_avg(amount, shop_id)": Fraction(17, 2),
        "round(sqrt(max(amount) + 5) + ln(exp(2)), 9)": 7,
        "coalesce(sqrt(-1), ln(0), count())": 5,
        "round(covariance(amount, id), 9)": Fraction(-31, 4),
        "round(slope(amount, id), 9)": Fraction(-31, 10),
        "max(length(shops.name))": 5,
        "count(has_words(shops.town, 'york', 'lee', '('))": 2,
    }
    select = [f"{figure} as f{at}" for at, figure in enumerate(figures)]
    names = " ".join(f"f{at}" for at in range(len(figures)))
    assert values(shops, names, step("sales", *select)) == [tuple(figures.values())]
    rolling = step("sales", "rolling_sum(amount, 2) as a", "rolling_max(amount, 3) as b", by=["sold"])
    assert values(shops, "a b", rolling) == [(None, None), (30, None), (25, 20), (13, 20)]


def test_total_rows_and_nan_are_no_figures(db):
    db.execute("""
        CREATE TABLE scores (team text, points numeric, pace float8, began timestamp, ended timestamp);
        INSERT INTO scores VALUES ('Red', 9, 'NaN', '2024-01-01 06:00', '2024-01-02 18:00'), ('Blue', 'NaN', 2, NULL, NULL),
          ('Green', 1, 3, NULL, NULL), ('All', 10, 5, NULL, NULL);
        ANALYZE scores; SELECT fundqa.register('scores')""")
    define(db, "scores", total_rows="team = 'All'")
    plan = step(
        "scores", "sum(points) as a", "max(pace) as b", "count(pace > 2) as c", "max(ended - began) as d"
    )
    assert values(db, "a b c d", plan) == [(10, 3, 1, 1.5)]


def test_a_join_that_later_rows_have_broken_is_refused(db):
    db.execute("""
        CREATE TABLE products (product text, category text);
        INSERT INTO products VALUES ('Kettle', 'Kitchen'), ('Mop', 'Cleaning'), ('Pan', 'Kitchen');
        CREATE TABLE orders (id integer, product text, revenue numeric);
        INSERT INTO orders VALUES (1, 'Kettle', 10), (2, 'Kettle', 10), (3, 'Mop', 5), (4, 'Pan', 1);
        SELECT fundqa.register('products'), fundqa.register('orders')""")
    plan = step("orders", "revenue", where=["products.category = 'Kitchen'"])
    assert run_plan(db, plan).value == 21
    db.execute("INSERT INTO products VALUES ('Kettle', 'Kitchen')")
    assert "several rows for one product" in run_plan(db, plan).reason
