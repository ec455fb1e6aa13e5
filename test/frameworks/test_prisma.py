"""docs/guides/prisma.md, through Prisma's own commands."""

import pytest

from harness.client_databases import for_edition
from harness.node_project import compile_files, link_packages, run
from harness.pages import blocks, matches, page

pytestmark = [pytest.mark.any_version, pytest.mark.frameworks, pytest.mark.both_editions]

PAGE = page("prisma.md")
PACKAGES = [f"{name}@7.10.1" for name in ("prisma", "@prisma/client", "@prisma/adapter-pg")]
CONFIG = "export default { datasource: { url: process.env.DATABASE_URL } };"


def test_it_migrates_finds_no_drift_and_goes_on_after_a_reset(make_cluster, edition, tmp_path):
    if run(tmp_path, "node", "--version").startswith("v18."):
        pytest.skip("Prisma 7 needs Node.js 20")
    database = make_cluster(tcp=True).create_database("shop", extension=False)
    environment = database.cluster.client_environment("shop") | {
        "DATABASE_URL": f"postgresql://postgres@127.0.0.1:{database.cluster.port}/shop",
        "CHECKPOINT_DISABLE": "1"}  # or it reports its use
    (set_up,), (schema,), (program,) = (blocks(PAGE, kind) for kind in ("sql", "prisma", "ts"))
    link_packages(tmp_path, {}, *PACKAGES, "pg@8.23.1")
    (tmp_path / "migrations/0_idgen").mkdir(parents=True)
    for name, text in {"package.json": '{"type": "module"}', "prisma.config.js": CONFIG,
                       "migrations/0_idgen/migration.sql": for_edition(edition, set_up.code),
                       "schema.prisma": schema.code}.items():
        (tmp_path / name).write_text(text)

    def node(*arguments):
        return run(tmp_path, "node", *arguments, environment=environment)

    def prisma(*arguments):
        return node("node_modules/prisma/build/index.js", *arguments)

    prisma("migrate", "dev", "--name=tables")
    prisma("db", "pull")
    assert "Unsupported" not in (tmp_path / "schema.prisma").read_text()
    assert "Already in sync" in prisma("migrate", "dev", "--name=drift")

    (tmp_path / "tsconfig.json").write_text('{"compilerOptions": {"module": "nodenext"}}')
    prisma("generate")
    compile_files(tmp_path, {"main.mts": program.code}, "nodenext")
    printed = node("main.mjs")
    assert matches(program.shown, printed), printed

    prisma("migrate", "reset", "--force")
    assert "000001000000cus" not in node("main.mjs")
    assert database.value('SELECT count(*) FROM "Customer"') == 1
