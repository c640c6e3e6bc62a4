import numpy as np
import pytest
from scipy.stats import binom

import pckv_lib as pk


def share_within(option, of, error, frequency, mean, runs=1500):
    holders, m = round(option.users * frequency), option.mechanism
    data = pk.KVData(tuple(range(m.d)), [1, 0], [holders, option.users - holders], [0], [mean])
    rng = np.random.default_rng(21)
    estimates = np.array([getattr(m.collect(data, rng, "baseline"), of)[0] for _ in range(runs)])
    return np.mean(abs(estimates - getattr(data, of)[0]) <= error)


@pytest.mark.parametrize(("epsilon", "padding", "confidence"), [(1, 1, 0.95), (5, 4, 0.7)])
def test_the_planned_users_give_the_frequency_error_in_simulation(epsilon, padding, confidence):
    for option in pk.plan(0.01, epsilon, 6, padding, frequency=0.4, confidence=confidence).options:
        tolerance = 4 * np.sqrt(confidence * (1 - confidence) / 1500)
        found = share_within(option, "frequency", 0.01, 0.4, 0.0)
        assert found == pytest.approx(confidence, abs=tolerance)


@pytest.mark.parametrize("epsilon", [1, 5])
def test_the_planned_users_give_the_error_at_the_worst_mean(epsilon):
    for option in pk.plan(0.05, epsilon, 6, 2, of="mean", frequency=0.2, confidence=0.8).options:
        worst = min(share_within(option, "mean", 0.05, 0.2, mean) for mean in (0.0, 1.0))
        assert worst == pytest.approx(0.8, abs=4 * np.sqrt(0.16 / 1500))


@pytest.mark.parametrize("frequency", [0, 0.01, 0.3])
@pytest.mark.parametrize(
    ("error", "epsilon", "padding"), [(0.02, 8, 1), (0.1, 5, 2), (0.01, 12, 1)]
)
def test_small_plans_meet_their_target_exactly(frequency, error, epsilon, padding):
    for option in pk.plan(error, epsilon, 10, padding, frequency=frequency).options[:2]:
        m, n = option.mechanism, option.users
        h, q, totals = round(n * frequency), m.b + (m.a - m.b) / padding, np.arange(n + 1)
        chances = np.convolve(binom.pmf(totals[: h + 1], h, q), binom.pmf(totals, n - h, m.b))
        for method in "baseline", "corrected":
            seen = padding * (totals / n - m.b) / (m.a - m.b)
            seen = seen if method == "baseline" else seen.clip(1 / n, 1)
            assert chances[: n + 1][abs(seen - h / n) <= error + 1e-12].sum() >= 0.95


@pytest.mark.parametrize("mean", [0.0, 0.9])
def test_a_small_plan_for_a_mean_meets_its_target_and_repeats_it(mean):
    found = pk.plan(1.5, 2, 10, 7, of="mean", frequency=0.197)
    assert share_within(found, "mean", 1.5, 0.197, mean, 600) > 0.95 - 3 * np.sqrt(0.0475 / 600)
    assert "mean within 1.5 on the scale from -1 to 1 (75% of the values' range)" in repr(found)


def test_a_plan_worked_by_hand():
    # PCKV-UE at ε = 1 has a = 1/2 and b = 0.349755, so one user's variance at f = 0 is 10.0749.
    ue, grr, _ = pk.plan(0.01, 1, 100, frequency=0).options
    assert ue.users == pytest.approx(
        10.0749 * (1.959964 / 0.01) ** 2, rel=2e-3
    )  # half a report more
    assert 2**160 < 3**101 <= 2**161 and ue.bits == 161
    assert 2**7 < 2 * 101 <= 2**8 and grr.bits == 8
    assert pk.plan(0.01, 1, 127).options[1].bits == 8


@pytest.mark.parametrize("epsilon", [1e-6, 1, 6, 50])
def test_with_no_frequency_given_it_covers_them_all(epsilon):
    users = [pk.plan(0.01, epsilon, 20, 3, frequency=f).users for f in np.linspace(0, 1, 5)]
    assert pk.plan(0.01, epsilon, 20, 3).users == pytest.approx(max(users), rel=2e-3)


def test_it_picks_the_fewest_users_that_the_bits_allow():
    assert pk.plan(0.01, 1, 1000).name == "Collision"
    assert pk.plan(0.01, 1, 1000, collision=False).name == "PCKV-UE"
    assert pk.plan(0.01, 4, 10, padding=4).name == "PCKV-GRR"
    short = pk.plan(0.01, 1, 1000, max_bits=32)
    assert (short.name, short.users) == ("PCKV-GRR", short.options[1].users)
    assert short.mechanism.epsilon == pytest.approx(1)
    assert f"{short.users:,} users" in repr(short) and "PCKV-UE" in short._repr_html_()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("error", value) for value in (0, -0.1, 1, 5, 1e-200, float("nan"), "1%")),
        *(("frequency", value) for value in (-0.1, 1.5, float("nan"), [0.1])),
        ("epsilon", 0),
        ("d", 0),
        ("padding", 1.5),
        ("of", "median"),
        ("confidence", 95),
        ("max_bits", 4),
    ],
)
def test_bad_input_is_refused_by_name(name, value):
    with pytest.raises((TypeError, ValueError), match=name):
        pk.plan(**{"error": 0.01, "epsilon": 1, "d": 100, name: value})


@pytest.mark.parametrize("frequency", [None, 0])
def test_a_mean_needs_a_frequency(frequency):
    with pytest.raises(ValueError, match="frequency must be given"):
        pk.plan(0.1, 1, 100, of="mean", frequency=frequency)


@pytest.mark.parametrize(
    ("of", "error", "mean"), [("frequency", 0.02, 0), ("mean", 0.2, 1), ("mean", 0.2, 0.5)]
)
def test_collision_is_weighed_and_meets_its_target(of, error, mean):
    asked = dict(error=error, epsilon=1, d=1000, padding=8, of=of, frequency=0.25)
    plan, usual = pk.plan(**asked), pk.plan(**asked, collision=False)
    assert (plan.name, plan.bits, plan.options[:2]) == ("Collision", 38, usual.options)
    m, n, runs = plan.mechanism, plan.users, 20_000
    rng, held = np.random.default_rng(0), n // 4
    up = rng.binomial(held, (1 + mean) / 2, runs)
    plus, minus = (
        (rng.binomial(own, m.p) + rng.binomial(n - own, m.q) - n * m.q) / (m.p - m.q)
        for own in (up, held - up)
    )
    off = (plus + minus - held) / n if of == "frequency" else (plus - minus) / (plus + minus) - mean
    met, slack = np.mean(abs(off) <= error), 4.5 * np.sqrt(0.05 * 0.95 / runs)
    assert 0.95 - slack < met < (0.99 if mean == 0.5 else 0.95 + slack)  # the worst mean is ±1
