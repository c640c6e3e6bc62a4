"""Run a function along every path that its draws can take, and add up the paths' chances."""

import inspect
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from typing import Any

import numpy as np
import sympy as sp

from pckv_lib.theory.engine.integrating.systems import Integrator, System
from pckv_lib.theory.engine.tracing import replay
from pckv_lib.theory.engine.tracing.assumptions import Refusal, Setting, T, in_powers
from pckv_lib.theory.engine.tracing.generator import OffScript, Scripted
from pckv_lib.theory.engine.tracing.outcomes import Outcome, Reader, kinds, leaves, mapped, same
from pckv_lib.theory.engine.tracing.paths import Path, system
from pckv_lib.theory.engine.tracing.progress import Progress
from pckv_lib.theory.engine.tracing.standins import Real
from pckv_lib.theory.engine.tracing.watch import CLOSE_LOOK, Watch
from pckv_lib.theory.symbols import epsilon

MAX_PATHS = 250_000
LINES_IN_A_PATH = 500  # a longer path counts as several
TRIAL = 300  # after this many paths the rest are forecast, and after ten times as many, closely
KEPT_PATHS = 60  # over all calls, for the comparison with floats; but at least two of each call
FLOAT_BUDGETS = (0.3, 12.0, 100.0)  # at which that comparison is made
NEGLIGIBLE = 1.2345e-7  # a chance that floats may get wrong, or lose
# For each outcome and product of factors, how many paths lead to it under each set of conditions.
Found = dict[Outcome, dict[tuple[int, ...], Counter[System | None]]]


class Walker:
    """Runs a function along its paths."""

    def __init__(self, function: Callable[..., Any], setting: Setting) -> None:
        self.function, self.setting, self.rng = function, setting, Scripted()
        self.integrator, self.watch = Integrator(setting), Watch(function, setting)

    def paths(self, args: tuple) -> Iterator[tuple[Path, Any]]:
        """Each path of function(*args, rng), with its report."""
        script: list[list[int]] = []
        while True:
            path = Path(self.integrator, script)
            report = mapped(self._call(args, path), same)
            for item in leaves(report) if self.setting.as_sent and type(report) is not int else ():
                for factor in item.zeros if type(item) is Real else ():
                    factor >= 0  # noqa: B015 - it decides between 0.0 and -0.0, and so is a branch
            if path.depth < len(script):
                self.setting.refuse("the same draws led somewhere else on an earlier call")
            yield path, report
            while script and script[-1][0] + 1 == script[-1][1]:
                script.pop()
            if not script:
                return
            script[-1][0] += 1

    def confirmed(self, args: tuple, path: Path, report: Any) -> Any:
        """The path's report with the types that floats give it.

        A test of a stand-in's type may hide a branch that floats take only at some budgets. But
        then they run some instruction that the stand-ins did not, whatever the budget.
        """
        traced = set(self.watch.steps)
        function = partial(self.watch.call, self.function) if traced else self.function
        sent = replay.confirmed(function, args, path, report, self.rng)
        if self.watch.steps != traced:
            self.setting.refuse("it asks for the type of a number that is traced", symbolic=True)
        return sent

    def _call(self, args: tuple, path: Path) -> Any:
        try:
            return self.watch.call(
                self.function, *map(replay.fresh, args), self.rng.following(path)
            )
        except (Exception, SystemExit) as error:
            self.watch.compare(thoroughly=True)
            failure = error
        # The error is the code's own if it also happens with floats, and is then raised so.
        symbols = [x.offset.free_symbols - {epsilon} for x in leaves(args) if type(x) is Real]
        nested = sum(type(x) is Real for x in args) < len(symbols)
        draws = None
        if not (nested or any(symbols) or self.setting.given):
            draws = replay.aimed(path)
        if draws is not None:
            with suppress(OffScript, SystemExit):
                replay.rerun(self.function, args, path, draws, self.rng)
        elif not isinstance(failure, TypeError | AttributeError | SystemExit):
            raise failure
        self.setting.refuse(f"it raised {type(failure).__name__}: {failure}", symbolic=True)


