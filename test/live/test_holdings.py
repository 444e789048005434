"""The figures of holdings and ledgers against short calculations of their own, for random filters and keys."""

from collections import Counter, deque
from collections.abc import Callable
from datetime import date
from fractions import Fraction
from random import Random
from typing import Any

import pytest

from fund_tables import FUNDS, SNAPSHOTS, create_book, create_ledger, register
from plan_model import Row, period_bounds, start_of
from support import Connection, assert_proof, read_numbers_exactly, run_plan, step

RELATED = {"fund": "funds.fund", "security": "securities.security", "sector": "securities.sector"}


@pytest.fixture(scope="module")
def book(module_db: Connection) -> list[Row]:
    read_numbers_exactly(module_db)
    return create_book(module_db, Random(3))


@pytest.fixture(scope="module")
def ledger(module_db: Connection) -> list[Row]:
    read_numbers_exactly(module_db)
    return create_ledger(module_db, Random(4))


def answered(db: Connection, *steps: object) -> Any:
    answer = run_plan(db, *steps)
    assert answer.status == "answered", (answer.reason, steps)
    assert_proof(db, answer)
    again = run_plan(db, *answer.plan["steps"])
    assert (again.plan, again.sql) == (answer.plan, answer.sql)
    return answer


def assert_figures(answer: Any, keys: list[str], wanted: dict[tuple[Any, ...], Any]) -> None:
    """A group without a figure may be listed or not."""
    got = {tuple(row[key] for key in keys): float(row["f"]) for row in answer.rows if row["f"] is not None}
    known = {key: float(value) for key, value in wanted.items() if value is not None}
    assert got == pytest.approx(known, abs=1e-6), answer.sql


def sizes(rows: list[Row], column: str = "value") -> Any:
    totals: Any = Counter()
    for row in rows:
        totals[row["security"]] += row[column]
    return totals


def total(rows: list[Row]) -> Any:
    return sum(row["value"] for row in rows)


def largest(rows: list[Row]) -> list[Any]:
    return sorted(sizes(rows).values(), reverse=True)


class Group:
    """The rows of one group, and of its whole, at the opening and at the close."""

    def __init__(
        self, wholes: list[list[Row]], belongs: Callable[[Row], bool], prices: dict[str, Any]
    ) -> None:
        self.whole_before, self.whole = wholes
        self.before, self.rows = ([row for row in whole if belongs(row)] for whole in wholes)
        self.prices = prices

    def gain(self) -> Any:
        return sum(row["quantity"] * (self.prices[row["security"]] - row["price"]) for row in self.before)

    def turnover(self) -> Any:
        old, new = sizes(self.before), sizes(self.rows)
        return 50 * sum(
            abs(new[name] / total(self.whole) - old[name] / total(self.whole_before)) for name in {*old, *new}
        )


AT_CLOSE: dict[str, Callable[[Group], Any]] = {
    "weight(value)": lambda g: 100 * total(g.rows) / total(g.whole),
    "concentration(value, 2)": lambda g: 100 * sum(largest(g.rows)[:2]) / total(g.rows),
    "hhi(value)": lambda g: sum((100 * size / total(g.rows)) ** 2 for size in largest(g.rows)),
    "count_to_share(value, 60)": lambda g: next(
        n for n in range(9) if 5 * sum(largest(g.rows)[:n]) >= 3 * total(g.rows)
    ),
    "closing(value)": lambda g: total(g.rows),
}
BETWEEN: dict[str, Callable[[Group], Any]] = {
    "value - opening(value)": lambda g: total(g.rows) - total(g.before) if g.rows else None,
    "closing(quantity) - opening(quantity)": lambda g: (
        sizes(g.rows, "quantity").total() - sizes(g.before, "quantity").total()
    ),
    "closing(weight(value)) - opening(weight(value))": lambda g: (
        100 * (total(g.rows) / total(g.whole) - total(g.before) / total(g.whole_before))
    ),
    "turnover(value)": Group.turnover,
    "holding_gain(quantity, PRICE)": lambda g: g.gain() if g.before else None,
    "contribution(quantity, PRICE)": lambda g: 100 * g.gain() / total(g.whole_before) if g.before else None,
}


