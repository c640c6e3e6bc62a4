"""`law` against known tables, and against numpy's own generator."""

from collections import Counter

import numpy as np
import pytest
import sympy as sp
from scipy.stats import binom

import pckv_lib as pk
from pckv_lib.mechanisms.grr import grr
from pckv_lib.mechanisms.laplace import laplace
from pckv_lib.theory import rules
from pckv_lib.theory.symbols import Delta_f, epsilon, mu, p, q, x, y

E = sp.exp(epsilon)
RUNS = 2000


def fits(function, *args):
    """Each output's count is within exact binomial tails of 1e-7, and no other output occurs."""
    law, rng = pk.law(function, *args), np.random.default_rng(0)
    outputs = (np.asarray(function(*args, rng)) for _ in range(RUNS))
    counts = Counter(tuple(y.ravel().tolist()) for y in outputs)
    flat = law.of(lambda output: np.ravel(output))
    assert abs(sum(flat.values()) - 1) < 1e-12 and set(counts) <= set(flat)
    for output, chance in flat.items():
        low, high = binom.interval(1 - 2e-7, RUNS, min(float(chance), 1))
        assert low <= counts[output] <= high, (output, chance)
    return law


def test_grr():
    assert pk.law(grr, 1, epsilon, 3) == {0: 1 / (E + 2), 1: E / (E + 2), 2: 1 / (E + 2)}


def test_one_draw_compared_twice_is_one_draw():
    def twice(p, q, rng):
        u = rng.random()
        return u < p, u < q

    law = pk.law(twice, p, q, given=[q < p, p < 1])
    assert law == {(True, True): q, (True, False): p - q, (False, False): 1 - p}


def test_a_probability_must_be_known_to_be_one():
    with pytest.raises(pk.ProofError, match=r"p was not shown to stay between 0 and 1.*given"):
        pk.law(lambda p, rng: rng.random() < p, p)


def test_densities_are_those_of_the_noise_added():
    law = pk.law(laplace, np.array([mu, 0]), epsilon, Delta_f)
    b = Delta_f / epsilon
    pk.prove(sp.Eq(law.density(x, y), sp.exp(-(abs(x - mu) + abs(y)) / b) / (2 * b) ** 2))
    shared = pk.law(lambda rng: np.array([0, 1]) + rng.laplace())
    with pytest.raises(ValueError, match="noise of its own"):
        shared.density(x, y)


def test_a_law_can_stand_for_a_group_of_users():
    count = rules.independent_sum([(10, pk.law(grr, 1, epsilon, 2))])
    assert pk.prove(sp.Eq(count.mean, 10 * E / (E + 1)), given=count).proved


def test_the_table_shows_text_as_text():
    law = pk.law(lambda rng: str(rng.choice(["$a_b$", "\\end{array}"])))
    assert law._repr_latex_().count("$") == 2 and law._repr_latex_().count(r"\end{array}") == 1
    assert "and 84 more" in repr(pk.law(lambda rng: rng.integers(100)))


def shuffled(items, rng):
    rng.shuffle(items)
    return items[:2]


@pytest.mark.parametrize(
    "function",
    [
        lambda rng: rng.integers(-1, 1, endpoint=True, size=2),
        lambda rng: rng.integers([1, 2], [3, 5]),
        lambda rng: rng.choice(4, 2, replace=False),
        lambda rng: rng.choice([5, 6, 7, 8], 2, replace=False, p=[0.7, 0.2, 0.1, 0]),
        lambda rng: rng.choice([[1, 2], [3, 4]], p=[0.25, 0.75]),
        lambda rng: rng.binomial([1, 3], [0.2, 0.6]),
        lambda rng: rng.permutation(3),
        lambda rng: rng.permutation([[1, 2], [3, 4]]),
        lambda rng: shuffled([1, 2, 2, 3], rng),
        lambda rng: shuffled(np.arange(3), rng),
        lambda rng: np.where(rng.random((2, 2)) < [0.2, 0.7], 1, -1),
        lambda rng: abs(rng.uniform(-1, 3)) > 0.5,
        lambda rng: np.searchsorted(np.cumsum([0.2, 0.5, 0.3]), rng.random()),
        lambda rng: np.sign(1 - 2 * rng.laplace([0, 1], 2)),
        lambda rng: sum(rng.random() < 0.3 for _ in range(3)),
        lambda rng: (rng.random() < np.exp(-1)) + (rng.random() < np.exp(-1)),  # numpy's + is "or"
        lambda rng: np.random.default_rng(rng).integers(2),
    ],
)
def test_each_kind_of_draw_fits_numpy(function):
    assert len(fits(function)) > 1


def test_standard_normal_noise_is_read_like_normal_noise():
    [[entry]] = pk.law(lambda rng: 3 + 2 * rng.standard_normal(1))
    assert (entry.centre, entry.scale, entry.family) == (3, 2, "Normal")
    with pytest.raises(pk.ProofError, match="needs a δ"):
        pk.verify(lambda x, epsilon, rng: x + rng.standard_normal(), [0, 1])
