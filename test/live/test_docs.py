"""Runs the sql blocks of each page in order. A line `-- => text` asserts that the block prints that text."""

import re

import pytest

from support import ROOT, psql, scalar

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```sql\n(.*?)^```", re.MULTILINE | re.DOTALL)
END = "-- end of block --"


def squeezed(text: str) -> str:
    return " ".join(text.split())


@pytest.fixture
def roles_dropped(admin):
    """Roles belong to the whole server, so those that a page creates would outlive its database."""
    query = "SELECT array_agg(oid::regrole::text) FROM pg_roles"
    before = set(scalar(admin, query))
    yield
    for name in set(scalar(admin, query)) - before:
        admin.execute(f"DROP ROLE {name}")


@pytest.mark.parametrize("page", [page for page in PAGES if page.exists()], ids=lambda page: page.name)
def test_examples(roles_dropped, demo, sample_files, page):
    blocks = BLOCK.findall(page.read_text())
    outputs = psql(demo, "".join(f"{block}\n\\echo '{END}'\n" for block in blocks), sample_files).split(END)
    for block, output in zip(blocks, outputs[:-1], strict=True):
        for expected in re.findall(r"^-- => (.*)", block, re.MULTILINE):
            assert squeezed(expected) in squeezed(output), block


def extension_functions(db, condition: str) -> list[str]:
    query = f"""
        SELECT proname::text FROM pg_proc p
        JOIN pg_depend ON classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e'
        JOIN pg_extension e ON e.oid = refobjid AND extname = 'fundqa'
        WHERE {condition}"""
    return [name for (name,) in db.execute(query)]


def test_every_function_has_a_comment(db):
    assert "ask" in extension_functions(db, "true")
    assert extension_functions(db, "obj_description(p.oid, 'pg_proc') IS NULL") == []


def test_every_public_function_is_in_the_reference(db):
    reference = (ROOT / "docs/sql.md").read_text()
    public = extension_functions(db, "obj_description(p.oid, 'pg_proc') !~ '^Internal'")
    assert [name for name in public if f"`{name}(" not in reference] == []


def test_security_definer_functions_pin_their_search_path(db):
    assert extension_functions(db, "prosecdef AND coalesce(proconfig::text, '') !~ 'search_path'") == []


def test_every_setting_is_in_the_reference(db):
    db.execute("LOAD 'fundqa'")
    names = scalar(db, "SELECT array_agg(name) FROM pg_settings WHERE name LIKE 'fundqa.%'")
    reference = (ROOT / "docs/sql.md").read_text()
    assert [name for name in names if f"`{name}`" not in reference] == []
