from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd
import pytest

import pckv_lib as pk

DATA = pk.KVData((0, 1, 2), [1, 3], [50, 50], [0, 0, 1, 2], [1, 1, 0, -1])


def test_a_series_of_counts_is_read_by_label():
    m, counts = pk.GRR(2, 3), pd.Series([0] * 10 + [1] * 20 + [2] * 70).value_counts()
    assert m.estimate(counts) == pytest.approx([-0.01, 0.14, 0.87], abs=0.005)
    assert list(m.simulate_histogram(counts, 0)) == list(m.simulate_histogram([10, 20, 70], 0))
    assert (
        list(pk.Counts(100, counts)) == list(pk.KVCounts(200, counts, counts).plus) == [10, 20, 70]
    )
    assert list(m.estimate(pd.Series([2, 2, 0]).value_counts())) == list(m.estimate([1, 0, 2]))
    assert pk.GRR(50, 2).estimate(pd.Series([True, True, True, False]).value_counts())[1] == 0.75
    words = pd.Series(list("abbccc")).value_counts()
    assert list(m.estimate(words.sort_index())) == list(m.estimate([1, 2, 3]))
    with pytest.raises(ValueError, match="sorted by size"):
        m.estimate(words)


@pytest.mark.parametrize(
    ("maker", "reader", "users"),
    [
        (pk.PCKVUE(1, 3, 3), pk.PCKVGRR(1, 3, 3), DATA),
        (pk.PCKVUE(1, 3, 3), pk.PCKVUE(1, 3, 4), DATA),
        (pk.PCKVGRR(1, 3, 3), pk.PCKVGRR(2, 3, 3), DATA),
        (pk.KVUE(1, 3), pk.PrivKV(1, 3), DATA),
        (pk.OUE(1, 3), pk.GRR(1, 3), [0, 1]),
        (pk.GRR(1, 3), pk.GRR(2, 3), [0, 1]),
    ],
)
def test_counts_of_another_mechanism_are_refused(maker, reader, users):
    for counts in maker.simulate(users, 0), maker.aggregate(maker.perturb(users, 0)):
        with pytest.raises(ValueError, match="counts must come from the mechanism"):
            reader.estimate(counts)
        reader.estimate(replace(counts, source=None))
        eval(repr(maker), {type(maker).__name__: type(maker)}).estimate(counts)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", [pk.PCKVUE, pk.PCKVGRR])
def test_truncation_is_reported(kind):
    short, enough = kind(1, 3, padding=2), kind(1, 3, padding=3)
    counts = short.simulate(DATA, 0)
    for result in counts, short.collect(DATA, 0), short.intervals(counts):
        assert "truncation loses 25% of all pairs" in result._repr_html_()
    with pytest.warns(pk.TruncationWarning, match="25%"):
        short.perturb(DATA, 0)
    enough.perturb(DATA, 0)
    assert enough.collect(DATA, 0).notes == ()
    assert "25% of pairs" in str(short.intervals(counts).to_frame(DATA))


@pytest.mark.filterwarnings("ignore:Some users hold more pairs")
@pytest.mark.parametrize("kind", [pk.PCKVUE, pk.PCKVGRR, pk.Collision])
def test_the_printed_table_says_what_a_chosen_padding_loses(kind):
    m = kind(1, 3, padding=1)
    for found in m.collect(DATA, 0), m.estimate(m.aggregate(m.perturb(DATA, 0))):
        frame = found.to_frame(DATA).round({"mean": 1}).round(2)
        assert all("padding 1 loses 50% of pairs" in s for s in (str(frame), frame._repr_html_()))
    assert "loses" not in str(kind(1, 3, padding=3).collect(DATA, 0).to_frame(DATA))


@pytest.mark.parametrize(
    "m",
    [
        *(kind(1, 3) for kind in (pk.PCKVUE, pk.PCKVGRR, pk.Collision)),
        pk.PCKVUE.from_split(1, 1, 3),
        pk.plan(0.1, 1, 3).mechanism,
    ],
    ids=repr,
)
def test_with_no_padding_a_longer_set_is_refused(m):
    for again in m, eval(repr(m), {type(m).__name__: type(m)}):
        for call in again.perturb, again.simulate, again.collect, again.predict:
            with pytest.raises(ValueError, match=r"up to 3.*padding=.*pk\.choose_padding"):
                call(DATA)
    assert m.padding == 1 and m.collect(pk.datasets.synthetic(100, 3, rng=0), 0).notes == ()


@pytest.mark.parametrize(
    "m",
    [
        pk.GRR(np.log(3), 2),
        pk.OUE(1, 10),
        pk.UE(2 / 3, 1 / 3, 4),
        pk.Laplace(1 / 3, 2),
        pk.PCKVUE(1 / 3, 4, 2, "naive"),
        pk.PCKVGRR.from_split(1 / 3, 2, 4),
        pk.KVUE(1 / 3, 2),
        pk.Collision(1, 3, 2),
        pk.PrivKV(1, 40, np.linspace(-1, 1, 40)),
        pk.PrivKVM(1, 2, 3, 4),
        pk.PrivKVM(1, 2, 3).round(1),
        pk.PrivKVM(1e-6, 2, 1000).round(2, 0.5),
    ],
)
def test_repr_evaluates_to_an_equal_mechanism(m):
    assert eval(repr(m), {type(m).__name__: type(m)}) == m


VAST = 10**12


@pytest.mark.parametrize(
    "call",
    [
        lambda: pk.GRR(1, VAST).aggregate([0]),
        lambda: pk.GRR(1, VAST).simulate([0]),
        lambda: pk.GRR(1, VAST).estimate(pd.Series([0]).value_counts()),
        lambda: pk.OUE(1, VAST).report(0),
        lambda: pk.OUE(1, VAST).perturb([0]),
        lambda: pk.OUE(1, VAST).outputs(),
        lambda: pk.PCKVUE(1, 3, VAST).report([]),
        lambda: pk.PCKVUE(1, 3, VAST).perturb(DATA),
        lambda: pk.PCKVGRR(1, VAST).aggregate([[0, 1]]),
        lambda: pk.PCKVGRR(1, 3, VAST).probability([[0, 1]], []),
        lambda: pk.KVUE(1, VAST).aggregate([[0, 1]]),
        lambda: pk.PrivKV(1, VAST).probability([[0, 1]], []),
    ],
)
def test_a_vast_domain_is_refused(call):
    with pytest.raises(ValueError, match="GB of memory"):
        call()


def test_inputs_are_listed_lazily():
    assert list(islice(pk.PCKVUE(1, VAST).inputs(), 3)) == [(), ((0, 1),), ((0, -1),)]
    assert len(set(pk.KVUE(1, 4).inputs())) == 3**4


@pytest.mark.parametrize(
    ("m", "x"),
    [
        *((m, x) for m in (pk.GRR(1, 3), pk.OUE(1, 3)) for x in (-1, 3, 0.5, "a", [0])),
        *(
            (m, x)
            for m in (pk.PCKVUE(1, 3), pk.PCKVGRR(1, 3), pk.KVUE(1, 3), pk.PrivKV(1, 3))
            for x in ([(3, 1)], [(-1, 1)], [(0, 2)], [(0, np.nan)], [0, 1], 0)
        ),
    ],
)
def test_report_refuses_what_no_user_may_hold(m, x):
    with pytest.raises((ValueError, TypeError), match="(value|keys|pairs).* must"):
        m.report(x, 0)
