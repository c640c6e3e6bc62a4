import numpy as np
import pytest
from hypothesis import given
from scipy.stats import binom

import pckv_lib as pk
from pckv_lib.mechanisms.inference.intervals import interval_ends
from pckv_lib.mechanisms.inference.tails import EXACT_VARIANCE, at_least
from tests.strategies import extreme_counts

both = pytest.mark.parametrize("kind", [pk.PCKVUE, pk.PCKVGRR])


def coverage(m, data, repeats, confidence=0.95, frequency=None):
    """How often the frequency and the mean are covered, and the key detected, over all keys."""
    rng, hits = np.random.default_rng(11), []
    frequency = data.frequency if frequency is None else frequency
    for _ in range(repeats):
        found = m.intervals(m.simulate(data, rng), confidence)
        hits.append(
            [
                (found.frequency_low <= frequency) & (frequency <= found.frequency_high),
                (found.mean_low <= data.mean) & (data.mean <= found.mean_high),
                found.detected,
            ]
        )
    return np.mean(hits, axis=(0, 2))


@both
@pytest.mark.parametrize(("epsilon", "padding", "confidence"), [(1, 1, 0.95), (4, 3, 0.8)])
def test_coverage_is_as_stated_for_keys_well_above_the_noise(kind, epsilon, padding, confidence):
    data = pk.datasets.synthetic(10**9, 50, "uniform", rng=1)
    found = coverage(kind(epsilon, 50, padding), data, 200, confidence)
    error = np.sqrt(confidence * (1 - confidence) / (200 * 50))
    assert found[:2] == pytest.approx([confidence] * 2, abs=4 * error)
    assert found[2] == 1


@both
@pytest.mark.parametrize("epsilon", [0.5, 3, 8, 50])
@pytest.mark.parametrize("n", [300, 10**5])
def test_coverage_is_at_least_as_stated_for_rare_keys_and_tiny_counts(kind, epsilon, n):
    found = coverage(kind(epsilon, 100, 2), pk.datasets.synthetic(n, 100, rng=2), 60)
    assert found[:2].min() > 0.95 - 4 * np.sqrt(0.95 * 0.05 / 6000)


@both
def test_a_key_nobody_holds_is_seldom_detected(kind):
    nobody = pk.KVData(tuple(range(100)), [0], [10**6], [], [])
    detected = coverage(kind(1, 100), nobody, 200)[2]
    assert detected == pytest.approx(0.025, abs=4 * np.sqrt(0.025 / 20_000))


def two_binomials(one, other):
    return np.convolve(*(binom.pmf(np.arange(min(n, 2500) + 1), n, p) for n, p in (one, other)))


@pytest.mark.parametrize(
    "groups",
    [
        ((5, 0.3), (7, 0.9)),
        ((0, 0.5), (10**12, 1e-12)),
        ((3, 1.0), (1000, 1e-20)),
        ((60, 0.5), (10**6, 1e-5)),
        ((2000, 0.5), (10**4, 0.04)),
        ((10, 0.5), (10**6, 0.00101)),
    ],
)
def test_tails_match_a_convolution(groups):
    truth = two_binomials(*groups)[::-1].cumsum()[::-1]
    found = at_least(np.arange(len(truth)), *groups)
    if sum(n * p * (1 - p) for n, p in groups) <= EXACT_VARIANCE:
        np.testing.assert_allclose(found, truth, rtol=0, atol=1e-12)
    else:
        for ours, theirs in (found, truth), (1 - found, 1 - truth):
            np.testing.assert_allclose(ours[theirs > 1e-6], theirs[theirs > 1e-6], rtol=0.04)


@pytest.mark.parametrize("m", [pk.PCKVGRR(2, 5850), pk.PCKVUE(8, 10, 3), pk.PCKVGRR(9, 10)])
@pytest.mark.parametrize("confidence", [0.8, 1 - 0.05 / 5850])
def test_exact_coverage_of_frequencies_at_small_counts(m, confidence):
    n, totals = 2000, np.arange(2001)
    low, high, _, _ = interval_ends(m, pk.KVCounts(n, totals, 0 * totals), confidence)
    for h in 0, 1, 7, 100, 1999:
        chances = two_binomials((h, m.b + (m.a - m.b) / m.padding), (n - h, m.b))
        for missed in h / n < low, high < h / n:
            assert chances[missed].sum() <= (1 - confidence) / 2


