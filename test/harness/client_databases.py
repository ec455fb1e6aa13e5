"""The databases of the clients' tests, with the edition of their cluster."""

import re

from harness import Cluster
from harness.editions import Edition, portable_sql


def add_templates(cluster: Cluster) -> Cluster:
    """For the tests in C++ and JavaScript, which copy these and install nothing themselves."""
    cluster.create_database("with_idgen")
    cluster.create_database("with_idgen_off_path", extension=False).install_idgen("Our ids; x")
    cluster.create_database("with_portable_idgen", extension=False).install_idgen(
        edition="portable")
    return cluster


def for_edition(edition: Edition, example: str) -> str:
    """SQL of the manual. The portable edition's file takes the place of CREATE EXTENSION."""
    if edition == "native":
        return example
    return re.sub(
        r"CREATE EXTENSION (?:IF NOT EXISTS )?idgen(?: SCHEMA (\w+))?;",
        lambda found: portable_sql("--schema", found[1]) if found[1] else portable_sql(), example)
