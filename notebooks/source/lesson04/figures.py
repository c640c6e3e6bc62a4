"""Figures for lesson 4: unary encoding."""

from collections.abc import Callable, Mapping

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from pckv_lib.classroom.figures import Draw, explorer, still
from pckv_lib.classroom.widgets import controls, style
from pckv_lib.mechanisms.grr import GRR
from pckv_lib.mechanisms.oracle import FrequencyOracle
from pckv_lib.mechanisms.unary import OUE, SUE

__all__ = ["along_the_constraint", "bits", "crossover", "theory_and_simulation"]

_ORACLES: dict[str, Callable[[float, int], FrequencyOracle]] = {"GRR": GRR, "SUE": SUE, "OUE": OUE}


@explorer(sharey=True)
def bits(before: Axes, after: Axes, /, epsilon: float = 1.0) -> Draw:
    """Two grids of bits, a row for each user: a single 1 before flipping, many after."""
    users, d = 14, 16
    values = np.random.default_rng(0).integers(d, size=users)
    own = values[:, None] == np.arange(d)
    for ax, title in ((before, "On the users' devices"), (after, "What they send")):
        ax.set(xlim=(-0.7, d - 0.3), ylim=(users - 0.3, -0.7), xlabel="bit", title=title)
        ax.set(xticks=range(0, d, 3), yticks=range(0, users, 2))
        ax.plot(*np.indices(own.shape)[::-1].reshape(2, -1), ".", color=style.LIGHT, ms=4)
    before.set(ylabel="user")
    square: dict = {"marker": "s", "linestyle": "", "markersize": 9}
    before.plot(values, range(users), color=style.BLACK, **square)

    def draw(
        epsilon: float = controls.epsilon(epsilon, high=10.0),
        oracle: str = controls.choice("mechanism", ["SUE", "OUE"]),
        run: int = controls.slider("run", range(1, 21), 1),
    ) -> str:
        ue = _ORACLES[oracle](epsilon, d)
        # The same uniform numbers at every ε, so that the slider changes few bits at a time.
        sent = np.random.default_rng(run).random(own.shape) < np.where(own, ue.p, ue.q)
        kept, lost, false = own & sent, own & ~sent, ~own & sent
        black: dict = square | {"color": style.BLACK}
        after.plot(*np.nonzero(kept)[::-1], label="true 1, kept", **black)
        after.plot(*np.nonzero(lost)[::-1], label="true 1, lost", fillstyle="none", **black)
        look: dict = {"color": style.colour(oracle), "markersize": 8, "label": "0 flipped to 1"}
        after.plot(*np.nonzero(false)[::-1], "o", **look)
        return (
            f"p = {ue.p:.3f} and q = {ue.q:.3g}. True 1s kept: {kept.sum()} of {users}. "
            f"False 1s: {false.sum()}. To the collector, the two kinds look the same."
        )

    return draw


