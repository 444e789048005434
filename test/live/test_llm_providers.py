"""Each provider's wire format and faults, on a mock."""

import hashlib
import hmac
import json
import ssl
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
import pytest

from mock_llm import MockLlm, Response, completion, configure, plan
from support import SORRY, ask, row, run, scalar, wait_until

KEY = "sk-test-0123456789abcdef"
QUESTION = "What is the total amount of orders?"
REPLY = plan("orders", select=["sum(amount)"])
TEXT = json.dumps(REPLY)
AT_ONCE = {"Retry-After": "0"}
NEVER = completion(REPLY, delay=600)


@pytest.fixture
def key_file(shop):
    """Holds KEY, where the server's user can read it."""
    with tempfile.NamedTemporaryFile() as file:
        path = Path(file.name)
        path.chmod(0o644)
        path.write_text(f"{KEY}\n")
        configure(shop, api_key_file=path)
        yield path


def anthropic_reply(block, stop="end_turn"):
    usage = {"input_tokens": 20, "cache_creation_input_tokens": 80, "cache_read_input_tokens": 600}
    content = [{"type": "thinking", "thinking": "{}"}, block]
    return Response({"content": content, "stop_reason": stop, "usage": {**usage, "output_tokens": 30}})


def bedrock_reply(block, stop="end_turn"):
    message = {"content": [{"reasoningContent": {"reasoningText": {"text": "{}"}}}, block]}
    usage = {"inputTokens": 100, "cacheReadInputTokens": 600, "outputTokens": 30}
    return Response({"output": {"message": message}, "stopReason": stop, "usage": usage})


def assert_answers(db):
    answer = ask(db, QUESTION)
    assert (answer.value, answer.trace["planner"]) == (155, "llm"), answer.reason
    assert (answer.trace["input_tokens"], answer.trace["output_tokens"]) == (700, 30)


def assert_unavailable(db, words, code="llm_failed"):
    """The failure is a row and a warning, neither shows the key, and the transaction goes on."""
    warnings = []
    db.add_notice_handler(lambda notice: warnings.append(f"{notice.message_primary} {notice.message_detail}"))
    with db.transaction():
        answer = ask(db, QUESTION)
        assert scalar(db, "SELECT 1") == 1
    assert (answer.status, answer.reason_code, answer.answer) == ("unavailable", code, SORRY)
    assert words in answer.reason
    assert warnings
    assert KEY[-8:] not in f"{answer} {warnings}"


@pytest.mark.parametrize(
    ("provider", "header", "extras"),
    [
        ("openai", "authorization", {"max_tokens"}),
        ("azure", "api-key", {"max_completion_tokens", "store"}),
        ("gemini", "authorization", {"max_tokens"}),
        ("llama", "authorization", {"max_tokens", "temperature", "chat_template_kwargs"}),
        ("vllm", "authorization", {"max_tokens", "temperature", "chat_template_kwargs"}),
        ("ollama", "authorization", {"max_tokens", "temperature", "reasoning_effort"}),
    ],
)
def test_chat_format(shop, llm, key_file, provider, header, extras):
    configure(shop, provider=provider, llm_trust="sql")
    llm.will_say(REPLY)
    assert_answers(shop)
    (request,) = llm.requests
    assert request.path == "/v1/chat/completions"
    assert request.headers[header] == (KEY if header == "api-key" else f"Bearer {KEY}")
    assert set(request.body) == {"model", "messages", "response_format"} | extras
    assert [message["role"] for message in request.body["messages"]] == ["system", "user"]
    assert request.body["response_format"]["json_schema"]["strict"] is True


def test_azure_keeps_the_query_string(shop, llm):
    configure(shop, provider="azure", endpoint=f"{llm.origin}/openai/deployments/d/?api-version=2024-10-21")
    llm.will_say(REPLY)
    assert_answers(shop)
    assert llm.requests[0].path == "/openai/deployments/d/chat/completions?api-version=2024-10-21"


