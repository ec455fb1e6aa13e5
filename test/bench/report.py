"""The findings as Markdown."""

from bench.results import Record


def markdown_table(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    ruled = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in ruled)


def markdown_targets(targets: list[list[str]]) -> str:
    return "## Targets\n\n" + markdown_table([["What", "Target", "Measured", "Result"], *targets])


def markdown(version: str, records: dict[str, Record]) -> str:
    """The keys are the sections' titles."""
    parts = [f"## PostgreSQL {version}",
             *dict.fromkeys(record["conditions"] for record in records.values())]
    for title, record in records.items():
        parts.append(f"### {title}")
        for table in record["tables"]:
            parts += [table["caption"], markdown_table(table["rows"])]
    return "\n\n".join(parts) + "\n"
