"""The evidence that a mechanism spends so much: two inputs, and a report that tells them apart."""

import reprlib
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, repr=False)
class Witness:
    """The input `x` gives `report` with probability `p`, and `other` with only `q`.

    From `pk.verify`, this is at the budget `epsilon`, and p > e^ε·q + δ. If `densities`,
    then p and q are densities. With a δ, `report` lists a set of reports.
    """

    x: Any
    other: Any
    report: Any
    p: float
    q: float
    epsilon: float | None = None
    densities: bool = False

    @property
    def input(self) -> Any:
        return self.x

    @property
    def probability(self) -> float:
        return self.p

    @property
    def other_probability(self) -> float:
        return self.q

    def __repr__(self) -> str:
        chance = "density" if self.densities else "probability"
        return (
            f"report {brief(self.report)} has {chance} {self.p:.4g} for input "
            f"{brief(self.x)}, and {self.q:.4g} for {brief(self.other)}"
        )


def brief(value: Any) -> str:
    """An input or report on one short line."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, str):
        return value
    short = reprlib.Repr()
    short.maxlist = short.maxtuple = 20
    return " ".join(short.repr(value).split())