def snapshot_pairs(period: str | None, by_quarter: bool) -> list[tuple[date | None, date]]:
    first, end = period_bounds(period or "1990..", SNAPSHOTS[-1])
    closes = [day for day in SNAPSHOTS if first <= day < end]
    if not by_quarter:
        return [(max(day for day in SNAPSHOTS if day < (first if period else closes[-1])), closes[-1])]
    last = {start_of(day, "quarter"): day for day in closes}
    return [
        (max((day for day in SNAPSHOTS if day < max(first, start)), default=None), close)
        for start, close in last.items()
    ]


def expected(
    book: list[Row], call: str, pins: Row, keys: list[str], period: str | None
) -> dict[tuple[Any, ...], Any]:
    wanted = {}
    labels = [key for key in keys if key != "quarter"]
    for opening, closing in snapshot_pairs(period, "quarter" in keys):
        dates = [closing] if call in AT_CLOSE else [opening, closing]
        rows = [row for row in book if row["day"] in dates and pins.items() <= row.items()]
        prices = {row["security"]: row["price"] for row in book if row["day"] == closing}
        for values in {tuple(row[key] for key in labels) for row in rows if None not in dates}:
            own = pins | dict(zip(labels, values, strict=True))
            wholes = [
                [row for row in book if row["day"] == day and row["fund"] == own.get("fund", row["fund"])]
                for day in (opening, closing)
            ]
            group = Group(wholes, lambda row, own=own: own.items() <= row.items(), prices)  # type: ignore[misc]
            quarter = (str(start_of(closing, "quarter")),) * ("quarter" in keys)
            wanted[values + quarter] = (AT_CLOSE | BETWEEN)[call](group)
    return wanted


@pytest.mark.parametrize("table", ["held", "positions"])
@pytest.mark.parametrize("call", [*AT_CLOSE, *BETWEEN])
def test_holdings_with_random_filters_and_keys(module_db, book, table, call):
    random = Random(call + table)
    name = RELATED.get if table == "positions" else str
    for _ in range(4):
        pins = random.choice(
            [{}, {"fund": "Maple"}, {"sector": "Energy"}, {"fund": "Larch", "sector": "Health"}]
        )
        keys = random.sample(list(RELATED), random.randint(0, 2)) + random.choice([[], [], ["quarter"]])
        period = random.choice([None, "2024-Q2", "2024", "2024-03..2024-08"])
        where = [f"{name(field)} = '{value}'" for field, value in pins.items()] + [
            f"during(day, '{period}')"
        ] * bool(period)
        by = ["quarter(day)" if key == "quarter" else name(key) for key in keys]
        figure = call.replace("PRICE", "quotes.price" if table == "positions" else "price")
        answer = answered(module_db, step(table, f"{figure} as f", where=where, by=by))
        assert_figures(answer, keys, expected(book, call, pins, keys, period))


@pytest.mark.parametrize("table", ["held", "positions"])
def test_two_funds_are_compared_by_weight(module_db, book, table):
    one, other = (
        sizes([r for r in book if r["day"] == SNAPSHOTS[-1] and r["fund"] == fund]) for fund in FUNDS[:2]
    )
    shared = 100 * sum(min(one[name] / one.total(), other[name] / other.total()) for name in one)
    plan = step(table, "overlap(value, 'larch', 'Maple') as a", "active_share(value, 'Larch', 'Maple') as b")
    (row,) = answered(module_db, plan).rows
    assert [float(row["a"]), float(row["b"])] == pytest.approx([float(shared), float(100 - shared)])


