"""What the tests of load_csv share."""

from typing import Any

from psycopg.types.json import Jsonb

from support import Connection, scalar


def load(db: Connection, name: str, file: str | bytes, mode: str = "create", **options: object) -> Any:
    """The report of a load."""
    data = file.encode() if isinstance(file, str) else file
    return scalar(db, "SELECT fundqa.load_csv(%s, %s, %s, %s)", name, data, mode, Jsonb(options))


def contents(db: Connection, report: Any) -> str:
    """The columns that a load filled, with their types in the table, then its rows: `a text|b bigint; x|1; y|`."""
    names = [column["name"] for column in report["columns"]]
    types = db.execute(f"""SELECT "{'", "'.join(names)}" FROM {report["table"]} LIMIT 0""").description or []
    spelled = {"int8": "bigint", "bool": "boolean"}
    header = [f"{column.name} {spelled.get(column.type_display, column.type_display)}" for column in types]
    cells = ", ".join(f"""coalesce("{name}"::text, '')""" for name in names)
    rows = db.execute(f"SELECT {cells} FROM {report['table']} ORDER BY {report['row_id']}").fetchall()
    return "; ".join("|".join(row) for row in [header, *rows])