@explorer()
def along_the_constraint(plane: Axes, cost: Axes, /) -> Draw:
    """The curve of pairs (p, q) that spend ε, and the variance along it, lowest at p = 1/2."""
    grid = 1 / (1 + np.exp(np.linspace(10, -10, 200)))  # dense near 0 and 1, where q turns sharply
    plane.set(xlim=(0, 1), ylim=(-0.06, 1.02), xlabel="p (a 1 stays 1)")
    plane.set(ylabel="q (a 0 becomes 1)", title="Pairs that spend exactly ε")
    plane.plot([0, 1], [1, 0], **style.look("reference", label="symmetric: q = 1 − p"))
    cost.set(xlim=(0, 1), ylim=(0.004, 6000), yscale="log", xlabel="p (a 1 stays 1)")
    cost.set(ylabel="nV₀ (n × base variance)", title="The base variance of each pair")

    def draw(
        epsilon: float = controls.epsilon(3.0),
        p: float = controls.slider("p", [step / 20 for step in range(1, 20)], 0.9),
    ) -> str:
        def q_at(p: ArrayLike) -> np.ndarray:
            return 1 / (1 + np.exp(epsilon) * (1 / np.asarray(p) - 1))

        def base(p: ArrayLike) -> np.ndarray:
            return q_at(p) * (1 - q_at(p)) / (p - q_at(p)) ** 2

        symmetric = SUE(epsilon, 2).p
        ring: dict = {"color": style.BLACK, "fillstyle": "none", "markersize": 14}
        for ax, curve in ((plane, q_at), (cost, base)):
            ax.plot(grid, curve(grid), color=style.BLACK, linewidth=1)
            for name, at in (("SUE", symmetric), ("OUE", 0.5)):
                ax.plot(at, curve(at), **style.points(name, markersize=8))
            ax.plot(p, curve(p), "o", label="your choice", **ring)
        return (
            f"p = {p:g} needs q = {q_at(p):.3g}, and nV₀ is {base(p):.4g}. "
            f"SUE has {base(symmetric):.4g} and OUE {base(0.5):.4g}."
        )

    return draw


@explorer()
def crossover(lines: Axes, winners: Axes, /) -> Draw:
    """GRR's base variance rises with d and crosses OUE's flat line; a map shows which one wins."""
    sizes, budgets = np.unique(np.geomspace(2, 2000, 30).round()), np.linspace(0, 6.2, 63)
    lines.set(xscale="log", yscale="log", xlim=(1.7, 2400), ylim=(1e-3, 1e6))
    lines.set(xlabel="values d", ylabel="nV₀ (n × base variance)", title="At this ε")
    winners.set(yscale="log", xlim=(-0.15, 6.2), ylim=(1.4, 3000), title="Which has the smaller V₀")
    winners.set(xlabel="privacy budget ε", ylabel="values d")
    border = 3 * np.exp(budgets) + 2
    winners.fill_between(budgets, 1, border, color=style.colour("GRR"), alpha=0.3)
    winners.fill_between(budgets, border, 3000, color=style.colour("OUE"), alpha=0.3)
    winners.plot(budgets, border, color=style.GREY)
    winners.text(4.5, 7, "GRR", size=13)
    winners.text(1.1, 250, "OUE", size=13)

    def draw(
        epsilon: float = controls.epsilon(), d: int = controls.count("values d", 44, 2, 2000)
    ) -> str:
        here = {name: make(epsilon, d).variance(1) for name, make in _ORACLES.items()}
        rising = (np.exp(epsilon) + sizes - 2) / np.expm1(epsilon) ** 2
        for name, value in here.items():
            curve = rising if name == "GRR" else np.full(len(sizes), value)
            lines.plot(sizes, curve, **style.line(name, linewidth=2))
            lines.plot(d, value, **style.look(name, label=None))
        lines.axvline(d, color=style.LIGHT, zorder=0)
        winners.plot(epsilon, d, "*", color=style.BLACK, markersize=12, label="your setting")
        return (
            "nV₀: "
            + ", ".join(f"{name} {float(f'{value:.3g}'):,g}" for name, value in here.items())
            + f". At this ε, GRR beats OUE while d is below {3 * np.exp(epsilon) + 2:.1f}."
        )

    return draw


@still()
def theory_and_simulation(
    ax: Axes,
    /,
    epsilons: ArrayLike,
    theory: Mapping[str, ArrayLike],
    simulated: Mapping[str, ArrayLike],
) -> None:
    """Simulated errors lie on the predicted curves. GRR is worst at small ε and best at large ε,
    and OUE is below SUE throughout.
    """
    for name, predicted in theory.items():
        ax.plot(epsilons, predicted, **style.line(name, label=f"{name}, theory"))
        ax.plot(epsilons, simulated[name], **style.points(name, label=f"{name}, simulated"))
    ax.set(yscale="log", xlabel="privacy budget ε", ylabel="mean squared error of a share")
