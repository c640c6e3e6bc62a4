"""Other answers to each exercise than the worked one; test_exercises.py runs them.

In a lesson's answers.py, `ANSWERS` maps an exercise's label to an `Answers`.
"""

from dataclasses import dataclass

import numpy as np


@dataclass
class Answers:
    """An exercise that takes several answers gets each set of them as a `Several`."""

    right: list  # right, but written another way than the worked solution
    wrong: list  # (a plausible wrong answer, a regular expression that its feedback must match)
    sampled: bool = False  # whether the verifier cannot decide the worked solution


class Several(tuple):
    def __new__(cls, *answers):
        return super().__new__(cls, answers)


def grr(values, epsilon, d, rng):
    """Plain numpy, which the verifier reads far faster than the library's bulk sampler."""
    reports = np.array(values, dtype=int)
    lying = np.array(rng.random(len(reports)) * (np.exp(epsilon) + d - 1) < d - 1, dtype=bool)
    reports[lying] += rng.integers(1, d, lying.sum())
    return reports % d
