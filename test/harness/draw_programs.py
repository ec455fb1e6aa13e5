"""The command lines of the clients' draw programs, for servers that listen on TCP."""

import json
import sys
from pathlib import Path
from typing import Protocol

from harness.drawers import built
from harness.java_tools import DRIVER, JAVA, jdbc_url, tool
from harness.pages import ROOT
from harness.python_tools import PACKAGE

LANGUAGES = ["C++", "Python", "Node", "Java"]


class Server(Protocol):
    port: int


def conninfo_for(database: str, *servers: Server) -> str:
    hosts = ",".join(f"127.0.0.1:{server.port}" for server in servers)
    return (f"postgresql://postgres@{hosts}/{database}"
            + "?target_session_attrs=read-write" * (len(servers) > 1))


def draw_command(language: str, generator: str, database: str, *servers: Server,
                 timeout_ms: int = 10_000) -> list[str | Path]:
    """It draws without end, and reports each error on its standard error."""
    conninfo, timeout = conninfo_for(database, *servers), str(timeout_ms)
    if language == "C++":
        return [built("idgen_client_draw"), conninfo, generator, "2", str(10**12), timeout]
    if language == "Python":
        return ["env", f"PYTHONPATH={PACKAGE}/src", sys.executable, ROOT / "test/clients/draw.py",
                conninfo, generator, timeout]
    if language == "Node":
        urls = json.dumps([conninfo_for(database, server) for server in servers])
        return ["node", ROOT / "test/clients/draw.mjs", urls, generator, timeout]
    return [*JAVA, "-cp", f"{tool('classes')}:{DRIVER}", "idgen.Draw",
            jdbc_url(database, *(server.port for server in servers)), generator, timeout]
