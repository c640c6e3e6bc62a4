"""What a lesson's homework.py is written with.

Its function `problem` draws the numbers for the placeholders of homework.md, and gives the answers
to parts (a), (b) and so on. Each answer must be far from 0 and take thousands of values.
"""

from math import exp
from random import Random
from typing import Any

Drawn = tuple[dict[str, Any], tuple[float, ...]]


def between(rng: Random, low: float, high: float, decimals: int = 3) -> float:
    """A uniform number, rounded as the problem will show it."""
    return round(rng.uniform(low, high), decimals)


def truthful(epsilon: float, d: int = 2) -> float:
    """The chance that GRR over d values tells the truth."""
    return exp(epsilon) / (exp(epsilon) + d - 1)