def test_new_names_and_large_rows(module_db, book):
    held = {
        day: set(sizes([r for r in book if r["day"] == day and r["fund"] == "Rowan"])) for day in SNAPSHOTS
    }
    plan = step(
        "held",
        by=["security"],
        where=["fund = 'Rowan'"],
        having=["opening(quantity) = 0", "closing(quantity) > 0"],
    )
    answer = answered(module_db, plan)
    assert {row["security"] for row in answer.rows} == held[SNAPSHOTS[-1]] - held[SNAPSHOTS[-2]] != set()
    assert "28 June to 30 September 2024" in answer.answer
    newest = [row for row in book if row["day"] == SNAPSHOTS[-1]]
    large = [
        r
        for r in newest
        if r["sector"] and 100 * r["value"] > 20 * total([o for o in newest if o["fund"] == r["fund"]])
    ]
    plan = step(
        "held", "fund", "weight(value)", each_row=True, where=["weight(value) > 20", "sector is not null"]
    )
    assert len(answered(module_db, plan).rows) == len(large) > 0


def test_a_fund_that_has_not_reported_has_sold_nothing(module_db, book):
    plan = step("held", by=["fund"], having=["closing(value) = 0", "opening(value) > 0"])
    with module_db.transaction(force_rollback=True):
        module_db.execute("DELETE FROM held WHERE fund = 'Rowan' AND day = %s", [SNAPSHOTS[-1]])
        assert answered(module_db, plan).rows == []


def test_prices_of_holdings(module_db, book):
    prices = {row["day"]: row["price"] for row in book if row["security"] == "Issuer A"}
    change = 100 * (prices[SNAPSHOTS[3]] / prices[SNAPSHOTS[2]] - 1)
    for table, name in (("held", "security"), ("quotes", RELATED["security"])):
        where = [f"{name} = 'Issuer A'", "during(day, '2024-Q2')"]
        assert float(
            answered(module_db, step(table, "total_return(price)", where=where)).value
        ) == pytest.approx(float(change))
        assert answered(module_db, step(table, "price", where=where)).value == prices[SNAPSHOTS[3]]
    highest = answered(
        module_db, step("held", "max(price)", where=["security = 'Issuer A'", "during(day, '2024')"])
    )
    assert highest.value == max(prices[day] for day in SNAPSHOTS[1:])


def test_what_holdings_cannot_tell_is_refused(module_db, book):
    assert (
        "includes flows"
        in run_plan(module_db, step("held", "total_return(value)", where=["fund = 'Maple'"])).reason
    )
    for period in ("2023", "2024-07"):
        answer = run_plan(module_db, step("held", "turnover(value)", where=[f"during(day, '{period}')"]))
        assert "lacks two snapshots" in answer.reason
    assert (
        "mixes a figure in USD with one in shares"
        in run_plan(module_db, step("held", "value + quantity")).reason
    )


def first_in_first_out(rows: list[Row]) -> tuple[Any, Any]:
    """The realised gain, null if nothing was closed; and the cost of what is open."""
    queues: dict[tuple[str, str], deque[Fraction]] = {}
    gains = []
    for row in rows:
        queue = queues.setdefault((row["account"], row["ticker"]), deque())
        cash = row["amount"] / abs(row["quantity"])
        for _ in range(abs(row["quantity"])):
            if queue and (queue[0] > 0) != (cash > 0):
                gains.append(queue.popleft() + cash)
            else:
                queue.append(cash)
    return sum(gains) if gains else None, -sum(sum(queue) for queue in queues.values())


def gain_between(before: list[Row], rows: list[Row]) -> Any:
    earlier, later = first_in_first_out(before)[0], first_in_first_out(rows)[0]
    return None if later == earlier else later - (earlier or 0)


def last_balances(rows: list[Row]) -> Any:
    return sum({row["account"]: row["balance"] for row in rows}.values()) if rows else None


OF_LEDGER: dict[str, Callable[[list[Row], list[Row]], Any]] = {
    "closing(quantity)": lambda _, rows: sum(row["quantity"] for row in rows),
    "opening(quantity) + 0 * closing(quantity)": lambda before, _: sum(row["quantity"] for row in before),
    "realized_gain(quantity, amount)": gain_between,
    "cost_basis(quantity, amount)": lambda _, rows: first_in_first_out(rows)[1],
    "balance": lambda _, rows: last_balances(rows),
}


