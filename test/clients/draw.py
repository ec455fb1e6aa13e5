"""As draw.cpp, with the Python client, in two threads and without end.

Usage: draw.py CONNINFO high-low|leases|segment:SEQ TIMEOUT_MS
"""

import os
import sys
import threading
import traceback
from collections.abc import Callable

import idgen

SEGMENT_SIZE = 100


def drawing(conninfo: str, generator: str, timeout: float) -> Callable[[], object]:
    def lease_and_release() -> str:
        with idgen.HighLowAllocator(conninfo, timeout=timeout) as leased:
            return leased.next("cls")

    if generator == "leases":
        return lease_and_release
    if generator == "high-low":
        ids = idgen.HighLowAllocator(conninfo, timeout=timeout)
        return lambda: ids.next("cls")
    sequence = generator.removeprefix("segment:")
    return idgen.SegmentAllocator(conninfo, sequence, SEGMENT_SIZE, timeout=timeout).next


def draw_and_print(draw: Callable[[], object]) -> None:
    while True:
        try:
            os.write(sys.stdout.fileno(), f"{draw()}\n".encode())
        except Exception as error:
            traceback.print_exc()
            if not (isinstance(error, idgen.Error) and error.is_transient):
                os._exit(1)


if __name__ == "__main__":
    shared = drawing(sys.argv[1], sys.argv[2], int(sys.argv[3]) / 1000)
    threading.Thread(target=draw_and_print, args=[shared]).start()
    draw_and_print(shared)
