"""Where connections come from: the application's pool, its function, or a connection string."""

import os
import re
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, Protocol, runtime_checkable

import psycopg
from psycopg.conninfo import conninfo_to_dict

from ._errors import CANNOT_CONNECT, INVALID_PARAMETER, WRONG_STATE, Error, InvalidInput
from ._timeouts import LONGEST_SHARE, Patience


@runtime_checkable
class Pool(Protocol):
    getconn: Callable[..., Any]
    putconn: Callable[..., Any]


Source = str | Pool | Callable[[], Any]

# These notice a dead host in seconds.
_DEFAULTS = {"fallback_application_name": "idgen_client", "keepalives_idle": 5,
             "keepalives_interval": 1, "tcp_user_timeout": 4000, "client_encoding": "UTF8"}

# psycopg has no code for a failed login. One in another language counts as an outage.
_REFUSALS = {
    "28P01": "password authentication failed for user|no password supplied",
    "28000": 'FATAL:  role "|authentication failed for user|pg_hba.conf',
    "3D000": 'FATAL:  database ".*" does not exist',
    "42501": "FATAL:  permission denied for database",
    INVALID_PARAMETER: r'invalid [\w" ]+ value|bad: (invalid|")|could not match|service.* found'
                       "|must be an integer",
}


class Lender:
    def __init__(self, source: Source, timeout: float) -> None:
        self.is_pool = isinstance(source, Pool)
        self.give_back = getattr(source, "putconn", lambda lent: lent.close())
        self.ways = (_ways_to(source, timeout) if isinstance(source, str)
                     else [getattr(source, "getconn", source)])
        self._pid = os.getpid()
        if not callable(self.ways[0]):
            raise TypeError(f"a {type(source).__name__} is no connection string, pool or function")

    def borrow(self, way: Any, patience: Patience) -> Any:
        """In a thread, since the application's code knows nothing of the deadline."""
        if self.is_pool and os.getpid() != self._pid:
            raise Error(WRONG_STATE, "a pool does not outlive a fork: give a function instead")
        lent: Future[Any] = Future()

        def connect() -> None:
            try:
                lent.set_result(way())
            except Exception as error:
                lent.set_exception(error)

        thread = threading.Thread(target=connect, name="idgen connect", daemon=True)
        thread.start()
        try:
            while thread.is_alive():
                thread.join(patience.next_wait())
        except BaseException:
            lent.add_done_callback(lambda _: lent.exception() or self.give_back(lent.result()))
            raise
        if failure := lent.exception():
            message = str(failure).strip() or repr(failure)
            state = next((s for s, words in _REFUSALS.items() if re.search(words, message)), None)
            kind = InvalidInput if state == INVALID_PARAMETER else Error
            raise kind(state or CANNOT_CONNECT, message) from failure
        return lent.result()


def _ways_to(conninfo: str, timeout: float) -> list[Any]:
    """One that begins with each host, since a pooler takes logins for a server that is gone."""
    try:
        given: dict[str, Any] = {**_DEFAULTS, **conninfo_to_dict(conninfo)}
    except psycopg.ProgrammingError as error:
        raise InvalidInput(INVALID_PARAMETER, f"invalid connection string: {error}") from None
    environment = {} if "service" in given else dict(os.environ)
    lists = {name: values.split(",") for name in ("host", "hostaddr", "port")
             if "," in (values := given.get(name, environment.get(f"PG{name.upper()}", "")))}
    count = max(map(len, lists.values()), default=1)
    # It applies to each address of a name.
    given.setdefault("connect_timeout", int(max(2, min(timeout / count / 3, LONGEST_SHARE))))
    return [partial(psycopg.connect, **given | {
        name: ",".join(values[first:] + values[:first]) for name, values in lists.items()})
        for first in range(count)]
