"""Each package of the last commit installs outside the checkout, works, and leaves nothing."""

import json
import os
import re
import shutil
import subprocess

import pytest

from harness import frozen
from harness.drawers import built
from harness.pages import ROOT
from harness.server_copy import OLDEST, PG_CONFIG, ask_pg_config

pytestmark = [
    pytest.mark.any_version,
    pytest.mark.skipif(not (ROOT / ".git").exists(), reason="packages are made from git"),
]

MAIN_JOB = """
    CREATE EXTENSION idgen;
    CREATE TABLE item (id idgen PRIMARY KEY DEFAULT idgen_next('cls'), name text);
    CREATE INDEX ON item (right(id,3));
    INSERT INTO item (name) VALUES ('lamp');
    INSERT INTO item SELECT idgen_next('x'), 'other' FROM generate_series(1, 10000);
    ANALYZE item"""


def run(*command, cwd=None, **variables):
    environment = {**os.environ, "PG_CONFIG": PG_CONFIG, "MAKEFLAGS": "", **variables}
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout.strip()


def files_under(folder):
    return {path for path in folder.rglob("*") if not path.is_dir()}


@pytest.fixture
def archive(tmp_path):
    """The folder that the source archive unpacks to."""
    shutil.unpack_archive(run(ROOT / "scripts/dist", tmp_path), tmp_path)
    (folder,) = tmp_path.glob("idgen-*/")
    return folder


@pytest.fixture
def clone(tmp_path):
    run("git", "clone", ROOT.as_uri(), tmp_path / "clone")
    return tmp_path / "clone"


@pytest.fixture
def check_life_cycle(destdir, make_cluster):
    def check(install, uninstall, *, is_from_source=True):
        cluster = make_cluster(bindir=f"{destdir}{ask_pg_config(PG_CONFIG, '--bindir')}")
        database = cluster.create_database(extension=False)
        before = files_under(destdir)
        assert not database.rows("SELECT FROM pg_available_extensions WHERE name = 'idgen'")

        extensions = frozen.extension_folder(cluster)
        if is_from_source:
            shutil.copy(frozen.install_script("1.0"), extensions)
        install()
        assert {file.name for file in extensions.glob("idgen--*")} == {
            f"idgen--{frozen.CURRENT}.sql",
            *(f"idgen--{old}--{frozen.CURRENT}.sql" for old in frozen.EARLIER_VERSIONS)}
        database.execute(MAIN_JOB)
        query = "SELECT * FROM item WHERE right(id,3) = 'cls'"
        assert database.rows(query) == [("#####1#####0cls", "lamp")]
        assert "item_right_idx" in str(database.rows(f"EXPLAIN {query}"))

        database.execute("DROP TABLE item; DROP EXTENSION idgen")
        assert "idgen" not in cluster.run("pg_dump", database.name).stdout
        uninstall()
        assert files_under(destdir) == before

    return check


# A quick run builds the archive anyway, as the Debian package.
@pytest.mark.parametrize("source", [pytest.param("archive", marks=pytest.mark.long), "clone"])
def test_make_install(source, destdir, check_life_cycle, request):
    make = ["make", "-C", request.getfixturevalue(source), "CXXFLAGS=-O0", f"DESTDIR={destdir}"]
    check_life_cycle(lambda: run(*make, "install"), lambda: run(*make, "uninstall"))


def test_cmake_install(destdir, check_life_cycle):
    install = ["cmake", "--install", built(), "--component", "extension"]

    def uninstall():
        for file in built("install_manifest_extension.txt").read_text().splitlines():
            os.remove(f"{destdir}{file}")

    check_life_cycle(lambda: run(*install, DESTDIR=str(destdir)), uninstall)


def test_debian_package(destdir, check_life_cycle, archive, tmp_path):
    run("pg_buildext", "updatecontrol", cwd=archive)
    run("dpkg-buildpackage", "--build=binary", "--no-sign", cwd=archive,
        DEB_BUILD_OPTIONS="noopt noautodbgsym parallel=1")
    (package,) = tmp_path.glob("*.deb")
    name = run("dpkg-deb", "--field", package, "Package")
    major = int(name.split("-")[1])
    # Debian's tools may ask for a later minor release themselves, and then only that one stays.
    ((sign, minor),) = re.findall(rf"postgresql-{major} \((>[=>]) {major}\.(\d+)\)",
                                  run("dpkg-deb", "--field", package, "Depends"))
    oldest = OLDEST.get(major, 0)
    assert int(minor) == oldest if sign == ">=" else int(minor) >= oldest

    # This dpkg has an empty database of its own, which does not know that the server is there.
    (tmp_path / "dpkg").mkdir()
    dpkg = ["dpkg", f"--instdir={destdir}", f"--admindir={tmp_path}/dpkg", "--log=/dev/null",
            "--force-depends,not-root,bad-path"]
    check_life_cycle(lambda: run(*dpkg, "--install", package), lambda: run(*dpkg, "--purge", name),
                     is_from_source=False)


def test_the_library_needs_no_cxx_runtime(bindir):
    needed = run("readelf", "--dynamic",
                 ask_pg_config(bindir / "pg_config", "--pkglibdir") / "idgen.so")
    assert "libcrypto" in needed and "libstdc++" not in needed and "libgcc_s" not in needed


def test_the_archive_describes_itself(archive):
    meta = json.loads((archive / "META.json").read_text())
    assert meta.keys() >= {
        "name", "version", "abstract", "maintainer", "license", "provides", "meta-spec"}
    assert re.fullmatch(r"\d+\.\d+\.\d+", version := meta["version"])
    assert archive.name == f"{meta['name']}-{version}"

    provided = meta["provides"]["idgen"]
    assert provided["version"] == version
    assert (archive / provided["docfile"]).exists()
    for file, statement in {
        provided["file"]: f"default_version = '{version.rpartition('.')[0]}'",
        "debian/changelog": f"idgen ({version})",
        "LICENSE": meta["maintainer"],
    }.items():
        assert statement in (archive / file).read_text()
