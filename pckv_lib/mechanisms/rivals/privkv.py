"""PrivKV and its version with several rounds, PrivKVM (Ye, Hu, Meng and Zheng 2019)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import exp
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pckv_lib import _checks as check
from pckv_lib import _display as display
from pckv_lib._types import Floats, Ints, Pairs, Rng
from pckv_lib.data.kvdata import KVData
from pckv_lib.mechanisms.bulk import flip_signs, round_to_sign
from pckv_lib.mechanisms.interface.mechanism import formula
from pckv_lib.mechanisms.interface.results import KVEstimate, ratio
from pckv_lib.mechanisms.rivals.three_state import StateCounts, ThreeState
from pckv_lib.mechanisms.sampling import to_sign

MAX_ROUNDS = 1000


def privkv(
    pairs: Pairs,
    p1: float,
    p2: float,
    fakes: Sequence[float] | Floats,
    d: int,
    rng: np.random.Generator,
) -> tuple[int, int]:
    """One user's report: a random key, with a sign if they say that they hold it, else with 0."""
    key, held = int(rng.integers(d)), dict(pairs)
    holds = key in held
    says_yes = holds if rng.random() < p1 else not holds
    if not says_yes:
        return key, 0
    sign = to_sign(held[key] if holds else fakes[key], rng)
    return key, (sign if rng.random() < p2 else -sign)


@dataclass(frozen=True, init=False, repr=False)
class PrivKV(ThreeState):
    """One round. Draw one of the d keys; say whether you hold it and, if you say yes, give a sign.

    Each of the two answers is randomized response with ε/2, unless `key_share` gives the first
    another share. A non-holder who says yes needs a value, and uses `fake`: one number on [-1, 1],
    or one for each key. `epsilon` is the cost by sequential composition; with a fake value strictly
    inside [-1, 1] the true cost is lower.

    >>> round(pk.audit(pk.PrivKV(epsilon=1, d=2, fake=1)).epsilon, 6)
    1.0
    """

    fake: float | tuple[float, ...]
    key_share: float
    _fakes: Floats = field(compare=False)  # one for each key

    def __init__(
        self, epsilon: float, d: int, fake: ArrayLike = 0.0, key_share: float = 0.5
    ) -> None:
        if not 0 <= check.number("key_share", key_share) < 1:
            raise ValueError(f"key_share must be at least 0 and below 1, got {key_share}")
        # A round of PrivKVM gets only a part of its budget.
        least = check.MIN_EPSILON / (1 if key_share == 0.5 else 4 * MAX_ROUNDS)
        self._set(epsilon=check.epsilon(epsilon, least=least), d=check.whole("d", d))
        fakes = check.reals("fake", fake, -1, 1)
        if fakes.shape not in ((), (d,)):
            raise ValueError(f"fake must be one number or d = {d} of them, got shape {fakes.shape}")
        fake = tuple(fakes.tolist()) if fakes.ndim else float(fakes)
        self._set(fake=fake, key_share=float(key_share), _fakes=np.broadcast_to(fake, self.d))
        check.epsilon(self.epsilon_value, "the value's part of epsilon", least / 2)

    @property
    def epsilon_key(self) -> float:
        """ε₁, the budget for saying whether the key is held."""
        return self.epsilon * self.key_share

    @property
    def epsilon_value(self) -> float:
        """ε₂, the budget for the sign."""
        return self.epsilon - self.epsilon_key

    @property
    def p1(self) -> float:
        """The chance of saying truly whether the key is held."""
        return 1 / (1 + exp(-self.epsilon_key))

    @property
    def p2(self) -> float:
        """The chance that the sign is kept."""
        return 1 / (1 + exp(-self.epsilon_value))

    def report(self, pairs: Pairs, rng: Rng = None) -> tuple[int, int]:
        """One user's report."""
        return privkv(self._pairs(pairs), self.p1, self.p2, self._fakes, self.d, check.drawer(rng))

    def _randomise(self, keys: Ints, states: Ints, rng: np.random.Generator) -> Ints:
        holds, lie, flip = states != 0, 1 - self.p1, 1 - self.p2
        signs = np.where(holds, states, round_to_sign(self._fakes[keys], rng))
        says_yes = holds ^ (rng.random(len(keys)) < lie)
        return np.where(says_yes, flip_signs(signs, flip, rng), 0)

    def _channel(self) -> Floats:
        p1, p2, lie, flip = self.p1, self.p2, 1 - self.p1, 1 - self.p2
        up, down = (1 + self._fakes) / 2, (1 - self._fakes) / 2
        channel = np.empty((self.d, 3, 3))
        channel[:, :2] = [[p1 * p2, p1 * flip, lie], [p1 * flip, p1 * p2, lie]]
        channel[:, 2, 0] = lie * (up * p2 + down * flip)
        channel[:, 2, 1] = lie * (down * p2 + up * flip)
        channel[:, 2, 2] = p1
        return channel

    def estimate(self, counts: StateCounts) -> KVEstimate:
        """The frequency is not clipped. The mean is that of all who said yes, fakes included."""
        yes = (self._counts(counts, StateCounts).plus + counts.minus).astype(float)
        drawn = counts.drawn.astype(float)
        frequency = ratio(yes - (1 - self.p1) * drawn, (2 * self.p1 - 1) * drawn)
        signs = np.array([counts.plus, counts.minus])
        plus, minus = np.clip((signs - (1 - self.p2) * yes) / (2 * self.p2 - 1), 0, yes)
        return KVEstimate(frequency, ratio(plus - minus, yes, otherwise=self._fakes))

    def _facts(self) -> dict[str, Any]:
        fake = self.fake if isinstance(self.fake, float) else "one for each key"
        return super()._facts() | {"fake value": fake}


