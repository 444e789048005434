#!/usr/bin/env python3
"""Times fundqa.register on tables of more and more rows, and of more and more columns.

Needs a connection, through the PG* variables, that may create a database. Fails if inference grows with the rows,
or faster than the columns do.
"""

import argparse
import statistics
import sys
import time

import psycopg
from psycopg import sql

DATABASE = "fundqa_bench_inference"
FEW_ROWS = 10_000
MOST_EXTRA_SECONDS = 2
MOST_GROWTH = 10

HOLDINGS = """
    SELECT date '2000-01-01' + n / 2000 AS as_of, 'Fund ' || n / 200 % 10 AS fund, 'S' || n % 200 AS ticker,
           quantity, price, quantity * price AS market_value
    FROM generate_series(0, {rows} - 1) n,
         LATERAL (SELECT 100 + n % 2000 AS quantity, (20 + n % 200 + sin(n / 2000))::numeric(9, 2) AS price) held"""


def wide_prices(columns: int) -> str:
    prices = (f"(50 + {at} + 9 * sin(n / 40.0 + {at}))::real AS t{at}" for at in range(columns))
    return f"SELECT date '2000-01-01' + n AS day, {', '.join(prices)} FROM generate_series(1, 2500) n"


def seconds_to_register(db: psycopg.Connection, query: str, shape: str, runs: int) -> float:
    """The median of several runs. Registering samples, infers, and says how it read the table."""
    db.execute(f"CREATE UNLOGGED TABLE timed AS {query}".encode())
    db.execute("ANALYZE timed")
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        db.execute("SELECT fundqa.register('timed')")
        times.append(time.perf_counter() - start)
        found = db.execute("SELECT fundqa.describe('timed') ->> 'shape'").fetchone()
        if found != (shape,):
            sys.exit(f"expected the shape {shape}, but got {found}")
        db.execute("SELECT fundqa.unregister('timed')")
    db.execute("DROP TABLE timed")
    return statistics.median(times)


def measure(db: psycopg.Connection, rows: int, runs: int) -> bool:
    db.execute("CREATE EXTENSION fundqa")
    few, many = (
        seconds_to_register(db, HOLDINGS.format(rows=n), "snapshots", runs) for n in (FEW_ROWS, rows)
    )
    print(f"{FEW_ROWS:,} rows: {few:.2f} s; {rows:,} rows: {many:.2f} s; {many - few:+.2f} s")
    narrow, wide = (seconds_to_register(db, wide_prices(n), "wide_series", runs) for n in (100, 1000))
    print(f"100 columns: {narrow:.2f} s; 1,000 columns: {wide:.2f} s; {wide / narrow:.1f} times")
    return many - few <= MOST_EXTRA_SECONDS and wide <= MOST_GROWTH * narrow


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    name = sql.Identifier(DATABASE)
    with psycopg.connect(autocommit=True) as admin:
        admin.execute(sql.SQL("CREATE DATABASE {}").format(name))
        try:
            with psycopg.connect(dbname=DATABASE, autocommit=True) as db:
                within_limits = measure(db, options.rows, options.runs)
        finally:
            admin.execute(sql.SQL("DROP DATABASE {}").format(name))
    sys.exit(0 if within_limits else "over the limits")


if __name__ == "__main__":
    main()
