"""The command line."""

import argparse
import re
import signal
from typing import NoReturn

from .address import read_address
from .installation import NATIVE, PORTABLE
from .mover import STOP_SIGNALS, CommitInDoubt, move
from .report import Failure, say
from .session import Session


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # These two would quote what may be a connection string.
        message = re.sub(r"^unrecognized arguments.*", "unknown option or too many arguments: "
                         "put each connection string in quotes", message, flags=re.S)
        super().error(re.sub(r"invalid choice.*", "choose native or portable", message, flags=re.S))


def _read_arguments() -> argparse.Namespace:
    parser = _Parser(
        prog="idgen-move", allow_abbrev=False,
        description="Copies a database that uses idgen into an empty one, with either edition. "
                    "Stop all writers first. The source is only read, and a failure leaves the "
                    "target empty.",
        epilog="Each database is a URI, a list of keyword=value or a name, as for psql. A password "
               "can also be in PGPASSWORD, ~/.pgpass or a service file.")
    parser.add_argument("source", metavar="SOURCE", help="the database to copy")
    parser.add_argument("target", metavar="TARGET", help="an empty database of yours")
    parser.add_argument("--edition", choices=(NATIVE, PORTABLE),
                        help="the target's edition (default: the other one than the source's)")
    return parser.parse_args()


def _stop(number: int, _: object) -> NoReturn:
    raise Failure(f"stopped by {signal.Signals(number).name}")


def main(portable_sql: str) -> int:
    arguments = _read_arguments()
    for number in STOP_SIGNALS:
        # nohup has its way.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    try:
        addresses = (read_address("source", arguments.source),
                     read_address("target", arguments.target))
        with Session(addresses[0]) as source, Session(addresses[1]) as target:
            move(source, target, arguments.edition, portable_sql)
    except CommitInDoubt as failure:
        say(f"idgen-move: {failure}\nThe commit got no answer: the target is empty or complete.")
        return 1
    except (Failure, OSError) as failure:
        say(f"idgen-move: {failure}\nNothing was changed.")
        return 1
    return 0
