"""A stand-in for an LLM's server on the loopback interface. It gives scripted replies and keeps the requests."""

import json
import ssl
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from support import Connection

Json = dict[str, Any]

# Two snapshots of holdings, trades split into allocations, and orders with several parcels each.
TABLES = """
CREATE EXTENSION fundqa;
CREATE TABLE holdings (asofdate date, portfolioname text, secname text, mv_base numeric, pl_ytd numeric);
INSERT INTO holdings VALUES
  ('2024-05-31', 'Alder', 'Corvid', 1000, 1), ('2024-05-31', 'Sequoia 1', 'Corvid', 2000, 2),
  ('2024-06-28', 'Alder', 'Corvid', 1500.25, 10), ('2024-06-28', 'Alder', 'Dunmore', 500, -30),
  ('2024-06-28', 'Sequoia 1', 'Corvid', 70, 4), ('2024-06-28', 'Sequoia 11', 'Elstow', 800, 5);
CREATE TABLE trades (id int, portfolioname text, tradetypename text, principal numeric, allocationprincipal numeric);
INSERT INTO trades VALUES (1, 'Alder', 'Buy', 100, 60), (1, 'Tamarack', 'Buy', 100, 40), (2, 'Alder', 'Sell', 7, 7);
CREATE TABLE orders (id int PRIMARY KEY, customer text, region text, placed date, amount numeric, remark text);
INSERT INTO orders VALUES
  (1, 'Acme', 'North', '2023-11-05', 10, 'fragile'), (2, 'Acme', 'South', '2024-02-01', 20, NULL),
  (3, 'O''Brien', 'North', '2024-02-10', 40, NULL), (4, 'Zenith', 'South', '2024-03-20', 85, NULL);
CREATE TABLE parcels (id int PRIMARY KEY, order_id int REFERENCES orders, weight numeric);
INSERT INTO parcels VALUES (1, 1, 2), (2, 1, 3), (3, 2, 5);
ANALYZE;
SELECT fundqa.register_schema('public');
"""


@dataclass
class Response:
    body: Json | list[Json] | str
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    delay: float = 0


@dataclass
class Request:
    path: str
    headers: dict[str, str]  # names in lower case
    raw: bytes
    client_port: int

    @property
    def body(self) -> Any:
        return json.loads(self.raw)

    @property
    def prompt(self) -> str:
        """All messages of a request in OpenAI's format."""
        return "\n".join(message["content"] for message in self.body["messages"])


def completion(reply: Json | str, finish_reason: str = "stop", delay: float = 0) -> Response:
    """A reply in OpenAI's format."""
    message = {"content": reply if isinstance(reply, str) else json.dumps(reply)}
    choice = {"finish_reason": finish_reason, "message": message}
    return Response(
        {"choices": [choice], "usage": {"prompt_tokens": 700, "completion_tokens": 30}}, delay=delay
    )


def plan(source: str, **step: object) -> Json:
    """What a model says to propose a plan of one step."""
    return {"kind": "plan", "steps": [{"from": source, **step}]}


def written(sql: str) -> Json:
    return {"kind": "sql", "sql": sql}


def configure(db: Connection, **settings: object) -> None:
    for name, value in settings.items():
        db.execute("SELECT set_config(%s, %s, false)", (f"fundqa.{name}", str(value)))


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"  # keeps connections open
    disable_nagle_algorithm = True
    server: "MockLlm"

    def do_POST(self) -> None:
        raw = self.rfile.read(int(self.headers["Content-Length"]))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.requests.append(Request(self.path, headers, raw, self.client_address[1]))
        script = self.server.script
        response = script.pop(0) if len(script) > 1 else script[0]
        self.server.closing.wait(response.delay)
        data = (response.body if isinstance(response.body, str) else json.dumps(response.body)).encode()
        with suppress(ConnectionError):  # a client may well hang up
            self.send_response(response.status)
            for name, value in {"Content-Length": str(len(data)), **response.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_: Any) -> None:
        pass


class MockLlm(ThreadingHTTPServer):
    def __init__(self, tls: ssl.SSLContext | None = None) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.requests: list[Request] = []
        self.script = [Response("no reply was scripted", 400)]
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.closing.set()
        self.shutdown()
        self.server_close()

    def will_say(self, *replies: Response | Json | str) -> None:
        """Sets the next replies, of which the last is repeated, and forgets the requests so far."""
        self.script = [reply if isinstance(reply, Response) else completion(reply) for reply in replies]
        self.requests.clear()

    def attach(self, db: Connection) -> Connection:
        """Sends all questions here. A model of its own keeps each mock's cached plans apart."""
        model = f"model-{id(self)}-{self.server_port}"
        configure(db, provider="openai", endpoint=f"{self.origin}/v1", model=model, planner="llm")
        return db
