"""The manual's pages, as code blocks and the results shown under them."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

_BLOCK = re.compile(r"^(?P<indent> *)```(?P<language>\w*)\n(?P<code>.*?)^(?P=indent)```$"
                    r"(?:\s*^(?P=indent)```text\n(?P<shown>.*?)^(?P=indent)```$)?", re.M | re.S)
_TABLE_DECORATION = re.compile(r"[-+]*|\(\d+ rows?\)")


@dataclass(frozen=True)
class Block:
    code: str
    shown: str | None


def page(name: str) -> str:
    """The page of that file name, whichever folder has it."""
    (found,) = (path for path in PAGES if path.name == name)
    return found.read_text()


def blocks(markdown: str, language: str) -> list[Block]:
    return [Block(found["code"], found["shown"]) for found in _BLOCK.finditer(markdown)
            if found["language"] == language]


def prose(markdown: str) -> str:
    return _BLOCK.sub("", markdown)


def section(markdown: str, heading: str) -> str:
    return markdown.split(f"\n## {heading}\n")[1].split("\n## ")[0]


def _content(output: str) -> list[str]:
    lines = (" ".join(line.split()) for line in output.splitlines())
    return [line for line in lines if not _TABLE_DECORATION.fullmatch(line)]


def matches(shown: str, printed: str) -> bool:
    """Spacing aside. `...` stands for any text in a line or, on its own, for any lines."""
    pattern = "".join(
        r"(?:.*\n)*" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
        for line in _content(shown))
    return re.fullmatch(pattern, "".join(f"{line}\n" for line in _content(printed))) is not None
