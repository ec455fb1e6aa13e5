"""The parts of the benchmark, in the order in which they run and are shown."""

from collections.abc import Callable
from typing import NamedTuple

from bench.results import Findings
from bench.rig import Rig
from bench.sections import (
    adopting, bulk, classes, clients, copying, counters, earlier, editions, growth, ids, invoices,
    java_client, leaves, new_rows, numbering, parallel, portable, rows, statements, sustained,
    upkeep, web_keys,
)


class Section(NamedTuple):
    title: str
    measure: Callable[[Rig, Findings], None]


SECTIONS = {
    "ids": Section("Cost of each id", ids.measure),
    "statements": Section("One call in each statement", statements.measure),
    "parallel": Section("Several processes at once", parallel.measure),
    "bulk": Section("Bulk inserts", bulk.measure),
    "copy": Section("COPY", copying.measure),
    "rows": Section("Single-row inserts", rows.measure),
    "counters": Section("One number for each request", counters.measure),
    "invoices": Section("Invoice numbers", invoices.measure),
    "numbering": Section("Numbered rows at ten times the size", numbering.measure),
    "leaves": Section("Index size after concurrent writers", leaves.measure),
    "web-keys": Section("Keys for the web", web_keys.measure),
    "new-rows": Section("Reading new rows", new_rows.measure),
    "growth": Section("Index builds and class queries", growth.measure),
    "classes": Section("Lookups among many classes", classes.measure),
    "sustained": Section("Sustained load", sustained.measure),
    "earlier": Section("Beside the last release", earlier.measure),
    "editions": Section("The portable edition", editions.measure),
    "portable": Section("The portable edition beside plain SQL", portable.measure),
    "upkeep": Section("Upkeep at ten times the size", upkeep.measure),
    "portable-upkeep": Section("Portable upkeep at ten times the size", upkeep.measure_portable),
    "adopting": Section("Adoption at ten times the size", adopting.measure),
    "python": Section("The Python client", clients.measure_python),
    "node": Section("The Node client", clients.measure_node),
    "java": Section("The Java client", java_client.measure),
}