@pytest.mark.parametrize("m", [pk.PCKVGRR(5, 100), pk.PCKVUE(8, 10), pk.PCKVUE(4, 10)])
@pytest.mark.parametrize("confidence", [0.95, 1 - 1e-5])
def test_exact_coverage_of_means_at_small_counts(m, confidence):
    n, (plus, total) = 400, np.triu_indices(121)
    _, _, low, high = interval_ends(m, pk.KVCounts(n, plus, total - plus), confidence)
    for f in 0.005, 0.03, 0.15:
        reported = m.b + (m.a - m.b) * f
        for mean in 0, 0.5, 0.9, 0.998, 1:
            lean = (1 + m.a * (2 * m.p - 1) * f * mean / reported) / 2
            chances = binom.pmf(total, n, reported) * binom.pmf(plus, total, lean)
            assert chances[(low <= mean) & (mean <= high)].sum() >= confidence


def test_long_sets_move_the_intervals_to_the_truncated_frequency():
    data, m = pk.datasets.diagnoses().grouped, pk.PCKVGRR(4, 10, padding=2)
    truncated = data.frequency + m.predict(data).frequency_bias
    assert coverage(m, data, 40)[0] < 0.2
    assert coverage(m, data, 40, frequency=truncated)[0] > 0.9


@both
def test_widths_match_theorem_4_when_users_are_many(kind):
    data, m = pk.datasets.synthetic(10**10, 5, rng=3), kind(3, 5, padding=4)
    found = m.intervals(m.simulate(data, rng=4))
    for width, variance in [
        (found.frequency_high - found.frequency_low, m.frequency_variance(data.n, data.frequency)),
        (found.mean_high - found.mean_low, m.mean_variance(data.n, data.frequency, data.mean)),
    ]:
        np.testing.assert_allclose(width, 2 * 1.959964 * np.sqrt(variance), rtol=2e-3)


@both
@given(case=extreme_counts())
def test_any_counts_give_nested_intervals_round_the_baseline(kind, case):
    settings, counts = case
    m = kind(*settings)
    plain, narrow, wide = (
        m.estimate(counts, "baseline"),
        *map(m.intervals, [counts] * 2, (0.5, 0.99)),
    )
    for name, least in ("frequency", 0), ("mean", -1):
        low, high = (
            [getattr(each, f"{name}_{end}") for each in (wide, narrow)] for end in ("low", "high")
        )
        ladder = [*low, np.clip(getattr(plain, name), least, 1), *high[::-1]]
        assert np.all(np.diff(ladder, axis=0, prepend=least, append=1) >= -1e-9)
    assert m.b == 0 or np.all(wide.frequency_high > wide.frequency_low)  # unless nobody lies
    assert np.all((wide.mean_high - wide.mean_low)[~wide.detected] == 2)


def test_the_table_is_in_the_datas_units():
    data, m = pk.datasets.diagnoses(), pk.PCKVUE(0.1, 10, padding=10)
    found = m.intervals(m.simulate(data, rng=5))
    frame = found.to_frame(data)
    assert list(frame.columns[1:4]) == ["frequency low", "estimated frequency", "frequency high"]
    assert list(frame["true mean"]) == list(data.to_units(data.mean))
    assert list(frame.columns[-3:]) == ["mean high", "true frequency", "true mean"]
    assert not frame.detected.any() and frame["estimated mean"].isna().all()
    assert set(frame["mean low"]) == {18} and set(frame["mean high"]) == {100}
    assert "95% intervals" in found._repr_html_()


@pytest.mark.parametrize("confidence", [0, 1, 95, -0.5, float("nan"), "0.95", None])
def test_bad_confidence_is_refused(confidence):
    with pytest.raises((TypeError, ValueError), match="confidence"):
        pk.PCKVUE(1, 1).intervals(pk.KVCounts(10, [3], [2]), confidence)


def test_counts_of_another_domain_are_refused():
    with pytest.raises(ValueError, match="d = 3"):
        pk.PCKVUE(1, 3).intervals(pk.KVCounts(10, [3], [2]))
