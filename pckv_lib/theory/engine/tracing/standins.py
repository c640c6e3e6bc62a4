"""The numbers that traced code computes with: linear forms in draws whose values are still open."""

import math
import numbers
import operator
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NoReturn

import numpy as np
import sympy as sp
from sympy.core.sympify import CantSympify

from pckv_lib.theory.engine.tracing.assumptions import Setting, unwatched

ZERO, ONE = sp.S.Zero, sp.S.One
NUMBERS = (int, float, np.integer, np.floating, np.bool_, sp.Expr, numbers.Rational)
NOT_FINITE = frozenset([sp.oo, -sp.oo, sp.nan, sp.zoo])
MAX_ROUNDED = 2**14  # the largest size of a noisy value that is rounded
NOT_LINEAR = "a draw may be added, scaled and compared, but is not linear here"


@lru_cache(2**14)
def do(operation: Callable[..., Any], *operands: sp.Expr) -> Any:
    """sympy's arithmetic is slow, and every path repeats it."""
    return operation(*operands)


@dataclass(eq=False, slots=True)
class Draw:
    """One continuous draw, of scale 1. So far, a uniform one lies between low and high."""

    family: str  # "Uniform", "Laplace", "Exponential" or "Normal"
    path: Any  # the Path that drew it, which settles its comparisons
    low: sp.Expr = ZERO
    high: sp.Expr = ONE
    compared: bool = False  # whether it is in one of the path's conditions


def holds(gap: sp.Expr, strictly: bool, setting: Setting) -> bool:
    """Whether gap > 0, or gap >= 0. The answer must be the same throughout the setting."""
    if setting.always(gap, strictly):
        return True
    if not setting.always(-gap, not strictly):
        setting.refuse(f"the code branches on the sign of {gap}", symbolic=True)
    return False


def _binary(method: Callable[["Real", "Real"], Any], reflected: bool = False) -> Any:
    @unwatched
    def apply(self: "Real", other: Any) -> Any:
        if type(other) is not Real:
            if not isinstance(other, NUMBERS):
                return NotImplemented  # an array then applies it to each of its entries
            numpy = isinstance(other, np.generic)
            other = Real(self.setting, self.setting.number(other), numpy=numpy)
        return method(other, self) if reflected else method(self, other)

    return apply


def _function(formula: Callable[[sp.Expr], sp.Expr], least: int | None = None) -> Any:
    """numpy calls the method `exp` of an object that is given to `np.exp`, and so on."""

    @unwatched
    def apply(self: "Real") -> "Real":
        if self.terms or (least is not None and not self.setting.always(self.offset - least)):
            self.needs_a_value()
        return Real(self.setting, do(formula, self.offset), numpy=True, zeros=self.zeros)

    return apply


def _ufunc(_: Any, ufunc: Any, method: str, *inputs: Any, out: Any = (), **options: Any) -> Any:
    """numpy's own loop over objects does the work, but for what that lacks."""
    if out and type(out[0]) is np.ndarray and out[0].dtype == float and _holds_reals(inputs):
        # In `total += noise`, an array of floats cannot take the stand-ins. A new array does,
        # and Python gives it the name. That is the same only if nothing else holds the old one.
        holders = sys.getrefcount(out[0])
        whole = method == "__call__" and out[0] is inputs[0] and out[0].base is None
        if whole and holders <= _HOLDERS.setdefault("sole", holders):
            return ufunc(*inputs, **options)
        raise TypeError("noise is added in place to a shared array: write a = a + noise")
    plain = [_unwrapped(x) for x in inputs]
    if ufunc in (np.isfinite, np.isinf, np.isnan):
        plain = [np.vectorize(_if_special, otypes=[float])(plain[0])]
    if ufunc.nin == 1 and hasattr(Real, ufunc.__name__) and _holds_reals(inputs):
        return _by_method(ufunc, plain[0], *out)
    if out:
        getattr(ufunc, method)(*plain, out=tuple(map(_unwrapped, out)), **options)
        return out[0]
    result = getattr(ufunc, method)(*plain, **options)
    if type(result) is Real:
        return Real(result.setting, result.offset, result.terms, True, result.zeros)
    return wrapped(result)


