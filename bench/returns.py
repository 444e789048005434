#!/usr/bin/env python3
"""Times returns, volatility and drawdowns beside hand-written SQL, on the server that PGHOST names.

Makes the database fundqa_bench_returns, and drops it at the end.
"""

import argparse
import json
import statistics
from collections.abc import Iterator

from speed import Clock, connect, prepare, round_trip
from speed_tables import Connection

DAYS = 5000
TABLE = """
    CREATE TABLE prices AS
    SELECT 'S' || s AS symbol, date '2005-01-03' + d / 5 * 7 + d % 5 AS day,
           round((100 + 40 * sin(d / (50.0 + s % 97)) + (hashint4(s * {days} + d) & 255) / 100.0)::numeric, 2) AS close
    FROM generate_series(1, {symbols}) s, generate_series(0, {days} - 1) d;
    ALTER TABLE prices ADD PRIMARY KEY (symbol, day);
    CREATE INDEX ON prices (day)"""
DEFINITION = {
    "dataset": "prices",
    "shape": "series",
    "time": "day",
    "series": "symbol",
    "fields": {"close": {"kind": "level", "concept": "price"}},
}

# Each gives a symbol and its figure, for the rows that pass {where}.
BY_HAND = {
    "total_return": """
        SELECT symbol, 100 * (b.close / a.close - 1)
        FROM (SELECT symbol, min(day) AS first, max(day) AS last FROM prices WHERE {where} GROUP BY symbol) ends
        JOIN prices a USING (symbol) JOIN prices b USING (symbol)
        WHERE a.day = first AND b.day = last ORDER BY symbol""",
    "volatility": """
        SELECT symbol, 100 * stddev(r) * sqrt(252)
        FROM (SELECT symbol, close / lag(close) OVER (PARTITION BY symbol ORDER BY day) - 1 AS r
              FROM prices WHERE {where}) returns
        GROUP BY symbol ORDER BY symbol""",
    "max_drawdown": """
        SELECT symbol, 100 * min(close / peak - 1)
        FROM (SELECT symbol, close, max(close) OVER (PARTITION BY symbol ORDER BY day ROWS UNBOUNDED PRECEDING) AS peak
              FROM prices WHERE {where}) peaks
        GROUP BY symbol ORDER BY symbol""",
}


def fill(db: Connection, rows: int) -> None:
    db.execute(TABLE.format(days=DAYS, symbols=max(rows // DAYS, 1)))
    db.execute("VACUUM ANALYZE prices")
    db.execute("SELECT fundqa.register('prices'), fundqa.define(%s)", [json.dumps(DEFINITION)])


def compare(db: Connection, figure: str, where: list[str], runs: int) -> tuple[float, float]:
    """The median milliseconds of the plan and of the SQL, once their figures are found to agree."""
    step = {"from": "prices", "where": where, "by": ["symbol"], "select": [f"{figure}(close) as figure"]}
    plan = json.dumps({"steps": [step]}).replace("'", "''")
    ours = f"SELECT rows FROM fundqa.run_plan('{plan}')"
    theirs = BY_HAND[figure].format(where=" AND ".join(where) or "true")
    ((rows,),) = db.execute(ours).fetchall()
    for row, (symbol, value) in zip(rows, db.execute(theirs), strict=True):
        if row["symbol"] != symbol or abs(row["figure"] - float(value)) > 1e-6:
            raise SystemExit(f"{figure} of {symbol} is {row['figure']}, and by hand {value}")
    times = [(round_trip(db, ours)[0], round_trip(db, theirs)[0]) for _ in range(runs)]
    return statistics.median(ms for ms, _ in times), statistics.median(ms for _, ms in times)


def results(db: Connection, runs: int) -> Iterator[str]:
    for figure in BY_HAND:
        for scope, where in (("each name", []), ("one name", ["symbol = 'S1'"])):
            ours, theirs = compare(db, figure, where, runs)
            yield f"| `{figure}` of {scope} | {ours:,.1f} | {theirs:,.1f} | {ours / theirs:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--cpu", action="store_true", help="time the backend's CPU, with no parallel workers")
    options = parser.parse_args()
    Clock.cpu = options.cpu
    database = prepare("fundqa_bench_returns", lambda db: fill(db, options.rows))
    with connect(database) as db:
        db.execute("SET fundqa.max_rows = 100000; SET fundqa.query_timeout = '10min'")
        if options.cpu:
            db.execute("SET max_parallel_workers_per_gather = 0")
        print("| Figure | fundqa, ms | By hand, ms | Ratio |\n|---|---|---|---|")
        for line in results(db, options.runs):
            print(line, flush=True)
    with connect("postgres") as admin:
        admin.execute(f"DROP DATABASE {database}")


if __name__ == "__main__":
    main()