class Tables:
    """The law of function(*args, rng) for each tuple in `calls`.

    If the setting is `as_sent`, each path is run again with plain floats. It must return what the
    stand-ins did, and reports that would not be sent alike, such as 1 and True, are kept apart.
    """

    def __init__(
        self, function: Callable[..., Any], calls: Sequence[tuple], setting: Setting
    ) -> None:
        _require_fit(function, calls[0])
        self._walker, self._calls = Walker(function, setting), calls
        self._walker.watch.closely = setting.as_sent
        self.setting, self.integrator = setting, self._walker.integrator
        self.reader = Reader(setting)
        self.depth = self._paths = 0  # the most draws on one path
        self.systems: set[System] = set()
        self._factors: dict[sp.Expr, int] = {}
        self._first: list[list[tuple[Path, Any]]] = []
        try:
            with Progress("Tracing") as progress, np.errstate(all="ignore"):
                found = [self._walk(i, progress) for i in range(len(calls))]
        except Refusal as refusal:
            setting.refusal = None
            self._walker.watch.compare(thoroughly=True)  # which may be the cause
            raise refusal from None
        setting.place = str
        if all(outcome.shape is None for law in found for outcome in law):
            raise TypeError("the function returns nothing: it needs a `return` with its report")
        self.laws = self._added(found)

    def _walk(self, call: int, progress: Progress) -> Found:
        found: Found = defaultdict(lambda: defaultdict(Counter))
        walker, args, factors = self._walker, self._calls[call], self._factors
        self._first.append(first := list[tuple[Path, Any]]())
        kept = max(2, KEPT_PATHS // len(self._calls))
        for path, report in walker.paths(args):
            sent = walker.confirmed(args, path, report) if self.setting.as_sent else report
            shape, spread, entries = self.reader.outcome(sent, path)
            kind = kinds(sent, self.setting) if self.setting.as_sent else ()
            rest = None
            if path.conditions:
                held = set(map(id, path.bearing_on(entries)))
                others = [condition for condition in path.conditions if id(condition) not in held]
                rest = system(others) if others else None
            product = sorted([factors.setdefault(x, len(factors)) for x in path.coins(entries)])
            found[Outcome(shape, kind, spread)][tuple(product)][rest] += 1
            if rest or spread:
                self.systems.update(filter(None, [rest, spread and spread.system]))
            if len(first) < kept:
                first.append((path, report))
            self._count(call, path, progress)
        walker.watch.compare(thoroughly=True)
        return found

    def _count(self, call: int, path: Path, progress: Progress) -> None:
        """Refuse work that looks too long, and show a bar for work that is long."""
        self._paths += 1 + len(path.conditions)
        self.depth = max(self.depth, len(path.tape))
        work = self._paths + self._walker.watch.lines / LINES_IN_A_PATH
        if work > TRIAL:
            done = 1.0
            for taken, options in reversed(path.script):
                done = (taken + done) / options
            share = (call + done) / len(self._calls)
            sure = work > 10 * TRIAL
            if work > MAX_PATHS * share * (1 if sure else 100):
                self.setting.refuse(f"there look to be more than {MAX_PATHS:,} paths")
            progress.reached(share, sure * work / share)

    def _integrated(self, paths: tuple[tuple[int, ...], Counter]) -> tuple[tuple[int, ...], int]:
        """Paths with the same coins, as a product and a count. Their conditions are one factor."""
        product, counts = paths
        if not any(counts):
            return product, counts[None]
        chance = self.integrator.chance(filter(None, counts.elements())) + counts[None]
        return (*product, self._factors.setdefault(chance, len(self._factors))), 1

    def _added(self, found: list[Found]) -> list[dict[Outcome, Any]]:
        """sympy's expressions are far too slow to add up, so this is done in a field."""
        work = sum(3 * len(each.draws) ** 2 for each in self.systems)
        with Progress("Integrating") as progress:
            products = [
                {y: frozenset(map(self._integrated, group.items())) for y, group in law.items()}
                for law in progress.each(found, work)
            ]
        plain, self._back = in_powers(list(self._factors))
        field, (_, *elements) = sp.sfield([T, *plain], domain=sp.QQ)

        @cache
        def power_product(indices: tuple[int, ...]) -> Any:
            powers = (elements[i] ** k for i, k in Counter(indices).items())
            return math.prod(powers, start=field(1))

        @cache
        def total(paths: frozenset) -> Any:
            return sum(count * power_product(indices) for indices, count in paths)

        laws = [{y: total(paths) for y, paths in law.items()} for law in products]
        return [{y: chance for y, chance in law.items() if chance} for law in laws]

    @property
    def inputs(self) -> list[Any]:
        return [args[0] for args in self._calls]

    def expression(self, element: Any, tidy: Callable[[sp.Expr], sp.Expr] = sp.S) -> sp.Expr:
        """A value of a law as an ordinary sympy expression."""
        return tidy(element.as_expr()).xreplace(self._back)

    def require_same_with_floats(self) -> None:
        """The stand-in for ε might take another branch than a float, and draw with other chances.

        So the first paths of each call are traced again with a plain ε, at a few budgets.
        """
        setting = self.setting
        for budget in [float(setting.at)] if setting.at else FLOAT_BUDGETS:
            floats = Setting(at=budget, normal=setting.normal, as_sent=True)
            walker = Walker(self._walker.function, floats)
            walker.watch.lines = CLOSE_LOOK  # which it has had
            for x, first in zip(self.inputs, self._first, strict=True):
                try:
                    with np.errstate(all="ignore"):
                        again = list(islice(walker.paths((x, budget)), len(first)))
                except (ArithmeticError, ValueError):  # floats overflow sooner than real numbers
                    break
                except Refusal as refusal:
                    if floats.overflowed:
                        break
                    raise refusal from None
                numbers = (
                    [replay.in_numbers(report, path, floats.probe) for path, report in paths]
                    for paths in (first, again)
                )
                likely = ([each for each in paths if each[0] > NEGLIGIBLE] for paths in numbers)
                if not floats.overflowed and not all(map(replay.alike, *likely)):
                    setting.refuse(replay.DIFFERS, symbolic=True)
            walker.watch.compare(thoroughly=True)


def _require_fit(function: Callable[..., Any], args: tuple) -> None:
    """A slip in the arguments is the caller's, and no reason to doubt the code."""
    signature = inspect.signature(function, follow_wrapped=False)
    try:
        bound = signature.bind(*args, "rng").arguments
    except TypeError:
        bound = {"rng": None}
    if "rng" in bound and not isinstance(bound["rng"], str):
        raise TypeError(
            f"the function takes ({', '.join(signature.parameters)}), but would be called with "
            f"{len(args)} argument(s) and then rng. pk.law passes the arguments that you give it, "
            "and pk.verify passes an input and ε; a lambda can fill in the others"
        )
