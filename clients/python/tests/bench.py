"""Reads lines such as "idgen 1000", makes that many ids, and prints the seconds that each took."""

import sys
import timeit
import uuid

import idgen

LOOPS = {"idgen": "ids.next('cls')", "segments": "tickets.next()", "uuid": "str(uuid.uuid4())"}

with idgen.HighLowAllocator("") as ids, idgen.SegmentAllocator("", "ticket", 100_000) as tickets:
    names = {"ids": ids, "tickets": tickets, "uuid": uuid}
    for loop, count in map(str.split, sys.stdin):
        print(timeit.timeit(LOOPS[loop], number=int(count), globals=names) / int(count), flush=True)
