"""Seeded prices, holdings and trades with gaps, for the server and for the tests' own calculations alike."""

from datetime import date, timedelta
from fractions import Fraction
from random import Random
from typing import Any

from plan_model import Row
from plan_tables import insert
from support import Connection, define

NAMES = ["Aspen", "Beech", "Index"]
FUNDS = ["Larch", "Maple", "Rowan"]
SECURITIES = {f"Issuer {letter}": ["Energy", "Health", None][at % 3] for at, letter in enumerate("ABCDEFGH")}
SNAPSHOTS = [date(2023, 12, 29), date(2024, 2, 29), date(2024, 3, 28), date(2024, 6, 28), date(2024, 9, 30)]
LEVEL = {"kind": "level", "concept": "price"}


def cents(value: float) -> Fraction:
    return Fraction(round(value * 4), 4)


def register(db: Connection, name: str, rows: list[Row], **definition: Any) -> None:
    insert(db, name, rows)
    db.execute(f"ANALYZE {name}; SELECT fundqa.register('{name}')")
    define(db, name, from_today=False, **definition)


def create_prices(db: Connection, random: Random) -> list[Row]:
    """The same levels as a long and as a wide table. Beech starts late, and each lacks some days."""
    days = [day for at in range(800) if (day := date(2021, 11, 1) + timedelta(at)).weekday() < 5]
    rows: list[Row] = []
    for name in NAMES:
        level = 400.0
        for day in days[90 * (name == "Beech") :]:
            level *= 1 + random.gauss(0.0004, 0.012)
            if random.random() > 0.04:
                rows.append(
                    {"day": day, "name": name, "nav": None if random.random() < 0.02 else cents(level)}
                )
    db.execute("""CREATE TABLE navs (day date, name text, nav numeric);
                  CREATE TABLE wide_navs (day date, aspen numeric, beech numeric, index numeric)""")
    register(
        db, "navs", rows, shape="series", time="day", series="name", subject="name", fields={"nav": LEVEL}
    )
    levels = {(row["day"], row["name"]): row["nav"] for row in rows}
    wide = [{"day": day} | {name.lower(): levels.get((day, name)) for name in NAMES} for day in days]
    columns = {name.lower(): name for name in NAMES}
    fields = {"nav": LEVEL} | {column: {"kind": "level"} for column in columns}
    layout = {"wide_columns": columns, "series": "name", "wide_value": "nav", "shape": "wide_series"}
    register(db, "wide_navs", wide, time="day", fields=fields, **layout)
    return rows


