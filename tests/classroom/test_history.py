"""A check judges the answer that is on the screen, whatever order the cells ran in."""

import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell
from jupyter_client.manager import start_new_kernel
from traitlets.config import Config

import pckv_lib as pk
from pckv_lib.classroom.course import folders, sources
from pckv_lib.classroom.exercises import checking, history

SETUP = "import math, numpy as np, sympy as sp, pckv_lib as pk"
SYMBOLS = "from pckv_lib.theory.symbols import *"
RIGHT, WRONG = "v = 2 * k * (Delta_f / epsilon) ** 2", "v = 2 * (Delta_f / epsilon) ** 2"
CHECK = "pk.check('5.1', v)"


@pytest.fixture
def notebook(monkeypatch):
    """Runs cells, each a text or (id, text), and returns the last one's value."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    monkeypatch.setattr(checking, "_OWN", {})
    pk.exercise("mine")(lambda function: f"It gave {function(2)}.")
    config = Config({"HistoryManager": {"enabled": False}})
    shell = InteractiveShell.instance(config=config, xmode="Minimal")
    history.notebook()

    def run(*sent):
        for cell in sent:
            name, source = cell if isinstance(cell, tuple) else (None, cell)
            result = shell.run_cell(source, cell_id=name)
        return result.error_in_exec or result.result

    run(SETUP, SYMBOLS)
    yield run
    InteractiveShell.clear_instance()


@pytest.mark.parametrize("first", [RIGHT, WRONG, "v = ..."])
@pytest.mark.parametrize(
    ("second", "error"),
    [
        ("v = 2 * kk", "NameError: name 'kk'"),
        ("\n\nu = 1\nw = 1 / 0\nv = w", "ZeroDivisionError"),
        ("v = 2 * (k", "SyntaxError"),
        ("u = 1\n  v = 2", "IndentationError"),
        ("%%time\nv = kk", "NameError"),
        ("raise KeyboardInterrupt\nv = 1", "KeyboardInterrupt"),
    ],
)
def test_an_earlier_attempt_is_not_judged(notebook, first, second, error):
    feedback = notebook(first, second, "1 / 0", CHECK)  # a later error does not hide it
    assert feedback.status == "wrong" and f"before it set `v`, with {error}" in feedback.message
    assert notebook(RIGHT, CHECK).passed


def test_an_answer_that_was_set_is_judged(notebook):
    assert notebook(f"\n\n\n{RIGHT}\nprint(vv)", CHECK).passed
    assert notebook("[1 / 0 for v in 'a']\ndef f():\n    v = 1", CHECK).passed
    assert notebook("v = kk", f"{RIGHT}\n{CHECK}").passed
    assert notebook(("a", RIGHT), ("a", f"%%time\n{RIGHT}"), CHECK).passed


def test_an_earlier_function_or_helper_is_not_judged(notebook):
    notebook("def twice(x):\n    return 2 * x", "def f(x):\n    return twice(x)")
    assert notebook("pk.check('mine', f)").passed
    assert "set `twice`" in notebook("def twice(x)\n    return x", "pk.check('mine', f)").message
    assert "set `f`" in notebook("def f(x):\n    return (x", "pk.check('mine', f)").message


def test_a_cell_that_was_rewritten_no_longer_answers(notebook):
    for second in ("vv = 1", f"# {RIGHT}"):
        assert "no longer sets `v`" in notebook(("a", RIGHT), ("a", second), CHECK).message
    assert "SyntaxError" in notebook(("a", RIGHT), ("a", "v 2 k"), CHECK).message
    assert notebook(("b", RIGHT), ("a", "pass"), CHECK).passed


def test_another_cell_of_the_lesson_does_not_answer_but_the_students_own_may(notebook):
    lesson = sources.read(folders.source_files()[0])
    own = sources.cell_name("answer", "5.1")
    for other in lesson.cells[0].id, sources.exercises(lesson)[0].answer.id:
        assert "Another cell" in notebook((own, WRONG), (other, RIGHT), CHECK).message
    assert notebook((own, RIGHT), CHECK).passed
    assert notebook((own, "v = ..."), ("8d0c2b1e-52a7-4c5e", RIGHT), CHECK).passed


def test_a_real_kernel_knows_of_cells_before_the_first_check_and_nbgrader_gives_no_mark():
    kernel, client = start_new_kernel()
    marking = "import os; os.environ['NBGRADER_EXECUTION'] = 'autograde'"
    try:
        for source in SETUP, marking, "v = 0.75", "v = 3 / four", "pk.check('0.3', 'no', v)":
            reply = client.execute_interactive(source, output_hook=lambda _: None, timeout=120)
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)
    assert reply["content"]["status"] == "error"
    assert "before it set `v`, with NameError" in reply["content"]["evalue"]


@pytest.mark.parametrize(
    ("formula", "advice"),
    [
        ("np.exp(epsilon) / d", "`sp.exp`"),
        ("math.exp(epsilon) / d", "`sp.exp`"),
        ("(d - 1)^2", "`x**2`"),
        ("np.e^epsilon", "`x**2`"),
        ("d^2", "`x**2`"),
        ("d^epsilon", "`x**2`"),
    ],
)
def test_a_formula_that_python_refuses_gets_advice(notebook, formula, advice):
    feedback = notebook("v = ...", f"v = {formula}", CHECK)
    assert feedback.status == "wrong" and advice in feedback.message
    assert notebook("pk.check('0.4', ..., ...)").status == "unattempted"


@pytest.mark.parametrize("rebinding", ["epsilon = 1.56", "epsilon = epsilon / 2", "k = d"])
def test_a_lost_symbol_is_named_and_the_cure_works(notebook, rebinding):
    message = notebook(f"n = 20000; {rebinding}", RIGHT, CHECK).message
    assert f"`{rebinding.split()[0]}` is no longer a symbol" in message and "`n`" not in message
    assert notebook(message.split("`")[-2], RIGHT, CHECK).passed
    assert "s = sp.Symbol('s'" in notebook("s = 0.1", "pk.check('0.2', s * epsilon)").message


def test_a_proof_that_fails_for_a_lost_symbol_says_so_at_once(notebook, capsys):
    proof = "proof = pk.Chain(a / b, given=[a <= b]).le(1).le(b / sp.Symbol('b', positive=True))"
    notebook("proof = ...", "b = Delta_f / epsilon", ("answer-2-2", proof))
    said = "`b` is no longer a symbol: it is now Delta_f/epsilon. To get it back, run `from"
    assert said in capsys.readouterr().out
    assert said in notebook("pk.check('2.2', proof)").message


def test_a_notebook_survives_exit_and_a_flood_of_displays(notebook, capsys):
    assert "tried to exit" in notebook("pk.check('mine', lambda x: exit())").message
    assert notebook("pk.check('mine', lambda x: len([display(77) for _ in 'four']))").passed
    assert capsys.readouterr().out.count("77") == 3
