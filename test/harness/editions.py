"""The two editions."""

import re
import subprocess
from functools import cache
from typing import Literal

from .pages import ROOT

Edition = Literal["native", "portable"]

# The portable edition is installed as on a managed cloud, by an owner who is no superuser.
OWNER = "database_owner"


@cache
def portable_sql(*options: str) -> str:
    return subprocess.check_output([ROOT / "scripts/portable", *options], text=True)


def as_id(statement: str, edition: Edition) -> str:
    """A mask has the URL spelling, which the portable edition reads only with idgen_try."""
    if edition == "native":
        return statement
    return re.sub(r"(idgen_mask\(.*?\))::idgen", r"idgen_try(\1)", statement)