def test_chat_format_with_a_tool(shop, llm):
    configure(shop, llm_reply_mode="tool")
    message = {"content": None, "tool_calls": [{"function": {"name": "reply", "arguments": TEXT}}]}
    llm.will_say(Response({"choices": [{"finish_reason": "tool_calls", "message": message}]}))
    assert ask(shop, QUESTION).value == 155
    body = llm.requests[0].body
    assert body["tool_choice"]["function"]["name"] == body["tools"][0]["function"]["name"]


def test_schema_in_the_prompt_and_reply_in_a_fence(shop, llm):
    configure(shop, llm_reply_mode="prompt")
    llm.will_say(f"<think>{{hm}}</think>Here it is:\n```json\n{TEXT}\n```")
    assert_answers(shop)
    assert "response_format" not in llm.requests[0].body
    assert '"additionalProperties":false' in llm.requests[0].prompt


@pytest.mark.parametrize(
    ("mode", "members", "reply"),
    [
        ("schema", {"output_config"}, anthropic_reply({"type": "text", "text": TEXT})),
        ("tool", {"tools", "tool_choice"}, anthropic_reply({"type": "tool_use", "input": REPLY}, "tool_use")),
    ],
)
def test_anthropic_format(shop, llm, key_file, mode, members, reply):
    configure(shop, provider="anthropic", llm_reply_mode=mode)
    llm.will_say(reply)
    assert_answers(shop)
    (request,) = llm.requests
    assert request.path == "/v1/messages"
    assert (request.headers["x-api-key"], request.headers["anthropic-version"]) == (KEY, "2023-06-01")
    assert set(request.body) == {"model", "max_tokens", "system", "messages"} | members
    assert request.body["system"][0]["cache_control"] == {"type": "ephemeral"}


@pytest.mark.parametrize(
    ("mode", "member", "reply"),
    [
        ("schema", "outputConfig", bedrock_reply({"text": TEXT})),
        ("tool", "toolConfig", bedrock_reply({"toolUse": {"input": REPLY}}, "tool_use")),
    ],
)
def test_bedrock_format(shop, llm, key_file, mode, member, reply):
    configure(shop, provider="bedrock", endpoint=llm.origin, model=f"arn:aws/{mode}", llm_reply_mode=mode)
    llm.will_say(reply)
    assert_answers(shop)
    (request,) = llm.requests
    assert request.path == f"/model/arn%3Aaws%2F{mode}/converse"
    assert request.headers["authorization"] == f"Bearer {KEY}"
    assert set(request.body) == {"system", "messages", "inferenceConfig", member}
    assert QUESTION in request.body["messages"][0]["content"][0]["text"]
    if mode == "schema":
        schema = request.body[member]["textFormat"]["structure"]["jsonSchema"]["schema"]
        assert json.loads(schema)["type"] == "object"


def sigv4(path, host, timestamp, body):
    """AWS's signature for Bedrock in us-east-1, with the secret "secret" and the token "tok"."""
    headers = {
        "content-type": "application/json",
        "host": host,
        "x-amz-date": timestamp,
        "x-amz-security-token": "tok",
    }
    lines = [f"{name}:{value}" for name, value in headers.items()]
    digest = hashlib.sha256(body).hexdigest()
    canonical = "\n".join(["POST", path.replace("%", "%25"), "", *lines, "", ";".join(headers), digest])
    scope = [timestamp[:8], "us-east-1", "bedrock", "aws4_request"]
    to_sign = ["AWS4-HMAC-SHA256", timestamp, "/".join(scope), hashlib.sha256(canonical.encode()).hexdigest()]
    key = b"AWS4secret"
    for part in [*scope, "\n".join(to_sign)]:
        key = hmac.digest(key, part.encode(), "sha256")
    return key.hex()


