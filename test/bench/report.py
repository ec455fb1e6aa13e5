"""The findings as Markdown, and their place in the manual."""

import json
from pathlib import Path

from bench.chart import draw
from bench.results import Record

STORED_FIGURES = "performance.json"
CHART = "performance.svg"
PAGE = "performance.md"
BEGIN = "<!-- scripts/bench --write-docs writes from here -->\n"
END = "<!-- to here -->\n"


def markdown_table(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    ruled = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in ruled)


def markdown_targets(targets: list[list[str]]) -> str:
    return "## Targets\n\n" + markdown_table([["What", "Target", "Measured", "Result"], *targets])


def markdown(version: str, records: dict[str, Record]) -> str:
    parts = [f"## PostgreSQL {version}",
             *dict.fromkeys(record["conditions"] for record in records.values())]
    for title, record in records.items():
        parts.append(f"### {title}")
        for table in record["tables"]:
            parts += [table["caption"], markdown_table(table["rows"])]
    return "\n\n".join(parts) + "\n"


def write_docs(docs: Path, version: str, records: dict[str, Record], order: list[str]) -> None:
    """Replaces these sections for this major version, and keeps all other stored figures."""
    store = docs / STORED_FIGURES
    stored: dict[str, dict[str, Record]] = json.loads(store.read_bytes()) if store.exists() else {}
    merged = stored.get(version, {}) | records
    stored[version] = {title: merged[title] for title in order if title in merged}
    store.write_text(json.dumps(stored, indent=1, ensure_ascii=False) + "\n", "utf-8")

    fullest_first = sorted(stored, key=lambda major: (-len(stored[major]), major))
    charted = fullest_first[0]
    panels = [panel for record in stored[charted].values() for panel in record["panels"]]
    (docs / CHART).write_text(draw(f"PostgreSQL {charted}", panels), "utf-8")

    before, rest = (docs / PAGE).read_text("utf-8").split(BEGIN)
    _, after = rest.split(END)
    figures = "\n".join(markdown(major, stored[major]) for major in fullest_first)
    (docs / PAGE).write_text(f"{before}{BEGIN}\n{figures}\n{END}{after}", "utf-8")
