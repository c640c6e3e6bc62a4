"""Typeset statements and calculations, as LaTeX for MathJax and as plain text."""

import re
from typing import Any

import sympy as sp
from sympy.printing.latex import LatexPrinter
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

from pckv_lib.theory.words import GIVEN, NEW_ROW, WIDTH, small, text

Line = tuple[Any, ...]  # words and formulas, in the order in which they are read
LATEX_OPERATORS = {"==": "=", "<=": r"\le", "<": r"\lt", ">=": r"\ge", ">": r"\gt", "!=": r"\ne"}


class _Plain(StrPrinter):
    def _print_Relational(self, expr: Any) -> str:
        operator = "=" if expr.rel_op == "==" else expr.rel_op
        return f"{self._print(expr.lhs)} {operator} {self._print(expr.rhs)}"

    def _print_Dummy(self, expr: Any) -> str:
        return str(expr.name)


class _Latex(LatexPrinter):
    def _print_ExpBase(self, expr: Any, exp: str | None = None) -> str:
        """Keep exponents readable: no stacked fraction or sum in a superscript."""
        power = expr.args[0]
        top, bottom = sp.fraction(power, exact=True)
        if _is_large(power):
            code = rf"\exp\!\left({self._print(power)}\right)"
        elif bottom == 1:
            code = f"e^{{{self._print(power)}}}"
        else:
            above = rf"({self._print(top)})" if top.is_Add else self._print(top)
            code = f"e^{{{above}/{self.parenthesize(bottom, PRECEDENCE['Mul'])}}}"
        return str(self._do_exponent(code, exp))


def _is_large(power: sp.Expr) -> bool:
    stacked_term = power.is_Add and any(sp.denom(term) != 1 for term in power.args)
    return stacked_term or power.has(sp.Sum, sp.Max, sp.Min, sp.log, sp.exp)


def plain(node: Any) -> str:
    return str(_Plain().doprint(node))


def latex(node: sp.Basic) -> str:
    """sympy's LaTeX, with the course's ε, Δf and ln."""
    code = _Latex({"ln_notation": True}).doprint(node)
    code = re.sub(r"\\epsilon(?![a-zA-Z])", r"\\varepsilon", code)
    return code.replace(r"\Delta_{f}", r"\Delta f").replace("<", r"\lt ").replace(">", r"\gt ")


def width(node: sp.Basic) -> float:
    """Roughly how many characters wide the typeset expression is."""
    if isinstance(node, sp.exp):
        return 5 + width(node.exp) if _is_large(node.exp) else 1 + 0.75 * width(node.exp)
    if isinstance(node, sp.Mul | sp.Pow):
        top, bottom = sp.fraction(node, exact=True)
        if bottom != 1:
            return 1 + max(width(top), width(bottom))
        return sum(width(part) + 2 * part.is_Add for part in node.args)
    if not node.args:
        return min(len(str(node)), 5 if node.is_number else 1.5)
    gap = 2.5 if node.is_Add or node.is_Relational else 1
    name = 0 if node.is_Add or node.is_Relational or isinstance(node, sp.Indexed) else 3
    return name + sum(map(width, node.args)) + gap * (len(node.args) - 1)


def expression_rows(expr: sp.Expr) -> list[str]:
    """An expression on one row, or a long sum broken between its terms."""
    if not expr.is_Add or width(expr) <= WIDTH:
        return [latex(expr)]
    rows, used = [""], 0.0
    for term in expr.as_ordered_terms():
        code = latex(term)
        if used and used + width(term) > WIDTH - 6:
            rows.append(r"\qquad {}")
            used = 0
        rows[-1] += code if code.startswith("-") or not rows[-1] else f" + {code}"
        used += width(term) + 2.5
    return rows


def statement_rows(statement: sp.Basic) -> list[str]:
    """A statement on one row, or a long relation with each side on its own."""
    if not statement.is_Relational or width(statement) <= WIDTH:
        return [latex(statement)]
    first, *more = expression_rows(statement.rhs)
    operator = LATEX_OPERATORS[statement.rel_op]
    return [*expression_rows(statement.lhs), rf"\quad {operator} {first}", *more]


def line_rows(line: Line) -> list[str]:
    """Words and formulas, on as many rows as they need."""
    rows, used = [""], 0.0
    for piece in line:
        for part in re.findall(r"\s+|\S+", piece) if isinstance(piece, str) else [piece]:
            size = len(part) if isinstance(part, str) else width(part)
            if not isinstance(part, str):
                first, *more = statement_rows(part)
            else:
                first, more = text(part) or r"\ ", []
            if used and used + size > WIDTH and size > 1:
                rows, used = [*rows, ""], 0
            rows, used = [*rows[:-1], rows[-1] + first, *more], used + size
    return rows


def with_notes(rows: list[str], used: float, *notes: str) -> list[str]:
    """The rows with a remark in small type: beside the last, `used` characters wide, or below."""
    if not any(notes):
        return rows
    remark = r"\qquad " + r" \; ".join(small(note) for note in notes if note)
    if used + sum(map(len, notes)) < WIDTH:
        return [*rows[:-1], f"{rows[-1]} {remark}"]
    return [*rows, remark]


def premise_rows(premises: list[sp.Basic]) -> list[str]:
    rows: list[str] = []
    used = float(WIDTH)
    for premise in premises:
        if rows:
            rows[-1] += ","
        if used + width(premise) > WIDTH:
            rows.append(r"\qquad " if rows else text(GIVEN))
            used = 6
        rows[-1] += rf"\;\; {latex(premise)}"
        used += width(premise) + 3
    return rows


def block(rows: list[str]) -> str:
    """Left-aligned rows of display mathematics."""
    return f"$\\displaystyle \\begin{{aligned}}\n& {NEW_ROW.join(rows)}\n\\end{{aligned}}$"
