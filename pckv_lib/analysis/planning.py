"""Planning a deployment: how many users, which mechanism, and how many bits each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import ceil, log2

import numpy as np
from scipy.stats import binom, norm

from pckv_lib import _checks as check
from pckv_lib import _display as display
from pckv_lib._types import Floats, Ints
from pckv_lib.mechanisms.hashing.collision import Collision
from pckv_lib.mechanisms.hashing.family import SEED_BITS
from pckv_lib.mechanisms.inference.tails import at_least
from pckv_lib.mechanisms.pckv import PCKV
from pckv_lib.mechanisms.pckv_grr import PCKVGRR
from pckv_lib.mechanisms.pckv_ue import PCKVUE


@dataclass(frozen=True)
class Option:
    """A mechanism, the users it needs, and the bits in a report of fixed length."""

    mechanism: PCKV | Collision
    users: int
    bits: int

    @property
    def name(self) -> str:
        """The mechanism's name, as the course writes it."""
        return type(self.mechanism).__name__.replace("PCKV", "PCKV-")


@dataclass(frozen=True, repr=False)
class Plan(Option):
    """The option that needs the fewest users. `options` has all that were weighed."""

    options: tuple[Option, ...]
    of: str
    error: float
    confidence: float

    def __repr__(self) -> str:
        scale = (
            f"on the scale from -1 to 1 ({50 * self.error:.3g}% of the values' range)"
            if self.of == "mean"
            else f"({100 * self.error:.3g}% of the users)"
        )
        return (
            f"Plan: {self.users:,} users, each sending {self.bits:,} bits by {self.name}, for a "
            f"{self.of} within {self.error:g} {scale} in {100 * self.confidence:.12g}% of runs"
        )

    def _repr_html_(self) -> str:
        columns = {
            "mechanism": [option.name for option in self.options],
            "users": [f"{option.users:,}" for option in self.options],
            "bits each": [f"{option.bits:,}" for option in self.options],
        }
        return display.table(repr(self), columns)


def plan(
    error: float,
    epsilon: float,
    d: int,
    padding: int | None = None,
    *,
    of: str = "frequency",
    frequency: float | None = None,
    confidence: float = 0.95,
    max_bits: int | None = None,
    collision: bool = True,
) -> Plan:
    """What it takes to get one key's estimate within `error` of the truth, with this confidence.

    `of` is "frequency", or "mean" with `error` on the scale from -1 to 1. `frequency` is the key's.
    A plan for a frequency covers the worst case if it is left out; a plan for a mean needs it, and
    covers the worst mean. Mechanisms whose reports exceed `max_bits` are not chosen. PCKV-UE,
    PCKV-GRR and Collision are weighed. `collision=False` keeps to the two that have `intervals`.

    >>> found = pk.plan(0.01, epsilon=1, d=1000, padding=8)
    >>> found.name, found.bits
    ('Collision', 38)

    The plan starts from the variance and the normal curve, and adds users until the counts' tails
    agree. It assumes that no set is longer than `padding`, or than 1 if none is given: longer sets
    add a bias that no number of users removes.
    """
    largest = 2 if check.choice("of", of, ("frequency", "mean")) == "mean" else 1
    if not 1e-9 <= check.number("error", error) < largest:
        raise ValueError(f"error of a {of} must be from 1e-09 to below {largest}, got {error}")
    if frequency is not None and not 0 <= check.number("frequency", frequency) <= 1:
        raise ValueError(f"frequency must be between 0 and 1, got {frequency}")
    if of == "mean" and (frequency is None or frequency < 1e-12):
        raise ValueError(
            "frequency must be given, and at least 1e-12, to plan for a mean: "
            f"the rarer the key, the more users it takes; got {frequency}"
        )
    risk, error = 1 - check.probability("confidence", confidence), float(error)

    def option(m: PCKV | Collision, bits: float) -> Option:
        # Variances are linear in the frequency and in the squared mean, so the worst is at an end.
        held = np.linspace(0, 1, 9) if frequency is None else np.array([float(frequency)])
        if of == "frequency":
            variance, misses, least = m.frequency_variance(1, held), _frequency_misses, 1 / error
        else:
            variance, misses, least = m.mean_variance(1, held, [0, 1]), _mean_misses, 1 / held[0]
        # With fewer than `least` users, one of them is more than the error, or none holds the key.
        start = ceil(max(variance.max() * (norm.isf(risk / 2) / error) ** 2, least))
        return Option(m, _enough(start, partial(misses, m, held, error), risk), ceil(bits))

    ue, grr = PCKVUE(epsilon, d, padding), PCKVGRR(epsilon, d, padding)
    keys = ue.d + ue.padding
    options: tuple[Option, ...] = (option(ue, keys * log2(3)), option(grr, log2(2 * keys)))
    if collision:
        hashing = Collision(epsilon, d, padding)
        options += (option(hashing, SEED_BITS + log2(hashing.t)),)
    allowed = np.inf if max_bits is None else check.whole("max_bits", max_bits)
    fitting = [each for each in options if each.bits <= allowed]
    if not fitting:
        raise ValueError(
            f"max_bits must be at least {min(each.bits for each in options)} for d = {ue.d:,} "
            f"and padding = {ue.padding:,}, got {max_bits}"
        )
    best = min(fitting, key=lambda each: (each.users, each.bits))
    return Plan(best.mechanism, best.users, best.bits, options, of, error, float(confidence))