def test_bedrock_signature(shop, llm, key_file):
    # The signer above gives what botocore does for this request.
    path = "/model/a.b-v1%3A0/converse"
    known = sigv4(path, "bedrock-runtime.us-east-1.amazonaws.com", "20260101T000000Z", b"{}")
    assert known == "801f9f4994c69ff606bf498980f6f1c8314d2e31574dbeaddf704a595c2fa9da"

    key_file.write_text(
        "[default]\naws_access_key_id = AKID\naws_secret_access_key = secret\n"
        "aws_session_token = tok\nregion = us-east-1\n"
    )
    configure(shop, provider="bedrock", endpoint=llm.origin, model="a.b-v1:0")
    llm.will_say(bedrock_reply({"text": TEXT}))
    assert_answers(shop)
    (request,) = llm.requests
    timestamp = request.headers["x-amz-date"]
    assert (request.path, request.headers["x-amz-security-token"]) == (path, "tok")
    assert request.headers["authorization"] == (
        f"AWS4-HMAC-SHA256 Credential=AKID/{timestamp[:8]}/us-east-1/bedrock/aws4_request, "
        "SignedHeaders=content-type;host;x-amz-date;x-amz-security-token, "
        f"Signature={sigv4(path, request.headers['host'], timestamp, request.raw)}"
    )


def properties_in(schema, depth=1):
    """Counts them, while holding the schema to what every provider takes."""
    assert set(schema) <= {"type", "properties", "required", "additionalProperties", "items", "enum"}
    assert isinstance(schema["type"], str)
    assert depth <= 5
    if schema["type"] == "array":
        return properties_in(schema["items"], depth + 1)
    if schema["type"] != "object":
        return 0
    assert (schema["required"], schema["additionalProperties"]) == (list(schema["properties"]), False)
    return sum(1 + properties_in(member, depth + 1) for member in schema["properties"].values())


@pytest.mark.parametrize("trust", ["low", "sql"])
def test_schema_and_instructions_are_fixed_and_within_limits(shop, llm, trust):
    configure(shop, llm_trust=trust)
    for question in ("total amount by region", "How many trades for Alder?"):
        ask(shop, question)
    first, second = (request.body for request in llm.requests)
    assert first["messages"][0] == second["messages"][0]
    assert json.dumps(first["response_format"]) == json.dumps(second["response_format"])
    assert 0 < properties_in(first["response_format"]["json_schema"]["schema"]) <= 100


def test_passing_faults_are_retried_on_one_connection(shop, llm):
    llm.will_say(Response("busy", 529, AT_ONCE), Response("slow down", 429, {"retry-after-ms": "1"}), REPLY)
    assert_answers(shop)
    ask(shop, "What is the sum of the amounts of all orders?")
    assert len(llm.requests) == 4
    assert len({request.client_port for request in llm.requests}) == 1


def error(status, **members):
    return Response({"error": members}, status, AT_ONCE)