def _by_method(ufunc: Any, values: Any, out: Any = None) -> Any:
    """numpy would ask every entry for the method, which a plain number among them lacks."""

    def one(x: Any) -> Any:
        return getattr(x, ufunc.__name__)() if type(x) is Real else ufunc(x)

    result = wrapped(np.frompyfunc(one, 1, 1)(values, out=_unwrapped(out)))
    return result if out is None else out


def _holds_reals(inputs: tuple) -> bool:
    return any(type(x) is Real or getattr(x, "dtype", None) == object for x in inputs)  # noqa: E721


def _unwrapped(x: Any) -> Any:
    return np.asarray(x) if type(x) in (Real, Reals) else x


def _if_special(x: Any) -> Any:
    """A float that is infinite or NaN just if x is."""
    return x if type(x) is not Real else float(x.offset) if x.offset in NOT_FINITE else 0.0


def wrapped(x: Any) -> Any:
    return x.view(Reals) if type(x) is np.ndarray and x.dtype == object else x


class Reals(np.ndarray):
    """An array of stand-ins."""

    __array_ufunc__ = _ufunc


class Real(CantSympify):
    """offset + the total of coefficient·draw over `terms`. Those numbers are sympy expressions.

    `numpy` says whether the real number would be numpy's: its booleans add and invert differently.
    `zeros` holds what was multiplied by 0 to make it, whose signs decide between 0.0 and -0.0.
    """

    __slots__ = ("numpy", "offset", "setting", "terms", "zeros")
    __class__ = float  # type: ignore[assignment]  # so that a test of its type goes a float's way
    __array_ufunc__ = _ufunc

    def __init__(
        self,
        setting: Setting,
        offset: sp.Expr,
        terms: dict[Draw, sp.Expr] | None = None,
        numpy: bool = False,
        zeros: tuple["Real", ...] = (),
    ) -> None:
        self.setting, self.offset, self.terms, self.numpy = setting, offset, terms or {}, numpy
        self.zeros = zeros if zeros and offset is ZERO and not terms else ()

    def needs_a_value(self, *_: Any) -> NoReturn:
        if self.terms:
            self.setting.refuse(
                "a draw may be added, scaled and compared, but not made a float",
                fix="Leave out `float(...)`, and keep it in a list, not in an array of floats.",
            )
        fix = "If this is `math.exp` or the like, use numpy's `np.exp`."
        self.setting.refuse(f"{self.offset} is needed as a plain number", symbolic=True, fix=fix)

    def _termwise(self, other: "Real", operation: Callable[..., Any]) -> "Real":
        terms = dict(self.terms)
        for draw, c in other.terms.items():
            if (total := do(operation, terms.pop(draw, ZERO), c)) is not ZERO:
                terms[draw] = total
        offset = do(operation, self.offset, other.offset)
        return Real(
            self.setting, offset, terms, self.numpy or other.numpy, self.zeros + other.zeros
        )

    def _scaled(self, other: "Real", operation: Callable[..., Any]) -> "Real":
        if other.terms:
            self.setting.refuse(NOT_LINEAR)
        if other.offset in NOT_FINITE and self.terms:
            self.setting.refuse("a draw is scaled by a number that is not finite")
        offset = do(operation, self.offset, other.offset)
        scaled = {draw: do(operation, c, other.offset) for draw, c in self.terms.items()}
        terms = {draw: c for draw, c in scaled.items() if c is not ZERO}
        zeros = (*self.zeros, *other.zeros, self, other)
        return Real(self.setting, offset, terms, self.numpy or other.numpy, zeros)

    def _plus(self, other: "Real") -> "Real":
        return self._termwise(other, operator.add)

    def _minus(self, other: "Real") -> "Real":
        return self._termwise(other, operator.sub)

    def _times(self, other: "Real") -> "Real":
        first, second = (other, self) if other.terms else (self, other)
        return first._scaled(second, operator.mul)

    def _over(self, other: "Real") -> "Real":
        if not other.terms and other.offset is ZERO:
            raise ZeroDivisionError("division by zero")
        return self._scaled(other, operator.truediv)

    def _power(self, other: "Real") -> "Real":
        if other.terms or self.terms:
            self.setting.refuse(NOT_LINEAR)
        if not (other.offset.is_Integer or self.setting.always(self.offset)):
            self.needs_a_value()
        return self._scaled(other, operator.pow)

    def _above(self, other: "Real", strictly: bool = True) -> Any:
        gap = self._minus(other)
        if gap.offset is sp.nan:
            self.setting.refuse("NaN, or infinity with itself, is compared")
        if gap.terms and gap.offset not in NOT_FINITE:
            answer = next(iter(gap.terms)).path.above_zero(gap)
        else:
            answer = holds(gap.offset, strictly, self.setting)
        return np.bool_(answer) if gap.numpy else answer

    def _at_least(self, other: "Real") -> Any:
        return self._above(other, strictly=False)

    def _differs(self, other: "Real") -> Any:
        gap = self._minus(other)
        answer = any(map(self.setting.size, gap.terms.values())) or bool(gap > 0 or gap < 0)
        return np.bool_(answer) if gap.numpy else answer

    def _equals(self, other: "Real") -> Any:
        return self._differs(other) ^ True

    __add__, __radd__ = _binary(_plus), _binary(_plus, True)
    __sub__, __rsub__ = _binary(_minus), _binary(_minus, True)
    __mul__, __rmul__ = _binary(_times), _binary(_times, True)
    __truediv__, __rtruediv__ = _binary(_over), _binary(_over, True)
    __gt__, __lt__ = _binary(_above), _binary(_above, True)
    __ge__, __le__ = _binary(_at_least), _binary(_at_least, True)
    __eq__, __ne__, __pow__ = _binary(_equals), _binary(_differs), _binary(_power)
    __float__ = __hash__ = __repr__ = __format__ = needs_a_value

    exp = _function(lambda x: sp.expand(sp.exp(x)))
    expm1 = _function(lambda x: sp.expand(sp.exp(x)) - 1)
    tanh = _function(lambda x: 1 - 2 / (sp.expand(sp.exp(2 * x)) + 1))
    log = _function(sp.log, least=0)
    log1p = _function(lambda x: sp.log(1 + x), least=-1)
    sqrt = _function(sp.sqrt, least=0)

    def __rpow__(self, base: Any) -> Any:
        if isinstance(base, float) and base == np.e:
            return self.exp()
        return _binary(Real._power, reflected=True)(self, base)

    def __neg__(self) -> "Real":
        return self * -1

    def __pos__(self) -> "Real":
        return self

    def __abs__(self) -> "Real":
        return self if self >= 0 else -self

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __deepcopy__(self, _: Any = None) -> "Real":
        return self

    __copy__ = __deepcopy__

    @unwatched
    def __floor__(self) -> int:
        """Found by comparisons, so each whole number is a path of its own."""
        if not self.terms:
            self.needs_a_value()
        path, reach = next(iter(self.terms)).path, 1
        while True in path.sides(self - reach) or False in path.sides(self + reach):
            if (reach := 2 * reach) > MAX_ROUNDED:
                self.setting.refuse(
                    "a noisy value with no bound is rounded",
                    fix="Clamp it before you round it, or leave out the rounding, which is free.",
                )
        low, high = -reach, reach
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if self > middle else (low, middle)
        return low

    def __ceil__(self) -> int:
        self > 0  # noqa: B015 - numpy gives -0.0 from below 0, so that is a path of its own
        return -math.floor(-self)

    def __trunc__(self) -> int:
        return math.floor(self) if self > 0 else math.ceil(self)

    __int__ = __trunc__

    def __round__(self, digits: int | None = None) -> Any:
        if not self.terms:
            self.needs_a_value()
        if digits is None:
            return math.floor(self + 0.5)
        return math.copysign(round(self * 10**digits) / 10**digits, 1 if self >= 0 else -1)

    def rint(self) -> float:
        return round(self, 0)


_HOLDERS: dict[str, int] = {}


def _count_holders() -> None:
    """How many references an array has during `+=` depends on Python's version, so try it once."""
    total = np.zeros(1)
    total += np.zeros(1, object).view(Reals)


_count_holders()