def _enough(n: int, misses: Callable[[Ints], Floats], risk: float) -> int:
    """A number of users from n on that misses seldom enough, as do those tried up to twice it.

    Counts are whole numbers, so one more user can make a miss more likely.
    """
    while n < check.MAX_USERS:
        sizes = n - 1 + np.unique(np.geomspace(1, n + 1, 32).astype(np.int64))
        if not (failing := sizes[misses(sizes[:, None]).max(axis=1) > risk]).size:
            break
        n = int(failing[-1] + 1 + failing[-1] // 5000)
    return n


def _frequency_misses(m: PCKV | Collision, frequency: Floats, error: float, n: Ints) -> Floats:
    """The chance that the baseline frequency is off by more than `error`."""
    holders = np.hstack([np.floor(n * frequency), np.ceil(n * frequency)])
    if isinstance(m, Collision):  # a user has a coin for each of the key's two items
        coins, b, gain = 2 * n, m.q, m.p - m.q
    else:
        coins, b, gain = n, m.b, (m.a - m.b) / m.padding
    groups = (holders, b + gain), (coins - holders, b)
    low, high = (coins * b + gain * (holders + side * n * error) for side in (-1, 1))
    return 1 - at_least(np.floor(low) + 1, *groups) + at_least(np.ceil(high), *groups)


def _mean_misses(m: PCKV | Collision, frequency: Floats, error: float, n: Ints) -> Floats:
    """The same for five means. As in Theorem 4, users' keys and values are drawn at random."""
    if isinstance(m, Collision):
        return _item_mean_misses(m, frequency, error, n)
    w, mean, n = frequency / m.padding, np.linspace(0, 1, 5)[:, None], n[..., None]
    reported, signal = m.b + (m.a - m.b) * w, m.a * (2 * m.p - 1)
    # Go through the likely totals of reports; given the total, those that say +1 are binomial.
    total, weight = _likely(n, reported)
    samplers = (total - n * m.b) / (m.a - m.b)
    plus = total, (1 + signal * w * mean / reported) / 2
    low, high = ((total + signal * samplers * (mean + side * error)) / 2 for side in (-1, 1))
    within = np.maximum(at_least(np.floor(low) + 1, plus) - at_least(np.ceil(high), plus), 0)
    return 1 - (weight * within).sum(axis=-1)


def _item_mean_misses(m: Collision, frequency: Floats, error: float, n: Ints) -> Floats:
    """The same for Collision. Given the count of -1, the count of +1 is two binomials."""
    mean, n, gain = np.linspace(0, 1, 5)[:, None], n[..., None], (m.p - m.q) * frequency
    up, down = (m.q + gain * (1 + side * mean) / 2 for side in (1, -1))
    both = m.q * (m.q + gain)
    minus, weight = _likely(n, down)
    plus = (minus, both / down), (n - minus, (up - both) / (1 - down))
    # With A and B the counts above nq, the estimate (A - B)/(A + B) is μ at A = B(1 + μ)/(1 - μ).
    ends = (mean + side * error + 1e-12 for side in (-1, 1))
    low, high = (n * m.q + (minus - n * m.q) * (1 + end) / (1 - end) for end in ends)
    past_one = mean + error + 1e-12 > 1  # then both ends bound the count from below
    low, high = np.where(past_one, np.maximum(low, high), low), np.where(past_one, n + 1, high)
    within = np.maximum(at_least(np.floor(low) + 1, *plus) - at_least(np.ceil(high), *plus), 0)
    return 1 - (weight * within).sum(axis=-1)


def _likely(n: Ints, chance: Floats) -> tuple[Floats, Floats]:
    """Evenly spaced values that cover a binomial count, and their weights, on the last axis."""
    stride = np.ceil(np.sqrt(n * chance * (1 - chance)) / 3)
    count = np.rint(n * chance) + stride * np.arange(-24, 25)
    weight = binom.pmf(count, n, chance)
    return np.clip(count, 0, n), weight / weight.sum(axis=-1, keepdims=True)
