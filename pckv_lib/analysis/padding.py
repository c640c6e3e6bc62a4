"""Choosing PCKV's padding length from private reports of set sizes."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pckv_lib import _checks as check
from pckv_lib import _display as display
from pckv_lib import _memory as memory
from pckv_lib._types import Floats, Rng
from pckv_lib.analysis import own
from pckv_lib.analysis.set_sizes import estimate_sizes
from pckv_lib.data.kvdata import KVData, checked_data
from pckv_lib.mechanisms.grr import GRR
from pckv_lib.mechanisms.inference.predictions import frequency_variance
from pckv_lib.mechanisms.oracle import Counts, FrequencyOracle
from pckv_lib.mechanisms.pckv import PCKV
from pckv_lib.mechanisms.pckv_grr import PCKVGRR
from pckv_lib.mechanisms.unary import OUE

MAX_CAP = 256
PILOT_USERS, PILOT_PADDINGS = 300, 7


@dataclass(frozen=True, eq=False)
class PaddingForecast:
    """The frequency error predicted for ℓ = 1, 2, …, averaged over the keys."""

    sizes: Floats
    """The estimated share of users who hold 0, 1, 2, … pairs."""
    bias_squared: Floats
    variance: Floats

    @property
    def mse(self) -> Floats:
        """Bias² plus variance."""
        return self.bias_squared + self.variance

    @property
    def padding(self) -> int:
        """The ℓ with the least predicted error."""
        return int(self.mse.argmin()) + 1


@dataclass(frozen=True, eq=False, repr=False)
class PaddingChoice:
    """Run `mechanism` on `remaining`. The `asked` users have spent their ε."""

    mechanism: Any
    remaining: KVData
    asked: int
    forecast: PaddingForecast

    @property
    def padding(self) -> int:
        """The chosen ℓ."""
        return self.forecast.padding

    def __repr__(self) -> str:
        return (
            f"PaddingChoice: padding {self.padding}, from the reports of {self.asked:,} users; "
            f"{self.remaining.n:,} remain"
        )

    def _repr_html_(self) -> str:
        users = {"users asked": f"{self.asked:,}", "users remaining": f"{self.remaining.n:,}"}
        return display.card("Padding chosen privately", {"ℓ": self.padding} | users)


def choose_padding(
    data: KVData,
    epsilon: float,
    mechanism: Callable[..., Any] = PCKVGRR,
    rng: Rng = None,
    *,
    share: float = 0.1,
    cap: int = 32,
) -> PaddingChoice:
    """Ask a random `share` of the users for min(|S|, cap) under ε-LDP, and choose ℓ from that.

    The others are left for PCKV, so every user spends ε once. The choice aims at the least
    frequency error averaged over all keys. Raise `cap` if many sets may be longer than it.

    `mechanism(epsilon, d, padding)` may be your own, if it samples one slot of a padded set as
    PCKV does. Unless it has a `frequency_variance`, its variance is measured on made-up users.

    >>> choice = pk.choose_padding(pk.datasets.diagnoses(), epsilon=2, rng=0)
    >>> choice.asked, choice.remaining.n
    (1755, 15794)
    >>> found = choice.mechanism.collect(choice.remaining, rng=1)
    """
    data, rng = checked_data(data), check.generator(rng)
    cap = min(check.whole("cap", cap, most=MAX_CAP), data.d)
    oracle = size_oracle(epsilon, cap)
    asked, remaining = data.split(share, rng)
    histogram = np.bincount(np.minimum(asked.sizes, cap), asked.weights, minlength=cap + 1)
    counts = oracle.simulate_histogram(histogram, rng)
    # The collector's side begins here. Besides the counts, it knows only n and d.
    predicted = forecast(oracle, counts, remaining.n, data.d, mechanism, rng)
    chosen = mechanism(epsilon, data.d, predicted.padding)
    return PaddingChoice(chosen, remaining, counts.n, predicted)


def size_oracle(epsilon: float, cap: int) -> FrequencyOracle:
    """GRR or OUE over the sizes 0 to `cap`, whichever has the lower variance."""
    bins = check.whole("cap", cap, most=MAX_CAP) + 1
    oracles: tuple[FrequencyOracle, ...] = (GRR(epsilon, bins), OUE(epsilon, bins))
    return min(oracles, key=lambda oracle: float(oracle.variance(1, 1 / bins)))


def forecast(
    oracle: FrequencyOracle,
    counts: Counts,
    n: int,
    d: int,
    mechanism: Callable[..., Any] = PCKVGRR,
    rng: Rng = None,
) -> PaddingForecast:
    """Each padding's error for n users and d keys at the oracle's ε, from the size reports."""
    if not callable(mechanism) or "padding" not in inspect.signature(mechanism).parameters:
        raise TypeError(
            "mechanism must be a class such as PCKVGRR, that takes epsilon, d and padding; "
            f"got {mechanism!r}"
        )
    if not isinstance(oracle, FrequencyOracle):
        raise TypeError(f"oracle must be GRR or a unary encoding, got {type(oracle).__name__}")
    n, d = check.whole("n", n), check.whole("d", d)
    check.whole("the oracle's largest size", oracle.d - 1, most=min(d, MAX_CAP))
    shares = estimate_sizes(oracle, counts, d)
    size, paddings = np.arange(len(shares)), np.arange(1, len(shares))
    slots = np.maximum(size, paddings[:, None])
    # Sizes tell how many pairs are lost, but not which keys lose them. The root mean square bias is
    # least if all keys lose alike, and greatest if all long sets hold the same keys. Their product
    # is the geometric mean of the two bounds on bias², so it is off by the least factor at worst.
    lost = slots - paddings[:, None]
    least, greatest = lost @ shares / d, (lost / np.sqrt(slots * d)) @ shares
    # The variance is linear in w and w2, so their averages over the keys give its exact average.
    w, w2 = (size / slots) @ shares / d, (size / slots**2) @ shares / d
    made = [mechanism(oracle.epsilon, d, padding) for padding in paddings.tolist()]
    if not own.predicts(made[0], "frequency_variance"):
        variance = _measured_variance(made, shares, d, check.generator(rng)) / n
    elif type(made[0]).frequency_variance is PCKV.frequency_variance:
        variance = np.array(list(map(frequency_variance, made, [n] * len(made), w, w2)))
    else:
        held = zip(made, np.minimum(paddings * w, 1), strict=True)
        variance = np.array([m.frequency_variance(n, f) for m, f in held])
    return PaddingForecast(shares, least * greatest, variance)


def _measured_variance(made: list[Any], shares: Floats, d: int, rng: np.random.Generator) -> Floats:
    """One user's share of the variance at each padding, from a few runs at a few of them.

    The pilot's users are made up from the estimated sizes, so it spends no privacy.
    """
    memory.require(200 * d, f"a pilot with d = {d:,} keys", "use a smaller d")
    sizes = rng.choice(len(shares), PILOT_USERS, p=shares / shares.sum())
    keys = np.concatenate([np.sort(rng.choice(d, size, replace=False)) for size in sizes])
    pilot = KVData(tuple(range(d)), sizes, np.ones_like(sizes), keys, np.zeros(len(keys)))
    stops = np.unique(np.geomspace(1, len(made), PILOT_PADDINGS).round().astype(int))
    runs = np.array(
        [
            [collect(pilot, rng).frequency for _ in range(2 + min(200 // d, 40))]
            for collect, _ in (own.collector(made[stop - 1], "baseline") for stop in stops)
        ]
    )
    variance = runs.var(axis=1, ddof=1).mean(axis=1)
    if runs.min() >= 0 and variance.max() > pilot.frequency.mean() ** 2 / 4:
        raise ValueError(
            "the mechanism seems to clip its frequencies, which hides their variance and favours "
            'long paddings; let estimate(counts, method="baseline") return them unclipped'
        )
    paddings = np.arange(1, len(made) + 1)
    logs = np.interp(np.log(paddings), np.log(stops), np.log(variance + 1e-300))
    return PILOT_USERS * np.exp(logs)
