#!/usr/bin/env python3
"""Times fundqa.load_csv_file beside COPY of the same file into a ready table.

Needs a superuser's connection, through the PG* variables, to a server on this machine.
"""

import argparse
import os
import random
import re
import tempfile
import threading
import time
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import psycopg

MEGABYTE = 2**20
COLUMNS = {
    "as_of": "date",
    "opened": "date",
    "fund": "text",
    "strategy": "text",
    "custodian": "text",
    "direction": "text",
    "security_id": "bigint",
    "security": "text",
    "qty": "bigint",
    "price": "numeric",
    "fx_rate": "numeric",
    "market_value": "numeric",
    "pl_mtd": "numeric",
    "pl_ytd": "numeric",
}


def holding(draw: random.Random) -> str:
    """A row, less its first date."""
    security, qty, price = draw.randrange(5000), draw.randrange(-9000, 90_000), draw.uniform(1, 500)
    cells = [
        date(2020, 1, 1) + timedelta(draw.randrange(1400)),
        f"Fund {draw.randrange(200)}",
        draw.choice(["Core", "Event Driven", "Relative Value"]),
        draw.choice(["Meridian Prime", "Stonegate Bank"]),
        "Short" if qty < 0 else "Long",
        100_000 + security,
        f'"Issuer {security}, Inc."',
        qty,
        f"{price:.2f}",
        f"{draw.uniform(0.5, 1.5):.4f}",
        f"{qty * price:.2f}",
        "" if security % 10 == 0 else f"{draw.gauss(0, 1e4):.2f}",
        f"{draw.gauss(0, 1e5):.2f}",
    ]
    return ",".join(map(str, cells))


def write_file(path: Path, megabytes: int) -> int:
    """Writes daily snapshots of the same holdings, and gives the number of rows."""
    draw = random.Random(1)
    holdings = [holding(draw) for _ in range(20_000)]
    days = 0
    with path.open("w") as file:
        file.write(",".join(COLUMNS) + "\n")
        while file.tell() < megabytes * MEGABYTE:
            as_of = date(2024, 1, 1) + timedelta(days)
            file.write("".join(f"{as_of},{rest}\n" for rest in holdings))
            days += 1
    path.chmod(0o644)
    return days * len(holdings)


@dataclass
class Cost:
    wall: float
    cpu: float

    def __sub__(self, other: "Cost") -> "Cost":
        return Cost(self.wall - other.wall, self.cpu - other.cpu)


class Backend:
    """The server process of a connection, as Linux sees it."""

    def __init__(self, pid: int) -> None:
        self.folder = Path(f"/proc/{pid}")

    def clock(self) -> Cost:
        user, system = (self.folder / "stat").read_text().rpartition(")")[2].split()[11:13]
        return Cost(time.monotonic(), (int(user) + int(system)) / os.sysconf("SC_CLK_TCK"))

    def private_megabytes(self) -> float:
        return int(re.findall(r"RssAnon:\s*(\d+)", (self.folder / "status").read_text())[0]) / 1024


def time_copy(db: psycopg.Connection, path: Path) -> Cost:
    backend = Backend(db.info.backend_pid)
    with db.transaction(force_rollback=True):
        db.execute(f"CREATE TABLE copied ({', '.join(f'{name} {kind}' for name, kind in COLUMNS.items())})")
        start = backend.clock()
        db.execute(f"COPY copied FROM '{path}' (FORMAT csv, HEADER)")
        return backend.clock() - start


def time_load(db: psycopg.Connection, path: Path, rows: int) -> tuple[Cost, Cost, float]:
    """The cost until the last row is in, the whole cost, and the most extra memory."""
    backend = Backend(db.info.backend_pid)
    at_notice: dict[str | None, Cost] = {}
    db.add_notice_handler(lambda notice: at_notice.update({notice.message_primary: backend.clock()}))
    memory = [backend.private_megabytes()]
    done = threading.Event()

    def watch_memory() -> None:
        while not done.wait(0.02):
            memory.append(backend.private_megabytes())

    threading.Thread(target=watch_memory, daemon=True).start()
    with db.transaction(force_rollback=True):
        db.execute("SET LOCAL max_parallel_maintenance_workers = 0")  # so that one process does all the work
        start = backend.clock()
        [(report,)] = db.execute(
            """SELECT fundqa.load_csv_file('loaded', %s, 'create', '{"indexes": []}')""", [str(path)]
        )
        end = backend.clock()
        done.set()
    assert report["rows"] == rows
    assert {column["name"]: column["type"] for column in report["columns"]} == COLUMNS
    return at_notice["indexing and analyzing"] - start, end - start, max(memory) - memory[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1024, help="the file's size, 32 at least")
    megabytes = max(parser.parse_args().megabytes, 32)  # a smaller load reports no progress
    name = f"bench_load_{os.getpid()}"
    with (
        tempfile.TemporaryDirectory() as folder,
        psycopg.connect(dbname="postgres", autocommit=True) as admin,
    ):
        os.chmod(folder, 0o755)
        path = Path(folder) / "holdings.csv"
        rows = write_file(path, megabytes)
        admin.execute(f"CREATE DATABASE {name}")
        try:
            with psycopg.connect(dbname=name, autocommit=True) as db:
                db.execute("CREATE EXTENSION fundqa")
                copy = time_copy(db, path)
                filled, whole, memory = time_load(db, path, rows)
        finally:
            admin.execute(f"DROP DATABASE {name} (FORCE)")

    print(f"{megabytes:,} MB, {rows:,} rows, {len(COLUMNS)} columns\n")
    print("| work | wall time | CPU time | wall ratio | CPU ratio |\n|---|---|---|---|---|")
    for work, cost in [
        ("COPY", copy),
        ("load, until the last row is in", filled),
        ("load, to its end", whole),
    ]:
        print(
            f"| {work} | {cost.wall:.1f} s | {cost.cpu:.1f} s | {cost.wall / copy.wall:.2f} | {cost.cpu / copy.cpu:.2f} |"
        )
    print(f"\nExtra memory at the peak: {memory:.0f} MB")


if __name__ == "__main__":
    main()