REFUSAL = {"choices": [{"finish_reason": "stop", "message": {"content": None, "refusal": "I cannot."}}]}
FAULTS = {
    "down for good": ("openai", Response("<html>Bad gateway</html>", 502, AT_ONCE), 3, "HTTP 502"),
    "told not to retry": ("openai", Response("", 500, {"x-should-retry": "false"}), 1, "HTTP 500"),
    "wait beyond the deadline": ("openai", Response("", 429, {"Retry-After": "3600"}), 1, "HTTP 429"),
    "no credit": ("openai", error(429, type="insufficient_quota", message="Pay."), 1, "credit"),
    "spend cap": (
        "anthropic",
        error(429, details={"error_code": "enforced_spend_limit_reached"}),
        1,
        "credit",
    ),
    "wrong key": ("openai", error(401, message=f"Incorrect key: sk-...{KEY[-8:]}"), 1, "api_key_file"),
    "key quoted back": ("openai", error(400, message=f"Header {KEY} is odd"), 1, "Header [key] is odd"),
    "no such model": ("ollama", error(404, message="model not found"), 1, "fundqa.model"),
    "error in an array": (
        "gemini",
        Response([{"error": {"message": "Unknown name"}}], 400),
        1,
        "(Unknown name)",
    ),
    "AWS error": ("bedrock", Response({"message": "Extra inputs"}, 400), 1, "(Extra inputs)"),
    "redirect": ("openai", Response("", 307, {"Location": "/elsewhere"}), 1, "Redirects are not followed"),
    "endless body": ("openai", Response("x" * (5 << 20)), 1, "larger than 4 MB"),
    "cut off": ("openai", completion(TEXT, "length"), 1, "Raise fundqa.llm_max_tokens"),
    "garbled twice": ("bedrock", bedrock_reply({"text": "{"}, "malformed_tool_use"), 2, "follow the schema"),
    "rejected in every mode": ("openai", error(400, message="Bad schema"), 2, "(Bad schema)"),
    "cut off at Anthropic": ("anthropic", anthropic_reply({"text": TEXT}, "max_tokens"), 1, "cut off"),
    "filtered": ("azure", completion(TEXT, "content_filter"), 1, "content filter"),
    "filtered at AWS": (
        "bedrock",
        bedrock_reply({"text": TEXT}, "guardrail_intervened"),
        1,
        "content filter",
    ),
    "refused": ("openai", Response(REFUSAL), 1, "refusal"),
    "refused at Anthropic": ("anthropic", anthropic_reply({"text": "No."}, "refusal"), 1, "refusal"),
    "another format": ("anthropic", completion(TEXT), 1, "format of fundqa.provider"),
    "no JSON": ("openai", Response("\0<html>"), 1, "format of fundqa.provider"),
    "deep JSON": ("openai", Response("[" * 100_000), 1, "format of fundqa.provider"),
    "odd members": ("openai", Response({"choices": 7, "usage": []}), 1, "format of fundqa.provider"),
    "prose": ("openai", completion("It is 155."), 3, "does not follow the schema"),
    "odd reply": (
        "openai",
        completion({"kind": 5, "readings": 1, "text": {}}),
        3,
        "does not follow the schema",
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_fault(shop, llm, key_file, name):
    provider, response, requests, words = FAULTS[name]
    configure(shop, provider=provider, llm_trust="sql")
    llm.will_say(response)
    assert_unavailable(shop, words)
    assert len(llm.requests) == requests


@pytest.mark.parametrize(
    ("mode", "message"),
    [
        ("schema", "output_config.format: Extra inputs are not permitted"),
        ("tool", "This model doesn't support the toolConfig.toolChoice.tool field."),
    ],
)
def test_a_rejected_schema_goes_into_the_prompt_from_then_on(shop, llm, mode, message):
    configure(shop, provider="bedrock", llm_reply_mode=mode)
    llm.will_say(Response({"message": message}, 400), bedrock_reply({"text": TEXT}))
    assert_answers(shop)
    assert ask(shop, "What is the sum of the amounts of all orders?").value == 155
    assert [len(request.body) for request in llm.requests] == [4, 3, 3]
    assert "additionalProperties" in llm.requests[2].body["system"][0]["text"]


def test_a_gateway_gets_the_token_limit_under_the_name_that_it_asks_for(shop, llm):
    configure(shop, llm_max_tokens=30_000)
    message = "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    llm.will_say(error(400, message=message), REPLY)
    assert_answers(shop)
    assert llm.requests[0].body["max_tokens"] == llm.requests[1].body["max_completion_tokens"] == 30_000


@pytest.mark.parametrize(
    "garbled",
    [completion("{", "schema_enforcement_failed"), error(400, code="schema_enforcement_failed")],
)
def test_a_garbled_reply_gets_a_second_attempt(shop, llm, garbled):
    llm.will_say(garbled, REPLY)
    assert ask(shop, QUESTION).value == 155
    assert llm.requests[0].raw == llm.requests[1].raw


def test_ollama_dropping_a_part_of_the_prompt_is_noticed(own_shop, llm):
    own_shop.execute(f"COMMENT ON SCHEMA public IS '{'A long note. ' * 150}'")
    configure(own_shop, provider="ollama", llm_trust="sql")
    choice = {"finish_reason": "stop", "message": {"content": TEXT}}
    llm.will_say(Response({"choices": [choice], "usage": {"prompt_tokens": 1024}}))
    assert_unavailable(own_shop, "OLLAMA_CONTEXT_LENGTH")


@pytest.mark.parametrize(
    ("content", "words"),
    [("", "is empty"), (f"{KEY}\nX-Other: 1", "on one line"), ("k" * 20_000, "too large")],
)
def test_bad_key_file(shop, llm, key_file, content, words):
    key_file.write_text(content)
    assert_unavailable(shop, words)
    assert not llm.requests


def test_bad_settings(shop, llm, key_file):
    configure(shop, api_key_file=key_file.parent)
    assert_unavailable(shop, "not a file that the server can read")
    configure(shop, api_key_file="", endpoint=llm.origin.removeprefix("http://"))
    assert_unavailable(shop, "must start with http")
    configure(shop, model="")
    assert_unavailable(shop, "fundqa.model is not set")
    assert not llm.requests


def test_a_certificate_is_verified(shop, key_file, tmp_path):
    options = (
        "-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1 -keyout key -out cert"
    )
    run("openssl", "req", *options.split(), cwd=tmp_path)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    with MockLlm(tls) as impostor:
        assert_unavailable(impostor.attach(shop), "certificate")
        assert not impostor.requests


def test_a_server_that_is_down(shop, llm):
    llm.shutdown()
    llm.server_close()
    configure(shop, llm_timeout="300ms")
    assert_unavailable(shop, "that its server is up")


def test_attempts_share_one_deadline(shop, llm):
    configure(shop, llm_timeout="500ms")
    llm.will_say(completion("rubbish", delay=0.3), completion(REPLY, delay=0.3))
    assert_unavailable(shop, "fundqa.llm_timeout", "timed_out")


@pytest.mark.parametrize(
    "stall", [NEVER, Response("", 429, {"Retry-After": "100"})], ids=["call", "back-off"]
)
@pytest.mark.parametrize(("signal", "state"), [("cancel", "57014"), ("terminate", "57P01")])
def test_a_signal_ends_the_wait(shop, llm, admin, stall, signal, state):
    llm.will_say(stall)
    pid = shop.info.backend_pid
    with ThreadPoolExecutor() as pool:
        asking = pool.submit(ask, shop, QUESTION)
        wait_until(lambda: llm.requests)
        admin.execute(f"SELECT pg_{signal}_backend({pid})")
        with pytest.raises(psycopg.Error) as raised:
            asking.result(timeout=20)
    assert raised.value.sqlstate == state
    if signal == "cancel":
        llm.will_say(REPLY)
        assert_answers(shop)


def test_statement_timeout_ends_a_call(shop, llm):
    llm.will_say(NEVER)
    shop.execute("SET statement_timeout = '300ms'")
    with pytest.raises(psycopg.errors.QueryCanceled):
        ask(shop, QUESTION)


def check_llm(db):
    return row(db, "SELECT * FROM fundqa.check_llm()")


READY = {"ready": True}
PROBE_REPLIES = [
    plan("orders", where=["customer = 'Bolt 1'", "during(placed, '2024-02')"], select=["amount"]),
    plan("orders", where=["customer <> 'Acme'"], by=["region"], select=["amount"], order=["amount"], limit=1),
    {"kind": "unknown_name"},
    {"kind": "not_in_data"},
    {"kind": "sql", "sql": "SELECT count(*) FROM orders WHERE shipped - placed > 7;"},
]


@pytest.mark.parametrize(
    ("replies", "passed", "trust", "advice"),
    [
        (PROBE_REPLIES, 5, "sql", "suits this model"),
        ([*PROBE_REPLIES[:4], {"kind": "sql", "sql": "SELECT 3"}], 4, "plans", "Lower fundqa.llm_trust"),
        ([PROBE_REPLIES[0], REPLY], 1, "low", "Lower fundqa.llm_trust"),
    ],
)
def test_check_llm_advises_a_level(shop, llm, replies, passed, trust, advice):
    llm.will_say(READY, *replies)
    checkup = check_llm(shop)
    assert (checkup.ok, checkup.probes_passed, checkup.advised_trust) == (True, passed, trust)
    assert checkup.probes == min(passed + 1, 5)
    assert advice in checkup.advice
    assert not any("Sequoia" in request.prompt for request in llm.requests)


def test_check_llm_says_what_to_change(shop, llm):
    for reply, setting in [(Response("", 401), "api_key_file"), (completion("Yes!"), "llm_reply_mode")]:
        llm.will_say(reply)
        checkup = check_llm(shop)
        assert (checkup.ok, checkup.advised_trust) == (False, None)
        assert f"fundqa.{setting}" in checkup.advice
    configure(shop, provider="none")
    assert "Set fundqa.provider" in check_llm(shop).advice
