"""Why `pk.law` or `pk.verify` gave no answer. A bug in the function is raised as that bug."""

from pckv_lib.theory.errors import ProofError


class Undecided(ProofError):
    """No verdict. `reason` says why, `place` names the line, and `advice` is the way out."""

    def __init__(self, reason: str, place: str = "", advice: str = "") -> None:
        where = f"at {place}: " if place else ""
        super().__init__("undecided", f"{where}{reason}. {advice}".strip())
        self.args = (reason, place, advice)
        self.reason, self.place, self.advice = reason, place, advice


class OutOfReach(Undecided):
    """The code may well be right, but it cannot be read exactly. It can still be sampled."""


class OutsideRandomness(Undecided):
    """The code draws from something other than its `rng`, or reads the clock or a file."""
