"""Seeded damage to text."""

import random
from collections.abc import Sequence

import pytest

# The usual run, and a longer one with other seeds.
RUNS = [(0, 1), *(pytest.param(seed, 8, marks=pytest.mark.long) for seed in range(1, 5))]
seeded = pytest.mark.parametrize("seed, effort", RUNS)

# What means something to one of the parsers that a name or a value passes.
SYNTAX = [*"'\"\\/{}()[],;:.%$ \n\t-*=|^+?#_019aAéİß漢😀", "''", "%s", "%1$s", "$$", "--", "/*",
          "::text", "\\N", "NULL", "new.", "new.no", " WHEN ", " EXECUTE ", " WHERE ", "{col:1}",
          " DO NOTHING;"]


def odd_text(chance: random.Random, longest: int = 4, pieces: Sequence[str] = SYNTAX) -> str:
    return "".join(chance.choices(pieces, k=chance.randint(1, longest)))


def mutated(chance: random.Random, text: str, noise: Sequence[str] = SYNTAX) -> str:
    """Now and then as it was."""
    for _ in range(chance.choice([0, 1, 1, 1, 2, 3])):
        start = chance.randint(0, len(text))
        end = start + chance.choice([0, 1, 1, 2])
        part = text[start:end]
        instead = chance.choice(["", part * 2, part.swapcase(), *chance.choices(noise, k=2)])
        text = text[:start] + instead + text[end:]
    return text
