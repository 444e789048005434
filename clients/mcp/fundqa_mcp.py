"""An MCP server over stdio. It asks fundqa as the role that it connects with, and can only read."""

import argparse
import itertools
import threading
from typing import Annotated, Any

import psycopg
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

INSTRUCTIONS = """fundqa answers questions about the tables of one PostgreSQL database, each with its proof.
Call describe first. Ask one short question at a time, in the words of the table. Report a figure only from an
answer whose status is "answered", with the caveats of its sentence. After a refusal, try one of its suggestions."""

KEPT_ANSWERS = 100

# PostgreSQL writes all JSON, so that no figure passes through a float.
ASK = """
    SELECT (jsonb_strip_nulls(jsonb_build_object(
                'answer_id', %(id)s::integer, 'status', status, 'answer', answer, 'value', value, 'unit', unit,
                'reason', reason, 'suggestions', suggestions, 'sql', sql,
                'provenance', provenance - 'source_sql' - 'sample_row_ids'))
            || jsonb_build_object('rows', rows))::text,
           provenance::text
    FROM ask(%(question)s, %(conversation)s, jsonb_build_object('max_rows', %(max_rows)s::integer))"""

SOURCE_ROWS = """
    SELECT jsonb_build_object('rows_used', provenance -> 'rows_used', 'rows', (
               SELECT coalesce(jsonb_agg(found), '[]')
               FROM (SELECT * FROM fundqa.source_rows(a) LIMIT %(max_rows)s) used(found)))::text
    FROM jsonb_populate_record(NULL::fundqa.answer, jsonb_build_object('provenance', %(provenance)s::jsonb)) a"""

RowCount = Annotated[int, Field(ge=1, le=10_000, description="The most rows to return")]


class Tools:
    def __init__(self, conninfo: str) -> None:
        self.conninfo = conninfo
        # One connection, since a read-only session holds its conversations in the backend's memory.
        self.connection: psycopg.Connection[Any] | None = None
        self.lock = threading.Lock()
        self.ids = itertools.count(1)
        self.provenances: dict[int, str | None] = {}

    def fetch(self, sql: str, **parameters: object) -> tuple[Any, ...]:
        """The first row of a query, in a read-only transaction of its own."""
        with self.lock:
            try:
                if self.connection is None or self.connection.closed:
                    self.connection = psycopg.connect(self.conninfo, autocommit=True, client_encoding="UTF8")
                    self.connection.read_only = True
                with self.connection.transaction():
                    return tuple(self.connection.execute(sql, parameters).fetchall()[0])
            except psycopg.Error as error:
                raise ToolError(str(error)) from error

    def ask(self, question: str, conversation: str | None = None, max_rows: RowCount = 100) -> str:
        """Answers a question in plain English or Russian, such as "Top 5 customers by revenue last quarter".

        Gives JSON. Its status is answered, refused (see reason and suggestions), clarify (reply with one of the
        suggestions), chat or unavailable. For replies and follow-ups, give each call the same conversation name.
        """
        answer_id = next(self.ids)
        reply, provenance = self.fetch(
            ASK, id=answer_id, question=question, conversation=conversation, max_rows=max_rows
        )
        self.provenances[answer_id] = provenance
        self.provenances.pop(answer_id - KEPT_ANSWERS, None)
        return str(reply)

    def describe(self, table: str | None = None) -> str:
        """Lists the tables; or gives the size, dates, measures and dimensions of one. Adds example questions."""
        request = "help" if table is None else f"describe {table}"
        status, text = self.fetch(
            """SELECT status, answer FROM ask(%(request)s, NULL, '{"planner": "rules"}')""", request=request
        )
        if status != "chat":
            raise ToolError("No such table is registered that this role may read.")
        return str(text)

    def source_rows(self, answer_id: int, max_rows: RowCount = 100) -> str:
        """Gives, as JSON, the rows of the table from which an earlier answer was worked out."""
        provenance = self.provenances.get(answer_id)
        if provenance is None:
            raise ToolError(f"{answer_id} is not the id of a recent answer that has rows.")
        return str(self.fetch(SOURCE_ROWS, provenance=provenance, max_rows=max_rows)[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conninfo", nargs="?", default="", help="a libpq URL; by default the PG* variables")
    tools = Tools(parser.parse_args().conninfo)
    server = MCPServer("fundqa", instructions=INSTRUCTIONS)
    for tool in (tools.ask, tools.describe, tools.source_rows):
        server.add_tool(tool, annotations=ToolAnnotations(read_only_hint=True), structured_output=False)
    server.run()


if __name__ == "__main__":
    main()
