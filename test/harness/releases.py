"""Servers and databases that really run an earlier release."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from psycopg.conninfo import make_conninfo

from harness import Cluster, Database, frozen
from harness.changelog import UPDATING
from harness.editions import Edition
from harness.pages import ROOT
from harness.server_copy import PG_CONFIG, ask_pg_config, copied_server


@contextmanager
def released_server(version: str, bindir: Path) -> Iterator[Path]:
    """The bin folder of a copy of the server that has that version, built from its commit."""
    commit = frozen.COMMITS[version]
    if subprocess.run(["git", "-C", ROOT, "cat-file", "-e", commit]).returncode != 0:
        pytest.skip("needs the project's git history")
    if not (shutil.which(PG_CONFIG)
            and str(bindir).endswith(system := str(ask_pg_config(PG_CONFIG, "--bindir")))):
        pytest.skip("this is built once, for the system's server")
    installed = subprocess.check_output([ROOT / "scripts/stage-commit", commit], text=True,
                                        env={**os.environ, "PG_CONFIG": PG_CONFIG})
    with copied_server(bindir, with_idgen=False) as copy:
        shutil.copytree(installed.strip(), str(copy).removesuffix(system), dirs_exist_ok=True)
        yield copy


@contextmanager
def cluster_of_1_1(bindir: Path, edition: Edition) -> Iterator[Cluster]:
    server = released_server("1.1", bindir) if edition == "native" else nullcontext(bindir)
    with server as old_bindir, Cluster(old_bindir, edition=edition) as cluster:
        cluster.start()
        cluster.admin.execute("CREATE ROLE installer LOGIN CREATEDB")
        yield cluster


def restart_with_new_files(cluster: Cluster, bindir: Path) -> None:
    cluster.bindir = bindir
    cluster.restart()


@dataclass(frozen=True)
class Site(Database):
    """A database on such a cluster, as one role sees it. Its owner is no superuser."""

    role: str = "installer"
    schema: str = "public"

    @classmethod
    def empty(cls, cluster: Cluster) -> "Site":
        name = cluster.create_database(extension=False).name
        cluster.admin.execute(f"ALTER DATABASE {name} OWNER TO installer")
        return cls(cluster, name)

    @classmethod
    def with_1_1(cls, cluster: Cluster) -> "Site":
        site = cls.empty(cluster)
        site.execute("CREATE EXTENSION idgen" if site.is_native else
                     "CREATE EXTENSION pgcrypto;" + frozen.portable_script("1.1").read_text())
        return site

    @property
    def is_native(self) -> bool:
        return self.cluster.edition == "native"

    @property
    def conninfo(self) -> str:
        return make_conninfo(super().conninfo, user=self.role,
                             options=f"-c search_path={self.schema},public")

    def as_role(self, role: str) -> "Site":
        return replace(self, role=role)

    def update(self) -> None:
        """As the changelog says."""
        if self.is_native:
            self.execute(UPDATING.code("ALTER EXTENSION"))
            return
        subprocess.run(["bash", "-o", "pipefail", "-c", UPDATING.code("scripts/portable")],
                       env={**self.cluster.client_environment(), "DATABASE_URL": self.conninfo},
                       cwd=ROOT, check=True)
