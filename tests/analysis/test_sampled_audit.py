"""The sampled audit convicts the known mistakes, and accuses the innocent no more than it says."""

from functools import partial
from itertools import count
from math import exp, log

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import pckv_lib as pk
from pckv_lib.analysis.sampled_audit import lower_bound


def oracle(mechanism):
    return lambda x, size, rng: mechanism.perturb(np.full(size, x), rng)


def laplace(scale):
    return lambda x, size, rng: x + rng.laplace(0, scale, (size, *np.shape(x)))


def sue_with_the_whole_budget_on_each_bit(x, size, rng, d=4):
    return (np.arange(d) == x) ^ (rng.random((size, d)) < 1 / (exp(1) + 1))


def oue_that_does_not_clear_its_bit(x, size, rng, d=4):
    bits = rng.random((size, d), dtype=np.float32) < 1 / (exp(1) + 1)
    bits[:, x] |= rng.random(size) < 0.5
    return bits


def grr_whose_lie_may_be_true(x, size, rng):
    return np.where(rng.random(size) < pk.GRR(1, 4).p, x, rng.integers(4, size=size))


CORRECT = {
    "GRR": (oracle(pk.GRR(1, 4)), range(4)),
    "OUE": (oracle(pk.OUE(1, 4)), range(4)),
    "Laplace": (laplace(1), [0, 1]),
}


@pytest.mark.parametrize("name", CORRECT)
def test_correct_mechanisms_get_a_bound_just_below_their_budget(name):
    bounds = [pk.audit_sampler(*CORRECT[name], rng=seed).epsilon_lower for seed in range(5)]
    assert min(bounds) > 0.9
    assert sorted(bounds)[-2] <= 1


@pytest.mark.parametrize(
    ("sample", "inputs", "cost"),
    [
        (sue_with_the_whole_budget_on_each_bit, range(4), 2),
        (oue_that_does_not_clear_its_bit, range(4), 1.551445),
        (grr_whose_lie_may_be_true, range(4), 1.531341),
        (laplace(0.8), [0, 1], 1.25),
    ],
)
def test_known_mistakes_are_convicted_at_the_defaults(sample, inputs, cost):
    for seed in range(3):
        assert cost - 0.1 < pk.audit_sampler(sample, inputs, rng=seed).epsilon_lower < cost + 0.01


@pytest.mark.parametrize(
    ("sample", "inputs", "cost"),
    [
        *((*case, 1) for case in CORRECT.values()),
        (oracle(pk.GRR(0.01, 100)), range(3), 0.01),  # a great many events, all nearly useless
        (laplace(1), [np.zeros(2)] * 2, 0),
    ],
)
def test_the_bound_is_too_high_no_more_often_than_the_confidence_allows(sample, inputs, cost):
    # A low confidence makes false alarms common enough to count.
    rng, runs, confidence = np.random.default_rng(0), 200, 0.7
    bounds = [pk.audit_sampler(sample, inputs, 1000, confidence, rng) for _ in range(runs)]
    too_high = sum(found.epsilon_lower > cost for found in bounds)
    assert too_high <= runs * (1 - confidence)


@pytest.mark.parametrize("chances", [(0.5, 0.2), (0.05, 0.01), (0.99, 0.9), (0.3, 0.3)])
def test_the_exact_risk_of_the_bound(chances):
    trials, hits = 40, np.arange(41)
    weight = np.outer(*(stats.binom.pmf(hits, trials, chance) for chance in chances))
    bounds = np.array([[lower_bound(j, k, trials, 0.9) for k in hits] for j in hits])
    assert weight[bounds > log(chances[0] / chances[1])].sum() <= 0.1


def test_the_limits_are_clopper_and_pearsons():
    low = stats.binomtest(700, 1000).proportion_ci(0.99).low
    high = stats.binomtest(90, 1000).proportion_ci(0.99).high
    assert lower_bound(700, 90, 1000) == approx(log(low / high))
    assert lower_bound(0, 0, 10) == lower_bound(10, 10, 10) == lower_bound(3, 7, 10) == 0


def test_the_event_is_measured_on_outputs_that_played_no_part_in_choosing_it():
    seen = set()

    def leaks_only_at_first(x, size, rng):
        fresh = size == 1000 and x in seen
        seen.update([x] if size == 1000 else [])
        return np.full(size, 0 if fresh else x)

    assert pk.audit_sampler(leaks_only_at_first, [0, 1], 1000).epsilon_lower == 0


