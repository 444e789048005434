"""The dashboard of examples/superset, in Chromium. With FUNDQA_PICTURES set to a folder, pictures are saved."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT, ask_in, run

CLIENTS = Path(__file__).with_name("clients")
VENV = ROOT / "build/superset"

QUESTIONS = {
    "Quarterly revenue by product in 2023": "answered",
    "Top 5 funds by market value": "answered",
    "How many holdings does Alder have?": "answered",
    "What's Birchwood's YTD P&L?": "answered",
    "Monthly revenue in 2023": "answered",
    "Revenue and cost by channel": "answered",
    "What % of revenue is online?": "answered",
    "Revenue in 2023 vs 2022": "answered",
    "Daily close of ZEN": "answered",
    "List the trades of Alder": "answered",
    "What channels are there?": "answered",
    "Did Alder beat Birchwood?": "answered",
    "List the trades with a principal above 900 billion": "answered",
    "Выручка по месяцам в 2023": "answered",
    "How many holdings does Cedar have?": "clarify",
    "How many holdings does Redwood have?": "refused",
    "Revenue in 1999": "refused",
    "Who won <b>the</b> match: O'Neil?": "refused",
    "Delete all trades": "refused",
    "describe marketing": "chat",
}


@pytest.fixture
def programs():
    """Superset and the browser's driver, in an environment of their own that is kept between runs."""
    wanted, installed = CLIENTS / "superset.txt", VENV / "superset.txt"
    if not installed.exists() or installed.read_text() != wanted.read_text():
        run(sys.executable, "-m", "venv", "--clear", VENV)
        run(VENV / "bin/pip", "install", "--no-compile", "-r", wanted)
        shutil.copy(wanted, installed)
    return VENV / "bin"


@pytest.fixture
def superset(programs, demo, new_role, tmp_path):
    """The address and password of a Superset that has imported the dashboard, and reads as a read-only role."""
    role, password = new_role(), secrets.token_hex(8)
    demo.execute(f"""
        GRANT SELECT ON holdings, trades, marketing, bars TO {role};
        ALTER ROLE {role} SET default_transaction_read_only = on""")
    database = Path(shutil.copytree(ROOT / "examples/superset", tmp_path / "ask"), "databases/fundqa.yaml")
    here = f"{role}@/{demo.info.dbname}?host={demo.info.host}&port={demo.info.port}"
    database.write_text(database.read_text().replace("dashboards@localhost/fundqa", here))
    bundle = shutil.make_archive(str(tmp_path / "ask"), "zip", tmp_path, "ask")

    config = tmp_path / "superset_config.py"
    config.write_text(f"""
SECRET_KEY = "{secrets.token_hex(32)}"
FEATURE_FLAGS = {{"ENABLE_TEMPLATE_PROCESSING": True}}
""")
    env = os.environ | {
        "SUPERSET_CONFIG_PATH": str(config),
        "SUPERSET_HOME": str(tmp_path),
        "PYTHONDONTWRITEBYTECODE": "",  # else each command compiles all of Superset anew
    }
    person = "--username admin --firstname A --lastname B --email admin@example.com --password"
    for command in ("db upgrade", f"fab create-admin {person} {password}", "init"):
        run(programs / "superset", *command.split(), env=env)
    run(programs / "superset", "import-dashboards", "-u", "admin", "-p", bundle, env=env)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        serve = [programs / "gunicorn", "-b", f"fd://{listener.fileno()}", "--threads=6", "--timeout=300"]
        with subprocess.Popen(
            [*serve, "superset.app:create_app()"], env=env, pass_fds=[listener.fileno()]
        ) as server:
            try:
                yield f"http://127.0.0.1:{listener.getsockname()[1]}", password
            finally:
                server.terminate()


@pytest.mark.release
def test_any_question_gets_an_answer_or_a_reason(demo, programs, superset, tmp_path):
    pictures = os.environ.get("FUNDQA_PICTURES", str(tmp_path))
    output = run(programs / "python", CLIENTS / "browse.py", *superset, pictures, *QUESTIONS)
    for (question, status), line in zip(QUESTIONS.items(), output.splitlines(), strict=True):
        shown, answer = json.loads(line), ask_in(demo, question, None)
        assert (shown["statuses"], shown["errors"], answer.status) == ([200] * 3, [], status), question
        assert " ".join((answer.reason or answer.answer).split()) in " ".join(shown["answer"].split()), (
            question
        )
        if answer.value is not None:
            assert f"{answer.value:,.2f}" in shown["table"] and shown["drawn"], question
        elif answer.intent in ("top_n", "trend"):
            assert shown["drawn"], question
