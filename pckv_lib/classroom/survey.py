"""A live randomized-response survey: each student makes a report, and the instructor counts them.

A report such as `RR-yes-1.5-kqzbhmtw` holds the randomized answer, the ε it was made with, and a
random ticket. The ticket says nothing about the answer: it lets a quoted report be counted once.
"""

import math
import re
import secrets
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import ipywidgets as widgets
import numpy as np

from pckv_lib import _checks as check
from pckv_lib import _display as display
from pckv_lib.classroom.widgets import style
from pckv_lib.classroom.widgets.forms import Form, kept
from pckv_lib.classroom.widgets.picture import Picture
from pckv_lib.mechanisms.grr import GRR
from pckv_lib.mechanisms.oracle import Counts

__all__ = ["Form", "Note", "Tally", "instructor_form", "respond", "student_form", "tally"]

LETTERS = "bcdfghjkmnpqrstvwxz"  # no vowels, so that a ticket never spells a word
# A paste may lose its line breaks, so anything may touch a report. But a ticket that was cut short
# must not borrow the next report's "rr".
_REPORT = re.compile(
    rf"rr-(yes|no)-(\d+(?:[.,]\d+)?(?:e-\d+)?)-([{LETTERS}]{{8}})(?!r?-(?:yes|no)-)"
)
_DAMAGED = re.compile(r"(?<![a-z])rr ?-|(?:yes|no) ?- ?\d")
_BARE = re.compile(r"(?<![a-z])(?:yes|no)(?![a-z])")
_ANOTHER = "If the class is asked a different question, copy this cell's code into a new cell."
_CHAT, _REPEAT = "holds no report", "repeats a report"


def respond(answer: str, epsilon: float) -> str:
    """One student's report, from their true answer "yes" or "no". Each call spends ε again.

    It takes no seed: anyone who knew the seed could undo the randomization.
    """
    word = answer.strip().lower() if isinstance(answer, str) else answer
    truth = check.choice("answer", word, ("no", "yes")) == "yes"
    report = GRR(epsilon, 2).perturb([truth], rng=None)[0]
    ticket = "".join(secrets.choice(LETTERS) for _ in range(8))
    return f"RR-{'yes' if report else 'no'}-{float(epsilon):g}-{ticket}"


class Note(NamedTuple):
    """A line of the paste, numbered from 1, with something in it that was not counted.

    `text` is the line, or only the part in question if the line holds several reports.
    """

    line: int
    text: str
    reason: str


@dataclass(frozen=True, repr=False)
class Tally:
    """The numbers of reports that say yes and no, and what they show about those who reported."""

    yes: int
    no: int
    epsilon: float
    notes: tuple[Note, ...] = ()

    def __post_init__(self) -> None:
        yes, no = check.whole("yes", self.yes, least=0), check.whole("no", self.no, least=0)
        check.set_fields(self, yes=yes, no=no, epsilon=check.epsilon(self.epsilon))

    @property
    def n(self) -> int:
        """The number of reports counted."""
        return self.yes + self.no

    @property
    def estimate(self) -> float:
        """The share whose true answer is yes. Unbiased, and so not clipped to [0, 1]."""
        return float(self._oracle().estimate(Counts(self.n, np.array([self.no, self.yes])))[1])

    @property
    def margin(self) -> float:
        """Half the width of the 95% error bar, by the normal approximation."""
        return 1.96 * math.sqrt(self._oracle().variance(self.n))

    def _oracle(self) -> GRR:
        if self.n == 0:
            raise ValueError("an estimate needs at least one report, and none was counted")
        return GRR(self.epsilon, 2)

    def picture(self) -> Picture:
        """The reports' share of yes beside the estimate and its error bar."""
        estimate, margin = 100 * self.estimate, 100 * self.margin
        fig = style.figure(2.1)
        ax = fig.subplots()
        ax.axvspan(0, 100, color=style.LIGHT, alpha=0.35, linewidth=0)
        ax.plot(100 * self.yes / self.n, 1, "^", color=style.GREY, markersize=9)
        ax.errorbar(estimate, 0, xerr=margin, fmt="o", color=style.colour("GRR"), capsize=6, lw=2)
        ax.set_yticks([0, 1], ["true answers (estimate, 95% bar)", "reports"])
        ax.set(ylim=(-0.6, 1.6), xlabel="share of yes (%); possible shares are shaded")
        reports = f"{self.n:,} report{'s' * (self.n > 1)}"
        ax.set_title(f"{estimate:z.0f}% ± {margin:.0f} points, from {reports}")
        return Picture(fig, f"An estimate with its error bar. {self._summary()}")

    def _summary(self) -> str:
        if self.n == 0:
            return (
                f"No report was counted. A report looks like RR-yes-{self.epsilon:g}-kqzbhmtw. For "
                "a poll or a show of hands, use survey.Tally(yes, no, epsilon)."
            )
        words = (
            f"Reports counted at ε = {self.epsilon:g}: {self.yes:,} yes and {self.no:,} no. "
            f"Estimated true share of yes: {self.estimate:z.0%} ± {100 * self.margin:.0f} points."
        )
        if not 0 <= self.estimate <= 1:
            words += " The noise has pushed the estimate outside 0% to 100%."
        return words + " With under 20 reports the error bar is only a rough guide." * (self.n < 20)

    def __repr__(self) -> str:
        notes = [f"line {note.line} {note.reason}: {note.text}" for note in self.notes]
        return "\n".join([self._summary(), *notes])

    def _repr_html_(self) -> str:
        html = f"<p><b>{display.text(self._summary())}</b></p>"
        groups: dict[str, list[str]] = {"": [], _REPEAT: [], _CHAT: []}
        for line, text, reason in self.notes:
            kind = next((kind for kind in (_REPEAT, _CHAT) if reason.startswith(kind)), "")
            groups[kind].append(f"<li>Line {line} {reason}: <code>{display.text(text)}</code></li>")
        titles = "Not counted: please check", "Repeats, which do no harm", "Other lines"
        for title, (harmless, items) in zip(titles, groups.items(), strict=True):
            if items:
                html += f"<details{'' if harmless else ' open'}><summary>{title} ({len(items)})"
                html += f"</summary><ul>{''.join(items)}</ul></details>"
        return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


