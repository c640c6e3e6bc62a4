from collections import Counter
from importlib.resources import files
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pckv_lib import datasets

BUNDLED = files("pckv_lib.data") / "bundled"


def test_workers():
    workers = datasets.workers()
    assert workers.columns.tolist() == ["earnings", "gender", "age", "region", "education"]
    assert len(workers.dropna()) == len(workers) == 61_395
    assert (workers.age.min(), workers.age.max()) == (21, 64)
    assert workers.iloc[0].tolist() == [20.67, "male", 31, "South", 14]


def test_changing_the_workers_changes_only_that_copy():
    first = datasets.workers()
    first.loc[0, "age"] = 0
    del first["region"]
    assert datasets.workers().loc[0, ["age", "region"]].tolist() == [31, "South"]


def test_diagnoses():
    data = datasets.diagnoses()
    assert (data.n, data.d, data.n_pairs, data.size_counts[0]) == (17_549, 10, 32_578, 5_095)
    assert data.value_range == (18, 100)
    diabetes = data.to_frame().set_index("key").loc["diabetes"]
    assert round(diabetes.frequency, 3) == 0.197
    with (BUNDLED / "diagnoses.csv.gz").open("rb") as file:
        ages = pd.read_csv(file, compression="gzip").query("diagnosis == 'diabetes'").age
    assert round(ages.mean(), 1) == 56.2
    assert diabetes["mean"] == pytest.approx(ages.clip(18, 100).mean())


def test_the_bundle_is_small_and_credits_every_file():
    assert sum(len(path.read_bytes()) for path in BUNDLED.iterdir()) < 10**6
    readme = (BUNDLED / "README.md").read_text(encoding="utf-8")
    assert all(path.name in readme for path in BUNDLED.iterdir() if path.name != "README.md")


def test_gaussian_keys_match_drawing_them_one_by_one():
    keys = np.ceil(abs(np.random.default_rng(0).normal(0, 50, 2_000_000))).astype(int)
    drawn = np.bincount(keys[keys <= 100] - 1)
    data = datasets.synthetic(10**9, 100, rng=1)
    assert (data.n, data.n_pairs, len(data.weights)) == (10**9, 10**9, 100)
    assert stats.chisquare(drawn, drawn.sum() * data.frequency).pvalue > 1e-4


def test_uniform_keys():
    counts = datasets.synthetic(10**6, 100, "uniform", rng=0).weights
    assert 1e-4 < stats.chisquare(counts).pvalue < 1 - 1e-4


@pytest.mark.parametrize(
    ("distribution", "law"),
    [("gaussian", stats.truncnorm(-1, 1)), ("uniform", stats.uniform(-1, 2))],
)
def test_key_means_follow_their_law_and_every_key_has_a_holder(distribution, law):
    data = datasets.synthetic(30_000, 20_000, distribution, rng=0)
    assert (data.frequency > 0).all()
    assert stats.kstest(data.mean, law.cdf).pvalue > 1e-4
    assert datasets.synthetic(10**8, 20_000, distribution, rng=0).mean == pytest.approx(data.mean)


def test_light_tailed_sizes_are_poisson():
    counts = datasets.synthetic_sets(20_000, 30, mean_size=4, rng=0).size_counts
    shares = [*stats.poisson.pmf(range(9), 3), stats.poisson.sf(8, 3)]
    assert counts[0] == 0
    observed = [*counts[1:10], counts[10:].sum()]
    assert stats.chisquare(observed, 20_000 * np.array(shares)).pvalue > 1e-4


def test_heavy_tailed_sizes_follow_the_pareto_mixture():
    data = datasets.synthetic_sets(50_000, 60, "heavy", rng=0)
    for size in (1, 5, 30):
        share = stats.lomax(1.5).expect(lambda rate, size=size: stats.poisson.sf(size - 1, rate))
        assert stats.binomtest(int((data.sizes > size).sum()), data.n, share).pvalue > 1e-4


def test_keys_of_sets_are_drawn_by_rank():
    data = datasets.synthetic_sets(20_000, 10, mean_size=1, rng=0)
    weights = 1 / np.arange(1, 11)
    assert stats.chisquare(data.frequency * data.n, weights / weights.sum() * data.n).pvalue > 1e-4


@pytest.mark.parametrize("draw", [datasets._keys_by_racing, datasets._keys_by_redrawing])
def test_both_ways_draw_sets_without_replacement_by_rank(draw):
    weights = 1 / np.arange(1, 6) / sum(1 / np.arange(1, 6))
    law = Counter()
    for order in permutations(range(5), 3):
        chosen = weights[list(order)]
        law[tuple(sorted(order))] += np.prod(chosen / (1 - np.cumsum(chosen) + chosen))
    keys = draw(np.tile([3, 1], 30_000), 5, np.random.default_rng(0)).reshape(-1, 4)
    seen = Counter(map(tuple, keys[:, :3].tolist()))
    assert stats.chisquare([seen[s] for s in law], [30_000 * p for p in law.values()]).pvalue > 1e-4
    assert stats.chisquare(np.bincount(keys[:, 3]), 30_000 * weights).pvalue > 1e-4


def test_sets_over_many_keys_cost_only_their_pairs():
    data = datasets.synthetic_sets(200_000, 600_000, "heavy", rng=0)  # n × d is over 10¹¹
    assert data.sizes.min() == 1 and data.sizes.max() > 1000


def test_more_users_than_drawn_sets():
    data = datasets.synthetic_sets(10**9 + 7, 5, rng=0)
    assert (data.n, len(data.weights), np.ptp(data.weights)) == (10**9 + 7, 200_000, 1)


@pytest.mark.parametrize("make", [datasets.synthetic, datasets.synthetic_sets])
def test_a_seed_fixes_the_population(make):
    first, again, other = (make(1000, 10, rng=seed).to_frame() for seed in (1, 1, 2))
    assert first.equals(again) and not first.equals(other)


@pytest.mark.parametrize(
    ("make", "arguments", "message"),
    [
        (datasets.synthetic, (0, 5), "n must"),
        (datasets.synthetic, (4, 5), "n must be at least d"),
        (datasets.synthetic, (10, 2.5), "d must"),
        (datasets.synthetic, (10**12, 10**12), "d must"),
        (datasets.synthetic, (10, 5, "zipf"), "distribution"),
        (datasets.synthetic_sets, (10, 5, "fat"), "tail"),
        (datasets.synthetic_sets, (10, 5, "light", 6), "mean_size"),
        (datasets.synthetic_sets, (10**6, 10**7, "light", 10**7), "memory"),
    ],
)
def test_bad_input(make, arguments, message):
    with pytest.raises(ValueError, match=message):
        make(*arguments)


@pytest.mark.parametrize("maker", ["synthetic", "synthetic_sets"])
def test_too_many_keys_are_refused_at_once(maker):
    with pytest.raises(ValueError, match="d must be"):
        getattr(datasets, maker)(10**12, 10**12)
