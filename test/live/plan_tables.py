"""Small random tables with every awkward kind of row, for the server and for plan_model alike."""

from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import Any

from plan_model import Row, Table
from support import Connection, define, read_numbers_exactly

SHOPS = ["Ash", "Birch", "Cedar", "O'Dell"]
REGIONS = ["east", "north", "south"]
KINDS = ["gift", "retail", "trade"]
TIERS = ["gold", "silver"]
FUNDS = ["Alpha", "Beta", "Gamma"]
ASSETS = ["bond", "cash", "stock"]
SYMBOLS = ["AAA", "BBB"]

SCHEMA = """
SET timezone = 'America/New_York';
CREATE TYPE sale_kind AS ENUM ('gift', 'retail', 'trade');
CREATE TABLE countries (id integer PRIMARY KEY, code text);
CREATE TABLE customers (id integer PRIMARY KEY, tier text, country_id integer REFERENCES countries);
CREATE TABLE sales (
  id integer PRIMARY KEY, sold date, shop text, region varchar(9), kind sale_kind, paid boolean,
  customer_id integer REFERENCES customers, qty integer, amount numeric, cost numeric,
  ticket integer, fee numeric, fee_part numeric);
CREATE TABLE positions (id integer PRIMARY KEY, taken date, owner text, asset text, worth numeric, mark numeric);
CREATE TABLE ticks (id integer PRIMARY KEY, stamp timestamp, code text, start numeric, finish numeric, lots integer);
CREATE TABLE zoned_ticks (LIKE ticks INCLUDING ALL);
ALTER TABLE zoned_ticks ALTER stamp TYPE timestamptz;
"""


def money(random: Random, low: int, high: int) -> Fraction:
    return Fraction(random.randint(low * 4, high * 4), 4)


def sometimes(random: Random, value: Any) -> Any:
    return None if random.random() < 0.12 else value


def sales_table(random: Random, customers: list[Row]) -> Table:
    """Some months have no rows, and any column but the shop may be null."""
    days = [date(2022, 11, 1) + timedelta(at) for at in range(500) if not 200 < at < 280]
    rows = []
    for at, day in enumerate([days[0], *sorted(random.choices(days, k=88)), days[-1]]):
        customer = sometimes(random, random.choice(customers)) or {}
        rows.append(
            {
                "id": at,
                "sold": None if at % 30 == 7 else day,
                "shop": SHOPS[at] if at < len(SHOPS) else random.choice(SHOPS),
                "region": sometimes(random, random.choice(REGIONS)),
                "kind": sometimes(random, random.choice(KINDS)),
                "paid": sometimes(random, random.random() < 0.6),
                "customer_id": customer.get("id"),
                "qty": sometimes(random, random.randint(0, 4)),
                "amount": sometimes(random, money(random, -20, 100)),
                "cost": random.choice([0, money(random, 0, 60)]),
                "ticket": at // 2,
                "fee": 3 * (at // 2),
                "fee_part": (1 + at % 2) * (at // 2),
                "customers.tier": customer.get("tier"),
                "countries.code": {1: "dk", 2: "se"}.get(customer.get("country_id", 0)),
            }
        )
    return Table(
        rows,
        row_order=["id"],
        time="sold",
        subject="shop",
        rollups=dict.fromkeys(["qty", "amount", "cost", "fee"], "sum"),
        formulas={"profit": "amount - cost", "margin": "100 * (amount - cost) / amount"},
        adds_as={"fee": "fee_part"},
    )


def positions_table(random: Random) -> Table:
    """Each owner misses some snapshots, and Gamma the last three."""
    days = [date(2023, 1, 10) + timedelta(17 * at) for at in range(26)]
    rows: list[Row] = []
    for day in days:
        for owner in FUNDS:
            missing = random.random() < 0.2 or (owner == "Gamma" and day in days[-3:])
            if missing and not (owner == "Alpha" and day in (days[0], days[-1])):
                continue
            for asset in random.sample(ASSETS, 2):
                figures = {"worth": sometimes(random, money(random, -20, 100)), "mark": money(random, 1, 90)}
                rows.append({"id": len(rows), "taken": day, "owner": owner, "asset": asset, **figures})
    return Table(rows, ["id"], "taken", subject="owner", snapshots=True, rollups={"worth": "sum"})


def ticks_table(random: Random) -> Table:
    """The day starts at 18:00. The rows span a change of the clocks, and BBB pauses for three weeks."""
    rows: list[Row] = []
    for at in range(-12, 80):
        for hour in (9, 17, 18):
            stamp = datetime(2024, 1, 1, hour) + timedelta(at)
            for code in SYMBOLS:
                if -12 < at < 79 and (random.random() < 0.6 or (code == "BBB" and 8 < at < 31)):
                    continue
                prices = {"start": money(random, 20, 80), "finish": money(random, 20, 80)}
                rows.append({"id": len(rows), "stamp": stamp, "code": code, **prices, "lots": at % 7})
    return Table(
        rows,
        row_order=["code", "stamp"],
        time="stamp",
        apart=["code"],
        day_shift=timedelta(hours=6),
        rollups={"start": "first", "finish": "last", "lots": "sum"},
        formulas={"move": "100 * (finish - start) / start"},
    )


def insert(db: Connection, name: str, rows: list[Row]) -> None:
    columns = [column for column in rows[0] if "." not in column]
    with db.cursor().copy(f"COPY {name} ({', '.join(columns)}) FROM STDIN") as copy:
        for row in rows:
            values = (row[column] for column in columns)
            copy.write_row([Decimal(float(v)) if isinstance(v, Fraction) else v for v in values])


def definition_of(table: Table) -> dict[str, Any]:
    fields: dict[str, Any] = {name: {"role": "measure", "rollup": how} for name, how in table.rollups.items()}
    fields |= {name: {"formula": formula} for name, formula in table.formulas.items()}
    for name, part in table.adds_as.items():
        fields[name] |= {"repeated_per": "ticket", "adds_as": part}
    definition = {"time": table.time, "snapshots": table.snapshots, "from_today": False, "fields": fields}
    if table.apart:
        return definition | {"series": "code", "subject": "code", "day_starts_at": "18:00"}
    return definition | {"subject": table.subject}


def create_tables(db: Connection, random: Random, seem_large: bool = False) -> dict[str, Table]:
    """The compiler writes other SQL for a table that seems large."""
    customers = [
        {"id": at, "tier": [*TIERS, None][at % 3], "country_id": [1, 2, None, 1][at % 4]} for at in range(9)
    ]
    ticks = ticks_table(random)
    tables = {"sales": sales_table(random, customers), "positions": positions_table(random)}
    tables |= {"ticks": ticks, "zoned_ticks": ticks}
    read_numbers_exactly(db)
    db.execute(SCHEMA)
    insert(db, "countries", [{"id": 1, "code": "dk"}, {"id": 2, "code": "se"}])
    insert(db, "customers", customers)
    for name, table in tables.items():
        insert(db, name, table.rows)
        db.execute(f"ANALYZE {name}")
        if seem_large:
            db.execute("UPDATE pg_class SET reltuples = 1e6 WHERE oid = %s::regclass", [name])
    db.execute("SET jit = off; SELECT fundqa.register_schema('public')")
    for name, table in tables.items():
        define(db, name, **definition_of(table))
    return tables
