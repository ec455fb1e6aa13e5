"""The manual is true: its SQL runs and prints what it shows, and its links lead somewhere.

A page starts in a database of its own, which has the extension unless the page creates it. A
```text block right after a ```sql block is what psql prints for it. A block's first line may be:

    -- on NAME      to run it in database NAME of a second server, reached as NAME.example.com
    -- needs NAME   to run it only where the extension NAME is available
"""

import re
import subprocess

import pytest

from harness.pages import PAGES, ROOT, Block, blocks, matches, prose

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
HOST = re.compile(r"(\w+)\.example\.com")


def directive(word, block):
    found = re.match(rf"\s*-- {word} (\w+)", block.code)
    return found and found[1]


def server_of(block):
    return directive("on", block) or "main"


def check_block(block, database):
    psql = subprocess.run(
        [database.cluster.bindir / "psql", "-Xq", "-v", "ON_ERROR_STOP=1", database.conninfo],
        input=block.code, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=120)
    report = f"{block.code}\nprinted:\n{psql.stdout}"
    assert (psql.returncode != 0) == ("ERROR:" in (block.shown or "")), report
    assert block.shown is None or matches(block.shown, psql.stdout), report


@pytest.fixture
def run_page(make_database, make_cluster):
    def run(markdown):
        examples = blocks(markdown, "sql")
        names = {*map(server_of, examples), *HOST.findall("".join(b.code for b in examples))}
        databases = {}
        for name in names:
            extension = not any(re.search(r"CREATE EXTENSION (IF NOT EXISTS )?idgen", block.code)
                                for block in examples if server_of(block) == name)
            # Roles and subscriptions would outlive the database.
            shared = names == {"main"} and "CREATE ROLE" not in markdown
            make = make_database if shared else make_cluster(
                {"wal_level": "logical"}).create_database
            databases[name] = make(name, extension=extension)

        for block in examples:
            database = databases[server_of(block)]
            needed = directive("needs", block)
            if needed and not database.rows(
                    "SELECT FROM pg_available_extensions WHERE name = %s", (needed,)):
                continue
            code = HOST.sub(lambda host: str(databases[host[1]].cluster.folder), block.code)
            check_block(Block(code, block.shown), database)

    return run


@every_page
def test_sql_runs_and_prints_what_is_shown(page, run_page):
    run_page(page.read_text())


@pytest.mark.parametrize("code, shown", [
    ("SELECT 1 / 0;", None),
    ("SELECT 1 AS n;", "n\n2"),
    ("SELECT 1 AS n UNION ALL SELECT 2;", "n\n1"),
    ("SELECT 'ERROR:';", "...\nERROR:"),
])
def test_a_wrong_example_is_caught(code, shown, run_page):
    with pytest.raises(AssertionError, match="printed:"):
        run_page(f"```sql\n{code}\n```\n" + (f"\n```text\n{shown}\n```\n" if shown else ""))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each relative link, as a file and an anchor."""
    targets = re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose(page.read_text()))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in targets]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md"],
                         ids=lambda page: page.name)
def test_links_resolve(page):
    assert [(file, anchor) for file, anchor in links(page)
            if not file.exists() or anchor and anchor not in anchors(file)] == []


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) - {file for file, _ in links(ROOT / "README.md")} == set()


FUNCTIONS = """
    FROM pg_proc p
    JOIN pg_depend d ON (d.classid, d.objid, d.deptype) = ('pg_proc'::regclass, p.oid, 'e')
    JOIN pg_extension e ON e.oid = d.refobjid AND e.extname = 'idgen'"""


def test_every_function_for_users_has_a_comment(connection):
    comments = dict(connection.rows(f"""
        SELECT p.oid::regprocedure::text, obj_description(p.oid, 'pg_proc') {FUNCTIONS}
        WHERE p.pronamespace = e.extnamespace"""))
    assert "idgen_next(text)" in comments
    assert [function for function, comment in comments.items() if not comment] == []


def test_every_function_for_users_is_in_the_manual(connection):
    # What a type, an operator, a cast or another function is built on is not called by name.
    names = set(connection.column(f"""
        SELECT p.proname {FUNCTIONS}
        WHERE p.pronamespace = e.extnamespace AND NOT EXISTS (
            SELECT FROM pg_depend user_of
            WHERE (user_of.refclassid, user_of.refobjid) = (d.classid, p.oid)
              AND user_of.classid <> 'pg_rewrite'::regclass)"""))
    words = set(re.findall(r"\w+", " ".join(
        page.read_text() for page in PAGES if page.name != "functions.md")))
    assert "idgen_next" in names
    assert names - words == set()