def test_wide_rows_of_bits():
    correct = pk.audit_sampler(oracle(pk.OUE(1, 200)), [3, 150], 50_000, rng=0)
    assert 0.9 < correct.epsilon_lower <= 1
    assert "entry 3 is" in correct.witness.event and "entry 150 is" in correct.witness.event

    def careless(x, size, rng):
        return oue_that_does_not_clear_its_bit(x, size, rng, d=200)

    assert pk.audit_sampler(careless, [3, 150], 50_000, rng=0).epsilon_lower > 1.4


@pytest.mark.parametrize(("d", "trials"), [(4, 50_000), (25, 100_000)])
def test_real_rows_with_noise_for_the_wrong_norm(d, trials):
    inputs = [np.zeros(d), np.ones(d)]
    assert pk.audit_sampler(laplace(d**0.5), inputs, trials, rng=0).epsilon_lower > 1.25
    assert 0.1 < pk.audit_sampler(laplace(d), inputs, trials, rng=0).epsilon_lower <= 1


def shared_noise(x, size, rng):
    return np.array([0.3, 0.3 + x]) + rng.laplace(0, 10, (size, 1))


def only_in_the_parity_of_a_row(x, size, rng):
    bits = rng.integers(2, size=(size, 2))
    return np.column_stack([bits, (bits.sum(axis=1) + x) % 2])


def only_even_noise(x, size, rng):
    return x + 2 * np.rint(rng.laplace(0, 20, size))


def now_and_then_no_noise(x, size, rng):
    return x + rng.laplace(0, 1, size) * (rng.random(size) > 0.01)


def noise_of_limited_range(x, size, rng):
    return x + rng.uniform(-5, 5, size)


@pytest.mark.parametrize(
    "sample",
    [
        shared_noise,
        only_in_the_parity_of_a_row,
        only_even_noise,
        now_and_then_no_noise,
        noise_of_limited_range,
    ],
)
def test_unbounded_leaks_of_many_kinds(sample):
    assert pk.audit_sampler(sample, [0, 1], 50_000, rng=0).epsilon_lower > 4


@pytest.mark.parametrize("seed", range(3))
def test_a_hundred_hits_against_none_convict(seed):
    def sample(x, size, rng):
        return np.where(rng.random(size) < 1 / 500, x, x + rng.laplace(0, 1, size))

    found = pk.audit_sampler(sample, [0, 1], 50_000, rng=seed)
    assert found.epsilon_lower > 2.2
    assert found.witness.event == f"the output is {found.witness.input}"


@pytest.mark.parametrize(
    "answers", [("yes", "no"), (None, 1), ((), (1, 2)), (("a", 1), ("a", -1)), ("1", 1)]
)
def test_any_hashable_outputs(answers):
    def sample(x, size, rng):
        return [answers[x ^ lie] for lie in (rng.random(size) < 0.25).tolist()]

    found = pk.audit_sampler(sample, [0, 1], 4000, rng=0)
    assert log(3) - 0.2 < found.epsilon_lower <= log(3)
    assert found.witness.event == f"the output is {answers[found.witness.input]!r}"
    assert found.witness.contains(answers).tolist() == [x == found.witness.input for x in (0, 1)]


def test_a_label_that_only_one_input_gives_among_rows_of_numbers():
    def sample(x, size, rng):
        return ["error" if x and u < 0.05 else (u, 0) for u in rng.random(size).tolist()]

    found = pk.audit_sampler(sample, [0, 1], 2000, rng=0)
    assert found.epsilon_lower > 2 and found.witness.event == "the output is 'error'"


@pytest.mark.parametrize("make", [pk.PCKVGRR, pk.PCKVUE, pk.PrivKV, pk.KVUE])
def test_key_value_samplers_come_close_to_their_exact_audit(make):
    mechanism = make(1, 2)

    def sample(pairs, size, rng):
        keys, values = [key for key, _ in pairs], [value for _, value in pairs]
        return mechanism.perturb(pk.KVData((0, 1), [len(pairs)], [size], keys, values), rng)

    found = pk.audit_sampler(sample, [[], [(0, 1)], [(0, -1)], [(1, 1)]], 100_000, rng=0)
    assert 0 < pk.audit(mechanism).epsilon - found.epsilon_lower < 0.1


def test_the_witness_holds_on_new_outputs_and_reads_as_it_acts():
    sample, rng = laplace(0.5), np.random.default_rng(0)
    found = pk.audit_sampler(sample, [0, 1], rng=rng)
    w = found.witness
    assert found.epsilon_lower == lower_bound(w.hits, w.other_hits, w.trials)
    for x, hits in (w.input, w.hits), (w.other, w.other_hits):
        outputs = sample(x, 200_000, rng)
        assert w.contains(outputs).mean() == approx(hits / w.trials, abs=0.008)
        *words, cut = w.event.split()
        read = outputs > float(cut) if words[-1] in ("above", "least") else outputs < float(cut)
        assert (read == w.contains(outputs)).mean() > 0.995
    with pytest.raises(ValueError, match="outputs"):
        w.contains(np.zeros((5, 2)))


