"""Lesson 16: the prefixes that survive, the two ways to split, and consistent estimates."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from pckv_lib.lessons.lesson16 import simulation
from pckv_lib.lessons.lesson16.people import LETTERS
from pckv_lib.lessons.lesson16.simulation import ALPHABET, KEPT

from pckv_lib._types import Floats
from pckv_lib.classroom.figures import Draw, explorer, still
from pckv_lib.classroom.widgets import controls, style
from pckv_lib.mechanisms.hashing.olh import OLH
from pckv_lib.mechanisms.unary import OUE, independent_support

__all__ = ["recall_against_users", "repairs", "standard_errors", "surviving_prefixes"]

_USERS = style.look("OLH", linestyle="-", label="split the users")
_BUDGET = style.look("reference", marker="s", linestyle="--", label="split the budget")
_SIZES, _RUNS = [round(10 ** (half / 2)) for half in range(5, 15)], 40


def _readable(prefix: str) -> str:
    return "".join("_" if c == " " else c if c.isascii() and c.isalnum() else "?" for c in prefix)


@explorer()
def surviving_prefixes(ax: Axes, /) -> Draw:
    """A tree of the six prefixes that are kept in each of eight rounds. Crosses mark those that
    nobody holds.
    """
    words, _ = simulation.population()
    ax.set(xlim=(0.7, LETTERS + 0.5), xticks=range(1, LETTERS + 1))
    ax.set(ylim=(KEPT + 0.4, 0.3), yticks=range(1, KEPT + 1), ylabel="rank of the estimate")
    ax.set_xlabel("round j (_ is a space, and ? is any other byte that is no letter or digit)")
    kinds = (
        (True, style.points("OLH", label="somebody holds it")),
        (False, style.points("mistake", label="nobody holds it")),
    )

    def draw(
        epsilon: float = controls.epsilon(4.0, low=0.5),
        run: int = controls.slider("run", range(1, 6), 1),
    ) -> str:
        rounds = simulation.kept_prefixes(epsilon, np.random.default_rng(run))
        places = {p: (len(p), rank) for kept in rounds for rank, p in enumerate(kept, 1)}
        held = {p: any(word.startswith(p) for word in words) for p in places}
        gap = np.nan, np.nan
        edges = [end for p in places if p[:-1] for end in (places[p[:-1]], places[p], gap)]
        ax.plot(*np.transpose(edges), color=style.LIGHT)
        for real, look in kinds:
            ax.plot(*np.reshape([places[p] for p in places if held[p] == real], (-1, 2)).T, **look)
        for prefix, (j, rank) in places.items():
            colour = style.BLACK if held[prefix] else style.colour("mistake")
            ax.text(j, rank - 0.2, _readable(prefix), ha="center", family="monospace", c=colour)
        found = [word.strip() for word in rounds[-1] if held[word]]
        return f"Real words among the {KEPT} results: {len(found)} ({', '.join(found) or '–'})."

    return draw


@cache
def _recall(epsilon: float, split_users: bool) -> Floats:
    return simulation.recall(epsilon, _SIZES, split_users, _RUNS, np.random.default_rng(0))


@explorer()
def recall_against_users(ax: Axes, /) -> Draw:
    """Recall rises with the number of users. It rises sooner when the users are split than when
    the budget is.
    """
    ax.set(xscale="log", xlim=(250, 1.3e7), ylim=(-0.03, 1.05))
    ax.set(xlabel="users n, drawn from the real people", ylabel=f"recall (mean of {_RUNS} runs)")
    style.ticks(ax.xaxis, [10**power for power in range(3, 8)], ",")

    def draw(epsilon: float = controls.epsilon(low=0.5)) -> str:
        ax.plot(_SIZES, _recall(epsilon, True), **_USERS)
        ax.plot(_SIZES, _recall(epsilon, False), **_BUDGET)
        users = LETTERS * OLH(epsilon, ALPHABET).variance(1)
        budget = OLH(epsilon / LETTERS, ALPHABET).variance(1)
        return (
            f"n times the base variance is {users:,.3g} with the users split, and "
            f"{budget:,.4g} with the budget split: {budget / users:.1f} times as much."
        )

    return draw


@still(height=3.0)
def standard_errors(
    ax: Axes,
    /,
    budgets: Sequence[float],
    split_users: Sequence[float],
    split_budget: Sequence[float],
    n: int,
    r: int,
) -> None:
    """Simulated standard errors lie on the predicted curves, and are lower with the users split."""
    every = np.linspace(min(budgets), max(budgets), 60)
    for look, measured, parts, groups in (_USERS, split_users, 1, r), (_BUDGET, split_budget, r, 1):
        theory = [np.sqrt(groups * OUE(e / parts, ALPHABET).variance(n)) for e in every]
        ax.plot(every, theory, **look)[0].set(marker="", label=f"{look['label']}: theory")
        ax.plot(budgets, measured, **look)[0].set(linestyle="", label="simulation")
    ax.set(yscale="log", xlabel="privacy budget ε", ylabel="standard error of a share")
    style.ticks(ax.yaxis, [0.003, 0.01, 0.03, 0.1, 0.3])
    ax.legend(frameon=False, ncols=2, fontsize="small")


@explorer()
def repairs(ax: Axes, /) -> Draw:
    """Estimated and true shares of the 256 possible first letters. Only seven letters are held."""
    words, holders = simulation.population()
    held = np.bincount([ord(word[0]) for word in words], holders, ALPHABET).astype(np.int64)
    truth, used = held / held.sum(), np.flatnonzero(held)
    ax.set(xlim=(-3, ALPHABET + 2), ylim=(-0.12, 0.58), xlabel="first letter (its byte)")
    ax.set_ylabel("share")
    ways: dict[str, Any] = {
        "none": lambda estimates: estimates,
        "negatives to 0": lambda estimates: np.maximum(estimates, 0),
        "Norm-Sub": simulation.norm_sub,
    }

    def draw(
        epsilon: float = controls.epsilon(low=0.5),
        repair: str = controls.choice("repair", list(ways)),
    ) -> str:
        oracle = OLH(epsilon, ALPHABET)
        support = independent_support(held, oracle.p, oracle.q, np.random.default_rng(0))
        estimates = ways[repair]((support / held.sum() - oracle.q) / (oracle.p - oracle.q))
        style.bars(ax, range(ALPHABET), estimates, 1, color=style.colour("OLH"), label="estimate")
        ax.plot(used, truth[used], **style.points("truth", label="true share, if not 0"))
        return (
            f"{np.sum(estimates < 0)} estimates are negative, and the total is "
            f"{estimates.sum():.2f}. The total squared error is "
            f"{np.sum((estimates - truth) ** 2):.2g}."
        )

    return draw
