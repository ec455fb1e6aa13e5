"""Connection strings, with the password taken out: anyone can read a child's command line.

No message quotes the string, since any part of a mistyped one may be the password.
"""

import re
from dataclasses import dataclass, field
from typing import Optional
from urllib.parse import unquote

from .report import Failure

_URI = re.compile(r"(postgres(?:ql)?://)(?:([^:@/]*)(?::([^@/]*))?@)?([^/?]*)([^?]*)(?:\?(.*))?",
                  re.S)
_HOST = re.compile(r"(\[[^\]]*\]|[^:@]*)(:\d*)?")
_SETTING = re.compile(r"(\w+)\s*=\s*(?:'((?:[^'\\]|\\.)*)'|(?!')((?:[^\s\\]|\\.)*)(?!\S))\s*",
                      re.S | re.A)
# libpq reads these from no environment variable.
_OTHER_SECRETS = {"sslpassword", "oauth_client_secret", "scram_client_key", "scram_server_key"}


@dataclass(frozen=True)
class Address:
    side: str
    conninfo: str
    password: Optional[str] = field(default=None, repr=False)


def _is_password(side: str, keyword: str) -> bool:
    if keyword in _OTHER_SECRETS:
        raise Failure(f"the {side}'s {keyword} would show in the list of processes: "
                      "put it in a service file")
    return keyword.lower() in ("password", "pwd")


def _decode(text: str) -> str:
    return unquote(text, errors="surrogateescape")


def _read_uri(side: str, parts: "re.Match[str]") -> Address:
    scheme, user, password, hosts, path, query = parts.groups()
    settings = [setting.partition("=") for setting in (query or "").split("&") if setting]
    if ("@" in path or not all(_HOST.fullmatch(host) for host in hosts.split(","))
            or not all(equals for _, equals, _ in settings)):
        raise Failure(f"the {side}'s URI is not valid: in a name or a password, "
                      "write @ as %40, / as %2F and & as %26")
    kept = []
    for keyword, _, value in settings:
        if _is_password(side, _decode(keyword)):
            password = value
        else:
            kept.append(f"{keyword}={value}")
    uri = scheme + (f"{user}@" if user else "") + hosts + path
    return Address(side, f"{uri}?{'&'.join(kept)}" if kept else uri,
                   _decode(password) if password else None)


def _read_settings(side: str, text: str) -> Address:
    password, kept, place = None, [], 0
    while place < len(text):
        setting = _SETTING.match(text, place)
        if not setting or re.search(r"://|;\s*(password|pwd)\s*=", setting[0], re.I) and (
                setting[1] != "password"):
            raise Failure(f"the {side}'s connection string is not valid: write keyword=value, "
                          "with spaces between, and quote a value that has spaces with '")
        if _is_password(side, setting[1]):
            password = re.sub(r"\\(.)", r"\1", setting[2] or setting[3] or "", flags=re.S)
        else:
            kept.append(setting[0])
        place = setting.end()
    return Address(side, " ".join(kept), password or None)


def read_address(side: str, text: str) -> Address:
    text = text.strip()
    uri = _URI.fullmatch(text)
    if uri:
        return _read_uri(side, uri)
    if not text:
        raise Failure(f"the {side}'s connection string is empty")
    if "://" in text.partition("=")[0]:
        raise Failure(f"the {side}'s URI must begin with postgresql://")
    return _read_settings(side, text) if "=" in text else Address(side, text)