@pytest.mark.parametrize("call", OF_LEDGER)
@pytest.mark.parametrize("period", [None, "2024-03-10..2024-05-20", "2024-04-08..2024-04-23", "2024-07"])
def test_ledger_figures(module_db, ledger, call, period):
    first, end = period_bounds(period or "1990..", date.max)
    where = [f"during(day, '{period}')"] * bool(period)
    key = "account" if call == "balance" else "ticker"

    def figure(rows: list[Row], start: date, stop: date) -> Any:
        return OF_LEDGER[call]([r for r in rows if r["day"] < start], [r for r in rows if r["day"] < stop])

    groups = {(name,): [r for r in ledger if r[key] == name] for name in {row[key] for row in ledger}}
    answer = answered(module_db, step("ledger", f"{call} as f", where=where, by=[key]))
    assert_figures(answer, [key], {name: figure(rows, first, end) for name, rows in groups.items()})
    months = {start_of(row["day"], "month") for row in ledger if first <= row["day"] < end}
    answer = answered(module_db, step("ledger", f"{call} as f", where=where, by=["month(day)"]))
    wanted = {(str(m),): figure(ledger, max(m, first), min(start_of(m, "month", 1), end)) for m in months}
    assert_figures(answer, ["month"], wanted)


def test_currencies_are_apart_or_converted(module_db, ledger):
    random = Random(5)
    days = [date(2023, 12, 30), *sorted({row["day"] for row in ledger})[5::9]]
    rates: list[Row] = [
        {"day": day, "code": code, "rate": Fraction(random.randint(48, 80), 64)}
        for day in days
        for code in ("USD", "GBP")
    ]
    module_db.execute(
        "CREATE TABLE rates (day date, code text, rate numeric); CREATE TABLE bills (day date, code text, amount numeric)"
    )
    fields: Any = {"rate": {"kind": "level", "concept": "fx_rate", "currency": "EUR"}}
    register(module_db, "rates", rates, shape="series", time="day", series="code", fields=fields)
    bills = [{key: row[key] for key in ("day", "code", "amount")} for row in ledger]
    register(
        module_db,
        "bills",
        bills,
        shape="rows",
        time="day",
        fields={"amount": {"kind": "flow", "currency_field": "code"}},
    )

    def rate(code: str, day: date) -> Any:
        known = [
            row["rate"] for row in rates if row["code"] == code.replace("GBX", "GBP") and row["day"] <= day
        ]
        return 1 if code == "EUR" else known[-1] * (100 if code == "GBX" else 1)

    apart = {row["code"]: row["amount"] for row in answered(module_db, step("bills", "amount")).rows}
    assert apart == {
        code: sum(row["amount"] for row in bills if row["code"] == code) for code in ("EUR", "GBX", "USD")
    }
    answer = answered(module_db, step("bills", "sum(convert(amount, 'usd'))"))
    wanted = sum(row["amount"] / rate(row["code"], row["day"]) * rate("USD", row["day"]) for row in bills)
    assert float(answer.value) == pytest.approx(float(wanted)) and answer.unit == "USD"
    answer = answered(module_db, step("ledger", "convert(amount, 'USD')"))
    assert float(answer.value) == pytest.approx(
        float(sum(row["amount"] * rate("USD", row["day"]) for row in ledger))
    )
    assert run_plan(module_db, step("bills", "convert(amount, 'JPY')")).reason_code == "unknown_name"
    module_db.execute("INSERT INTO bills VALUES ('2024-02-01', 'JPY', 5)")
    assert "no exchange rate" in run_plan(module_db, step("bills", "convert(amount, 'USD')")).reason


def test_each_account_has_its_own_last_balance(db):
    db.execute("""
        CREATE TABLE savings (account text, as_of_date date, balance numeric);
        INSERT INTO savings VALUES ('Daily', '2024-03-04', 70), ('Rainy', '2024-03-11', 400), ('Daily', '2024-04-02', 90),
          ('Trip', '2024-04-09', 25), ('Daily', '2024-05-06', 10);
        ANALYZE savings; SELECT fundqa.register('savings')""")
    assert answered(db, step("savings", "balance", where=["during(as_of_date, '2024-04')"])).value == 515
