"""Lesson 7: one user's path through Algorithms 1 to 3."""

import numpy as np
from matplotlib.axes import Axes

from pckv_lib._types import Floats
from pckv_lib.classroom.figures import Draw, explorer
from pckv_lib.classroom.widgets import controls, style
from pckv_lib.data import datasets
from pckv_lib.mechanisms.pckv import PCKV
from pckv_lib.mechanisms.pckv_grr import PCKVGRR
from pckv_lib.mechanisms.pckv_ue import PCKVUE
from pckv_lib.mechanisms.sampling import sample_distribution

__all__ = ["one_user"]

_USERS = {"two diagnoses": 4, "eight diagnoses": 15, "no diagnosis": 17_548}
_MOST_PADDING = 5
_SIGNS = ("−1", "+1")  # every table of chances here has a row for each key and these two columns


@explorer(height=4.0, sharey=True)
def one_user(held: Axes, sampling: Axes, unary: Axes, direct: Axes, /) -> Draw:
    """Four panels with a row for each diagnosis and dummy key: the pairs that one user holds, the
    chance of sampling each key with each sign, and the chances and outcome of a PCKV-UE report and
    of a PCKV-GRR report.
    """
    data = datasets.diagnoses()
    names = [*data.keys, *(f"dummy {j + 1}" for j in range(_MOST_PADDING))]
    held.set(xlim=data.value_range, xlabel="age (years)", ylim=(len(names) - 0.5, -0.5))
    held.set_yticks(range(len(names)), names, size=9)
    held.set_title("The user's set", size=10)
    titles = ("Algorithm 1: sample", "Algorithm 2: UE", "Algorithm 3: GRR")
    for ax, title in zip((sampling, unary, direct), titles, strict=True):
        ax.set(xlim=(-1.25, 1.25), xlabel="chance of −1 | of +1")
        ax.set_xticks([-1, -0.5, 0, 0.5, 1], ["1", "½", "0", "½", "1"])
        ax.set_title(title, size=10)
        ax.axvline(0, color=style.GREY, linewidth=0.6)
    for ax in held.figure.axes:
        ax.axhline(data.d - 0.5, color=style.GREY, linewidth=0.6)
    held.plot([], [], **style.points("truth", label="pair held"))
    held.plot([], [], color=style.ORANGE, alpha=0.25, linewidth=10, label="key sampled")
    for marker, sign in zip("<>", _SIGNS, strict=True):
        held.plot([], [], marker, color=style.BLACK, label=f"outcome {sign}")

    def draw(
        epsilon: float = controls.epsilon(2.0),
        padding: int = controls.slider("padding ℓ", range(1, _MOST_PADDING + 1), 3),
        run: int = controls.slider("run", range(1, 21), 2),
        user: int = controls.choice("user", _USERS),
    ) -> str:
        pairs, rng = data.pairs_of(user), np.random.default_rng(run)
        # Drawn first, so that moving ε changes the chances and not the luck.
        luck, other_luck, *position_luck = rng.random(2 + len(names))
        chances = np.column_stack(sample_distribution(pairs, data.d, padding)[::-1])
        key, side = _pick(chances, luck)
        for ax in held.figure.axes:
            ax.axhspan(key - 0.5, key + 0.5, color=style.ORANGE, alpha=0.25, linewidth=0)
        ages = data.to_units([value for _, value in pairs])
        held.plot(ages, [k for k, _ in pairs], "x", color=style.BLACK)
        _panel(sampling, chances, [(key, side)], style.GREY)

        chances = _report_chances(PCKVUE(epsilon, data.d, padding), key, side)
        sides = (np.array(position_luck)[: len(chances), None] >= chances.cumsum(1)).sum(1)
        sent = [(k, s) for k, s in enumerate(sides.tolist()) if s < 2]
        _panel(unary, chances, sent, style.colour("PCKV-UE"))

        chances = _report_chances(PCKVGRR(epsilon, data.d, padding), key, side)
        told, told_side = _pick(chances, other_luck)
        _panel(direct, chances, [(told, told_side)], style.colour("PCKV-GRR"))
        return (
            f"Sampled: ⟨{names[key]}, {_SIGNS[side]}⟩. PCKV-UE sends "
            f"{(*_SIGNS, '0')[sides[key]]} there, and a sign at {len(sent) - (sides[key] < 2)} "
            f"of the other {len(chances) - 1} positions. "
            f"PCKV-GRR sends ⟨{names[told]}, {_SIGNS[told_side]}⟩."
        )

    return draw


def _report_chances(m: PCKV, key: int, side: int) -> Floats:
    """The chance that the report shows each key with each sign, once the sample is known."""
    chances = np.full((m.d + m.padding, 2), m.b / 2)
    chances[key, side], chances[key, 1 - side] = m.a * m.p, m.a * (1 - m.p)
    return chances


def _pick(chances: Floats, luck: float) -> tuple[int, int]:
    """The row and column on which a uniform number falls."""
    return divmod(int(np.searchsorted(chances.cumsum(), luck, side="right")), 2)


def _panel(ax: Axes, chances: Floats, outcomes: list[tuple[int, int]], colour: str) -> None:
    ax.hlines(range(len(chances)), -chances[:, 0], chances[:, 1], color=colour, linewidth=8)
    for side, (x, marker) in enumerate([(-1.12, "<"), (1.12, ">")]):
        if rows := [row for row, s in outcomes if s == side]:
            ax.plot([x] * len(rows), rows, marker, color=style.BLACK, markersize=7)