def test_a_seed_fixes_the_result_and_names_stay_text():
    inputs = {"<i>with</i>": 1, "without": 0}
    one, two = (pk.audit_sampler(laplace(1), inputs, 1000, rng=5) for _ in range(2))
    assert one == two
    assert {one.witness.input, one.witness.other} == set(inputs)
    assert "&lt;i&gt;with" in one._repr_html_()
    assert "99% confidence" in repr(one)


@pytest.mark.parametrize("shape", [(), (1,), (3,)])
def test_a_constant_shows_nothing(shape):
    found = pk.audit_sampler(lambda x, size, rng: np.ones((size, *shape)), [0, 1], 10)
    assert found.epsilon_lower == 0


def test_a_sampler_may_reuse_its_array():
    buffer = np.empty(1000)

    def sample(x, size, rng):
        buffer[:] = x
        return buffer[:size]

    assert pk.audit_sampler(sample, [0, 1, 2], 1000).witness.hits == 1000


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"sample": pk.GRR}, TypeError, "sample must be a function"),
        ({"inputs": [0]}, ValueError, "from 2 to 100"),
        ({"inputs": count()}, ValueError, "from 2 to 100"),
        ({"inputs": 4}, TypeError, "inputs must be"),
        ({"trials": 0}, ValueError, "trials"),
        ({"trials": 10**12}, ValueError, "fewer trials"),
        ({"confidence": 99}, ValueError, "confidence"),
        ({"rng": "seed"}, TypeError, "rng"),
        ({"sample": lambda x, size, rng: x}, ValueError, r"got shape \(\)"),
        ({"sample": lambda x, size, rng: None}, ValueError, "None"),
        ({"sample": lambda x, size, rng: np.zeros((size, x + 1))}, ValueError, "input 1 must"),
        (
            {"sample": lambda x, size, rng: np.zeros((size, 2, 2))},
            ValueError,
            r"shape \(10, 2, 2\)",
        ),
        ({"sample": lambda x, size, rng: [np.nan] * size}, ValueError, "finite"),
        ({"sample": lambda x, size, rng: ["yes"]}, ValueError, r"got shape \(1,\)"),
        ({"sample": lambda x, size, rng: [[0], [0, 1]]}, ValueError, "rows that differ"),
    ],
)
def test_bad_input(options, error, message):
    with pytest.raises(error, match=message):
        pk.audit_sampler(**{"sample": laplace(1), "inputs": [0, 1], "trials": 100} | options)


def in_place(counts, epsilon, rng):
    counts += rng.laplace(0, 0.5 / epsilon, 2)
    return counts


def until_above(count, epsilon, rng):
    answers = []
    while len(answers) < 3 and True not in answers:
        answers.append(rng.random() < [0.1, 0.1 * np.exp(2 * epsilon)][count])
    return {"answers": answers} if answers[0] else answers


@pytest.mark.parametrize(
    ("report", "inputs"),
    [(in_place, [np.zeros(2), np.array([0.0, 1.0])]), (until_above, [0, 1])],
)
def test_with_epsilon_it_takes_the_function_that_verify_takes(report, inputs):
    found = pk.audit_sampler(report, inputs, 3000, epsilon=1, rng=0)
    assert found.epsilon_lower > 1.3 and not np.any(inputs[0])


def test_only_neighbours_are_compared():
    def noisy(count, epsilon, rng):
        return count + rng.laplace(0, 1 / epsilon), 0

    audit = partial(pk.audit_sampler, noisy, range(4), 3000, epsilon=1, rng=0)
    assert 0.7 < audit(neighbours=lambda x, y: x - y == 1).epsilon_lower < 1 < audit().epsilon_lower
    with pytest.raises(ValueError, match="two neighbours"):
        audit(neighbours=lambda x, y: False)


def test_a_mechanism_is_audited_on_its_own_inputs():
    assert 0.7 < pk.audit_sampler(pk.GRR(1, 3), trials=3000, rng=0).epsilon_lower < 1


def test_a_function_for_verify_gets_a_way_out():
    with pytest.raises(ValueError, match="pass epsilon=1"):
        pk.audit_sampler(lambda x, epsilon, rng: x, [0, 1])
    with pytest.raises(ValueError, match="returns nothing"):
        pk.audit_sampler(lambda x, epsilon, rng: None, [0, 1], 100, epsilon=1)
