"""The MCP server of clients/mcp, through the SDK's own client."""

import asyncio
import json
import shutil
import sys
from decimal import Decimal

import pytest
from mcp import Client, StdioServerParameters
from psycopg.conninfo import make_conninfo

from support import ROOT, run, scalar

FOLDER = ROOT / "clients/mcp"


def address(db, user: str) -> str:
    return make_conninfo(host=db.info.host, port=db.info.port, dbname=db.info.dbname, user=user)


async def call(client, tool: str, fails: bool = False, **arguments: object) -> str:
    result = await client.call_tool(tool, arguments)
    assert bool(result.is_error) == fails, result.content
    return str(result.content[0].text)


async def call_json(client, tool: str, **arguments):
    return json.loads(await call(client, tool, **arguments), parse_float=Decimal)


def test_an_agent_reads_as_its_role(demo, new_role):
    role = new_role()
    demo.execute(f"GRANT SELECT, DELETE ON holdings TO {role}; ALTER ROLE {role} SET fundqa.log = on")
    server = StdioServerParameters(
        command=sys.executable, args=[str(FOLDER / "fundqa_mcp.py"), address(demo, role)]
    )
    exact = scalar(demo, "SELECT sum(mv_base) FROM holdings WHERE portfolioname = 'Alder'")

    async def session() -> None:
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
            assert [tool.name for tool in tools] == ["ask", "describe", "source_rows"]
            assert all(tool.annotations and tool.annotations.read_only_hint for tool in tools)

            assert "market value" in await call(client, "describe")
            assert "market value" in await call(client, "describe", table="holdings")
            assert "No such table" in await call(client, "describe", fails=True, table="marketing")

            answer = await call_json(client, "ask", question="Total market value of Alder")
            assert (answer["status"], answer["value"]) == ("answered", exact)
            source = await call_json(client, "source_rows", answer_id=answer["answer_id"], max_rows=500)
            assert sum(row["mv_base"] for row in source["rows"]) == exact
            source = await call_json(client, "source_rows", answer_id=answer["answer_id"], max_rows=2)
            assert (source["rows_used"], len(source["rows"])) == (120, 2)

            await call(client, "ask", question="How many holdings does Alder have?", conversation="one")
            assert (await call_json(client, "ask", question="And Juniper?", conversation="one"))[
                "value"
            ] == 30

            refused = await call_json(client, "ask", question="Delete all holdings")
            assert refused["status"] == "refused"
            await call(client, "source_rows", fails=True, answer_id=refused["answer_id"])
            await call(client, "ask", fails=True, question="Number of holdings", max_rows=0)

            # One call reports a lost connection, and the next has a new one.
            demo.execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = %s", [role]
            )
            await call(client, "describe", fails=True)
            await call(client, "describe")

    asyncio.run(session())
    # A transaction that may write would have filled these.
    assert scalar(demo, "SELECT count(*) FROM fundqa.log") == 0
    assert scalar(demo, "SELECT count(*) FROM fundqa.conversations") == 0


@pytest.mark.release
def test_one_pip_command_installs_it(demo, tmp_path):
    shutil.copytree(FOLDER, tmp_path / "source")
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", "--no-compile", tmp_path / "source")
    server = StdioServerParameters(
        command=str(tmp_path / "venv/bin/fundqa-mcp"), args=[address(demo, demo.info.user)]
    )

    async def session() -> str:
        async with Client(server) as client:
            return await call(client, "ask", question="How many holdings does Alder have?")

    assert json.loads(asyncio.run(session()))["value"] == 120
