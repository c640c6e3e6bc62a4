"""How a proof fails, and how a notebook shows it."""

from typing import Any, Literal

from pckv_lib.theory.engine import typeset

Verdict = Literal["false", "undecided", "contradictory", "withdrawn"]
HEADINGS = {
    "false": "False",
    "undecided": "Could not decide",
    "contradictory": "Contradictory premises",
    "withdrawn": "Not proved",
}


class ProofError(ValueError):
    """A claim was not proved.

    `verdict` is "false", "undecided", "contradictory", or "withdrawn" if it rests on a step whose
    cell has since failed. A false claim has a `counterexample`: a dict of exact values at which
    every premise holds and the claim does not.

    >>> from pckv_lib.theory.symbols import x
    >>> try:
    ...     pk.prove(x**2 >= x)
    ... except pk.ProofError as refusal:
    ...     print(refusal.verdict, refusal.counterexample)
    false {x: 1/2}
    """

    lines: tuple[typeset.Line, ...] = ()  # `detail` as words and formulas, if it can be typeset
    _displayed = False

    def __init__(
        self, verdict: Verdict, detail: str, counterexample: dict[Any, Any] | None = None
    ) -> None:
        super().__init__(verdict, detail, counterexample)
        self.verdict = verdict
        self.detail = detail
        self.counterexample = counterexample

    def __str__(self) -> str:
        return f"{HEADINGS[self.verdict]}: {self.detail}"

    def at(self, place: str) -> "ProofError":
        """The same refusal, which first says where in the proof it happened."""
        return refusal(
            self.verdict, (f"{place}:",), *self.lines, counterexample=self.counterexample
        )

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(str(self))

    def _repr_latex_(self) -> str | None:
        rows = [row for line in self.lines for row in typeset.line_rows(line)]
        return typeset.block([rf"\textbf{{{HEADINGS[self.verdict]}:}}", *rows]) if rows else None

    def _render_traceback_(self) -> list[str]:
        """IPython prints these lines in place of the traceback."""
        from IPython.display import display

        if not self.lines:
            return [f"ProofError: {self}"]
        if not self._displayed:  # IPython asks again, for its history
            self._displayed = True
            display({"text/latex": self._repr_latex_(), "text/plain": str(self)}, raw=True)
        return ["ProofError: this step was refused, so the cell stopped here."]


def refusal(
    verdict: Verdict, *lines: typeset.Line, counterexample: dict[Any, Any] | None = None
) -> ProofError:
    """The error whose message is these lines of words and formulas."""
    detail = " ".join("".join(map(typeset.plain, line)) for line in lines)
    error = ProofError(verdict, detail, counterexample)
    error.lines = lines
    return error
