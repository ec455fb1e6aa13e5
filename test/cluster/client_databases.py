"""The databases of the clients' tests. Each gets idgen from Database.install_idgen."""

from harness import Cluster
from pages import ROOT

PLAIN_SQL_IDGEN = (ROOT / "test/client/plain_sql_idgen.sql").read_text()


def add_templates(cluster: Cluster) -> Cluster:
    """For the tests in C++ and JavaScript, which copy these and install nothing themselves."""
    cluster.create_database("with_idgen")
    cluster.create_database("with_idgen_off_path", extension=False).install_idgen("Our ids; x")
    return cluster
