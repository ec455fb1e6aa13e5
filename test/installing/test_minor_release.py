"""A minor release that is too old is refused, and the packages say the same."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from psycopg import errors

from harness.pages import ROOT, page
from harness.server_copy import OLDEST, ask_pg_config

pytestmark = pytest.mark.any_version


def test_the_library_the_manual_and_the_archive_name_the_same_releases():
    header = (ROOT / "src/pg/minor_release.hpp").read_text()
    assert dict(divmod(int(number), 10000) for number in re.findall(r"\d{6}", header)) == OLDEST
    manual = page("install.md")
    assert all(f"{major}.{minor}" in manual for major, minor in OLDEST.items())

    required = json.loads((ROOT / "META.json").read_text())["prereqs"]["runtime"]["requires"]
    assert required["PostgreSQL"].split(", ") == [f">= 14.{OLDEST[14]}.0"] + [
        f"!= {major}.{minor}.0" for major in (15, 16, 17) for minor in range(OLDEST[major])]


@pytest.mark.skipif("IDGEN_TOO_OLD_BINDIR" not in os.environ, reason="scripts/matrix runs this")
def test_a_library_built_for_a_later_minor_release_refuses_to_load(make_cluster):
    cluster = make_cluster(bindir=os.environ["IDGEN_TOO_OLD_BINDIR"])
    built_for = Path(os.environ["IDGEN_OLD_BINDIR"])
    library = shutil.copy(ask_pg_config(built_for / "pg_config", "--pkglibdir") / "idgen.so",
                          cluster.folder)
    refusal = r"idgen needs PostgreSQL 15\.13 or later, and this is 15\.11"
    with cluster.admin.connect() as connection:
        for _ in range(2):
            with pytest.raises(errors.FeatureNotSupported, match=refusal):
                connection.execute(f"CREATE FUNCTION idgen_uuid4() RETURNS uuid AS '{library}'"
                                   " LANGUAGE c")
    cluster.configure(shared_preload_libraries=library)
    with pytest.raises(RuntimeError, match=refusal):
        cluster.restart()
