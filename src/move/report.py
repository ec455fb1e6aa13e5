"""What the user is told. All of it goes to standard error."""

import sys
from collections.abc import Iterable


class Failure(Exception):
    """Ends the move. The message holds no password and no key."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _bullets(lines: Iterable[str]) -> str:
    return "".join(f"\n  - {line}" for line in dict.fromkeys(lines))


class Findings:
    """Gathered, so that one run names them all."""

    def __init__(self) -> None:
        self.obstacles: list[str] = []
        self.warnings: list[str] = []

    def add(self, other: "Findings") -> None:
        self.obstacles += other.obstacles
        self.warnings += other.warnings

    def announce(self) -> None:
        for warning in dict.fromkeys(self.warnings):
            say(f"warning: {warning}")
        if self.obstacles:
            raise Failure(f"the database cannot move as it is:{_bullets(self.obstacles)}")