def create_returns(db: Connection, random: Random) -> list[Row]:
    """Monthly returns in percent."""
    ends = [date(2020 + at // 12, at % 12 + 1, 1) - timedelta(1) for at in range(1, 49)]
    rows = [{"day": day, "name": name, "gain": cents(random.gauss(0.5, 4))} for name in NAMES for day in ends]
    db.execute("CREATE TABLE monthly (day date, name text, gain numeric)")
    fields = {"gain": {"kind": "return", "fraction": False}}
    register(db, "monthly", rows, shape="series", time="day", series="name", subject="name", fields=fields)
    return rows


def create_book(db: Connection, random: Random) -> list[Row]:
    """Four tables, and `held`, which has all their columns and splits each holding into lots."""
    prices = {(day, name): cents(random.uniform(20, 90)) for day in SNAPSHOTS for name in SECURITIES}
    ids = {name: at for names in (FUNDS, SECURITIES) for at, name in enumerate(names)}
    rows: list[Row] = []
    for day in SNAPSHOTS:
        order = random.sample(list(SECURITIES), len(SECURITIES))
        for fund, names in zip(FUNDS, (order[:5], order[3:], random.sample(order, 5)), strict=True):
            for name in names:
                for _ in range(random.choice([1, 1, 2])):
                    quantity, price = random.randint(1, 900), prices[day, name]
                    labels = {"day": day, "fund": fund, "security": name, "sector": SECURITIES[name]}
                    rows.append(labels | {"quantity": quantity, "price": price, "value": quantity * price})
    db.execute("""
        CREATE TABLE held (day date, fund text, security text, sector text, quantity integer, price numeric, value numeric);
        CREATE TABLE funds (id integer PRIMARY KEY, fund text);
        CREATE TABLE securities (id integer PRIMARY KEY, security text, sector text);
        CREATE TABLE quotes (day date, security_id integer REFERENCES securities, price numeric, PRIMARY KEY (day, security_id));
        CREATE TABLE positions (day date, fund_id integer REFERENCES funds, security_id integer REFERENCES securities, quantity integer)""")
    stock = {"kind": "stock"}
    shares = stock | {"concept": "quantity"}
    snapshots = {"shape": "snapshots", "time": "day"}
    fields = {"quantity": shares, "price": LEVEL, "value": stock | {"currency": "USD"}}
    register(db, "held", rows, subject="fund", item=["security"], fields=fields, **snapshots)
    funds = [{"id": at, "fund": name} for at, name in enumerate([*FUNDS, "Quiet"])]
    register(db, "funds", funds, subject="fund", item=["fund"])
    listed = [{"id": ids[name], "security": name, "sector": sector} for name, sector in SECURITIES.items()]
    register(db, "securities", listed, subject="security", item=["security"])
    quotes = [{"day": day, "security_id": ids[name], "price": price} for (day, name), price in prices.items()]
    register(db, "quotes", quotes, shape="series", time="day", series="security_id", fields={"price": LEVEL})
    positions = [
        {
            "day": row["day"],
            "fund_id": ids[row["fund"]],
            "security_id": ids[row["security"]],
            "quantity": row["quantity"],
        }
        for row in rows
    ]
    links = [
        {"field": "fund_id", "dataset": "funds", "other_field": "id", "to_one": True},
        {"field": "security_id", "dataset": "securities", "other_field": "id", "to_one": True},
        {
            "field": "security_id",
            "dataset": "quotes",
            "other_field": "security_id",
            "to_one": True,
            "same_time": True,
        },
    ]
    fields = {"quantity": shares, "value": stock | {"formula": "sum(quantity * quotes.price)"}}
    keys = {"subject": "fund_id", "item": ["security_id"], "relationships": links}
    register(db, "positions", positions, fields=fields, **keys, **snapshots)
    return rows


def create_ledger(db: Connection, random: Random) -> list[Row]:
    """Trades of two accounts, several to a day, some of them short. The table has the newest first."""
    rows: list[Row] = []
    balances = {"Main": Fraction(5000), "Pension": Fraction(900)}
    for at in sorted(random.choices(range(200), k=120)):
        account = "Main" if at > 150 else random.choice(list(balances))
        quantity = random.choice([1, 1, -1]) * random.randint(1, 40)
        amount = -quantity * cents(random.uniform(10, 30))
        balances[account] += amount
        labels = {"day": date(2024, 1, 1) + timedelta(at), "account": account, "ticker": random.choice("XYZ")}
        figures = {"quantity": quantity, "amount": amount, "balance": balances[account]}
        rows.append({"id": 200 - len(rows), "code": random.choice(["EUR", "USD", "GBX"])} | labels | figures)
    db.execute("""CREATE TABLE ledger (id integer PRIMARY KEY, code text, day date, account text, ticker text,
                                       quantity integer, amount numeric, balance numeric)""")
    fields = {"quantity": {"kind": "flow"}, "amount": {"kind": "flow", "currency": "EUR"}}
    fields |= {"balance": {"kind": "stock", "currency": "EUR"}}
    keys = {"subject": "account", "item": ["ticker"], "row_id": "id", "newest_first": True}
    register(db, "ledger", rows, shape="ledger", time="day", fields=fields, **keys)
    return rows