@dataclass(frozen=True)
class PrivKVM:
    """PrivKV repeated, with each round's means as the next round's fake values.

    The first round spends ε/2 on keys and gives the frequencies; later ones spend nothing on keys.
    Every real round spends ε/(2·rounds) on values. `virtual_rounds` more are predicted by the
    collector and cost nothing: the PCKV paper's "1r5v" is `rounds=1, virtual_rounds=5`.

    Half of these users hold key 0, with value 1. More rounds wash the fake values out of its mean:

    >>> data = pk.KVData.from_pairs([0], [0], [1], n_users=2).resample(10**9, rng=0)
    >>> [pk.PrivKVM(1, 1, rounds).collect(data, rng=0).mean.round(1) for rounds in (1, 6)]
    [array([0.6]), array([1.])]
    """

    epsilon: float
    d: int
    rounds: int = 1
    virtual_rounds: int = 0

    def __post_init__(self) -> None:
        check.set_fields(
            self,
            epsilon=check.epsilon(self.epsilon),
            d=check.whole("d", self.d),
            rounds=check.whole("rounds", self.rounds, most=MAX_ROUNDS),
            virtual_rounds=check.whole("virtual_rounds", self.virtual_rounds, 0, MAX_ROUNDS),
        )

    def round(self, number: int, fake: ArrayLike = 0.0) -> PrivKV:
        """The mechanism of one real round, counted from 1. Only the first tells frequencies."""
        first = check.whole("number", number, most=self.rounds) == 1
        key, value = self.epsilon / 2 if first else 0.0, self.epsilon / (2 * self.rounds)
        return PrivKV(key + value, self.d, fake, key_share=key / (key + value))

    def _only_round(self) -> PrivKV:
        """What a user runs. Virtual rounds are the collector's own arithmetic, and cost nothing."""
        if self.rounds > 1:
            raise ValueError(
                f"rounds must be 1, got {self.rounds}: a later round's fake values depend on "
                "everyone's earlier reports, so one user's reports have no fixed probabilities. "
                "Run or audit each mechanism.round(number, fake), and add up their worst cases"
            )
        return self.round(1)

    def report(self, pairs: Pairs, rng: Rng = None) -> tuple[int, int]:
        """One user's report, if there is one real round."""
        return self._only_round().report(pairs, rng)

    def inputs(self) -> Iterator[Pairs]:
        """Every set of pairs with values ±1."""
        return self.round(1).inputs()

    @formula
    def collect(self, data: KVData, rng: Rng = None) -> KVEstimate:
        """Simulate and estimate every round. One seed fixes them all.

        To change what users send, override `round`, since each round has its own `report`.
        """
        rng = check.generator(rng)
        first = self.round(1).collect(data, rng)
        mean = first.mean
        for number in range(2, self.rounds + 1):
            mean = self.round(number, fake=mean).collect(data, rng).mean
        gain = self._virtual_gain(np.clip(first.frequency, 0, 1))
        return KVEstimate(first.frequency, np.clip(gain * mean, -1, 1))

    def _virtual_gain(self, f: Floats) -> Floats:
        """By how much the virtual rounds would multiply the mean, if f were the true frequency.

        A round shrinks the gap to the true mean to the share of its signs that are fake: θ in the
        first, and 1 - f in later real ones. Virtual rounds repeat the first, so that after one
        real round and t in all the gain is (1 - θᵗ)/(1 - θ).
        """
        odds, later = exp(self.epsilon / 2), self.rounds - 1  # the odds are p₁/(1 - p₁)
        theta = (1 - f) / (f * odds + 1 - f)
        gap = theta * (1 - f) ** later
        limit_at_zero = 1 + self.virtual_rounds * odds / (odds + later)
        return ratio(1 - gap * theta**self.virtual_rounds, 1 - gap, otherwise=limit_at_zero)

    def _repr_html_(self) -> str:
        facts = {"ε": self.epsilon, "d": self.d, "real rounds": self.rounds}
        first = self.round(1)
        budgets = {"ε₁ (key, once)": first.epsilon_key, "ε₂ (value, a round)": first.epsilon_value}
        return display.card("PrivKVM", facts | {"virtual rounds": self.virtual_rounds} | budgets)
