"""The two editions."""

import subprocess
from functools import cache
from pathlib import Path
from typing import Literal

Edition = Literal["native", "portable"]

# The portable edition is installed as on a managed cloud, by an owner who is no superuser.
OWNER = "database_owner"


@cache
def portable_sql(*options: str) -> str:
    script = Path(__file__).parents[2] / "scripts/portable"
    return subprocess.check_output([script, *options], text=True)
