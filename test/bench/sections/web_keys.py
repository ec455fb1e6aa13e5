"""TypeIDs, ULIDs and NanoIDs, beside the text key that a server has anyway."""

from functools import partial

from bench import contenders as c
from bench.results import Findings, ratio
from bench.rig import Rig
from bench.sections import leaves
from bench.sections.editions import portable_rig

TEXT = 'text COLLATE "C"'
TYPEID = c.Contender("`idgen_typeid`", "idgen_typeid('user')", TEXT)
OURS = [TYPEID, c.Contender("`idgen_ulid`", "idgen_ulid()"),
        c.Contender("`idgen_nanoid`", "idgen_nanoid()")]
PEER = c.Contender("`gen_random_uuid()::text`", "gen_random_uuid()::text", TEXT)


def measure(rig: Rig, findings: Findings) -> None:
    rigs = {"native": rig, "portable": portable_rig(rig)}
    seconds = rig.compare("bulk SELECT", {
        f"{edition} {one.label}": rig.timeboxed(
            partial(each.seconds_per_call, one.expression), 40, 1000)
        for edition, each in rigs.items() for one in [*OURS, PEER]}, rounds=45, warm_ups=3)
    rigs["portable"].connection.close()
    leads = {one.label: ratio(seconds, f"native {PEER.label}", f"native {one.label}")
             for one in [*OURS, PEER]}
    findings.table(
        "Each call in a bulk `SELECT`.",
        ["Generator", "Native, ns", "Times as fast as the last", "Portable, ns"],
        [[label, str(seconds[f"native {label}"].times(1e9)), str(lead),
          str(seconds[f"portable {label}"].times(1e9))] for label, lead in leads.items()])
    for one in OURS:
        findings.target(f"{one.label}: speed over {PEER.label}", leads[one.label], "≥", 10)

    _, filled = leaves.fill(rig, [TYPEID, PEER])
    findings.table("Text keys, measured as for index size.", ["Key", "Leaf pages filled, %"],
                   [[label, str(percent)] for label, percent in filled.items()])
    findings.target(f"Leaf pages of a TypeID key after {leaves.WRITERS} writers: % filled",
                    filled[TYPEID.label], "≥", 88)
