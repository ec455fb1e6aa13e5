"""The changelog's step for copies of keys that were kept as text."""

import re

import pytest

from harness.pages import ROOT

pytestmark = [pytest.mark.any_version, pytest.mark.both_editions]


def test_it_respells_ids_and_leaves_other_keys_alone(database):
    (step,) = re.findall("`(UPDATE django_admin_log .*?)`", (ROOT / "CHANGELOG.md").read_text())
    others = ["42", "room #1", "ABCDEFGHIJKLMNO", "000001000000cus", None]
    database.execute("CREATE TABLE django_admin_log (id serial, object_id text)")
    database.execute("INSERT INTO django_admin_log (object_id) SELECT unnest(%s::text[])",
                     (["#####1#####2##p", *others],))
    database.execute(step)
    assert database.rows("SELECT object_id FROM django_admin_log ORDER BY id") == [
        (key,) for key in ["00000100000200p", *others]]