def tally(text: str, epsilon: float) -> Tally:
    """Count the reports in pasted text. Every other line that is not blank is in `.notes`.

    Nothing is guessed. A bare "yes" is not counted, since it may never have been randomized.
    """
    if not isinstance(text, str):
        raise TypeError(f"text must be one string with all the reports in it, got {text!r}")
    wanted = float(f"{check.epsilon(epsilon):g}")
    notes = []
    copies = defaultdict(list)
    for number, line in enumerate(text.splitlines(), start=1):
        plain = _plain(line)
        reports, between = list(_REPORT.finditer(plain)), _REPORT.sub("\n", plain).split("\n")
        crowded = len(reports) > 1
        for report in reports:
            answer, spent, ticket = report.groups()
            place = number, report[0] if crowded else line.strip()
            copies[ticket].append((place, answer, float(spent.replace(",", "."))))
        for rest in between if crowded else [" ".join(between)]:
            place = number, (rest if crowded else line).strip()
            if _DAMAGED.search(rest):
                notes.append(Note(*place, "holds a damaged report"))
            elif _BARE.search(rest):
                notes.append(Note(*place, "has a yes or no that is not part of a report"))
            elif rest.strip() and not reports:
                notes.append(Note(*place, _CHAT))
    counts = {"yes": 0, "no": 0}
    for found in copies.values():
        (first, answer, spent), *repeats = found
        if any(repeat[1:] != (answer, spent) for repeat in repeats):
            notes += [Note(*copy[0], "holds a report whose copies disagree") for copy in found]
            continue
        if spent == wanted:
            counts[answer] += 1
        else:
            notes.append(Note(*first, f"holds a report made with ε = {spent:g}, not {wanted:g}"))
        notes += [Note(*repeat[0], f"{_REPEAT} of line {first[0]}") for repeat in repeats]
    return Tally(counts["yes"], counts["no"], epsilon, tuple(sorted(notes)))


def _plain(line: str) -> str:
    """Undo what chat programs do to text: capitals, wide letters, dashes, invisible marks."""
    swaps = {"Pd": "-", "Cf": ""}
    letters = unicodedata.normalize("NFKC", line).lower().replace("\N{MINUS SIGN}", "-")
    return "".join(swaps.get(unicodedata.category(letter), letter) for letter in letters)


def student_form(epsilon: float) -> Form:
    """Two buttons. Pressing one replaces both by a report, so the screen keeps no true answer.

    Running its cell again shows the same report. For another question, use another cell.
    """
    return kept(_student_form, check.epsilon(epsilon))


def instructor_form(epsilon: float) -> Form:
    """A box to paste the chat into, above the estimate, its error bar and what was not counted.

    Running its cell again keeps what was pasted.
    """
    return kept(_instructor_form, check.epsilon(epsilon))


def _student_form(epsilon: float) -> Form:
    box = widgets.VBox()

    def button(answer: str) -> widgets.Button:
        def press(_: widgets.Button) -> None:
            if len(box.children) > 1:  # a double click must not make a second report
                report = f'<code style="user-select:all">{respond(answer, epsilon)}</code>'
                words = f"Send this, once and unchanged: <b>{report}</b><br>{_ANOTHER}"
                box.children = [widgets.HTML(words)]

        made = widgets.Button(description=answer)
        made.on_click(press)
        return made

    prompt = widgets.HTML(f"Press your true answer. It will be randomized with ε = {epsilon:g}.")
    box.children = [prompt, widgets.HBox([button("yes"), button("no")])]
    return Form(box, "A form with a yes and a no button, which makes your report.", ("yes", "no"))


def _instructor_form(epsilon: float) -> Form:
    paste = widgets.Textarea(
        placeholder="Paste the chat here", rows=6, layout={"width": "98%", "max_width": "800px"}
    )
    chart, words = (widgets.HTML(layout={"max_width": "800px"}) for _ in range(2))
    draw = lru_cache(1)(lambda yes, no: Tally(yes, no, epsilon).picture().html())

    def update(_: Any) -> None:
        result = tally(paste.value, epsilon)
        words.value = result._repr_html_()
        chart.value = draw(result.yes, result.no) if result.n else ""

    paste.observe(update, "value")
    box = widgets.VBox([paste, chart, words])
    return Form(box, "A box to paste the class's reports into.", (paste.placeholder,))
