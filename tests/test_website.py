"""The site's build: Binder links, the grid of frames, and the frames themselves."""

import io
import json
import re
import subprocess
import sys
from base64 import b64encode
from math import isclose, prod

import nbformat
import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from scripts.website import ROOT, binder, finding, flipbook, grid, inputs, player, revision, slides
from scripts.website.grid import Control
from tests.needs import need


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    monkeypatch.delenv("GITHUB_REPOSITORY", raising=False)
    monkeypatch.delenv("GITHUB_SERVER_URL", raising=False)
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    return tmp_path


@pytest.mark.parametrize(
    ("remote", "repository"),
    [
        ("https://github.com/OWNER/my.kit", "OWNER/my.kit"),
        ("https://user:SECRET@github.com/OWNER/NAME.git/", "OWNER/NAME"),
        ("git@github.com:OWNER/NAME.git", "OWNER/NAME"),
        ("ssh://git@ssh.github.com:443/OWNER/NAME.git", "OWNER/NAME"),
        ("https://github.com/OWNER/NAME?token=SECRET", ""),
        ("https://user:SECRET@example.org/github.com/OWNER/NAME", ""),
        ("../elsewhere", ""),
    ],
)
def test_the_repository_comes_from_the_remote(checkout, remote, repository):
    subprocess.run(["git", "remote", "add", "origin", remote], cwd=checkout, check=True)
    assert binder.repository(checkout) == repository


def test_the_workflow_names_the_repository(checkout, monkeypatch):
    assert binder.link(binder.repository(checkout), "notebooks/07_pckv.ipynb") == ""
    monkeypatch.setenv("GITHUB_REPOSITORY", "OWNER/NAME")
    link = binder.link(binder.repository(checkout), "notebooks/07_pckv.ipynb")
    assert "/v2/gh/OWNER/NAME/HEAD?urlpath=lab%2Ftree%2Fnotebooks%2F07_pckv.ipynb" in link


def test_the_workflow_tests_the_python_of_the_conda_set_up():
    workflow = yaml.safe_load((ROOT / ".github/workflows/ci.yml").read_text())
    version = re.search(r"python=([\d.]+)", (ROOT / "environment.yml").read_text())[1]
    lists = re.findall(r"'(\[.*?\])'", workflow["jobs"]["test"]["strategy"]["matrix"]["python"])
    assert lists and all(version in json.loads(versions) for versions in lists)


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("**Set ε to 0.25 and n to 100.**", {0.25, 100}),
        (r"$\varepsilon = 0.05$, $k = 10{,}000$, or 61,395", {0.05, 10_000, 61_395}),
        (r"$\delta = 10^{-5}$, $2 \times 10^6$, 1e-09", {1e-5, 2e6, 1e-9}),
        ("a billion, 2 million, a hundred thousand, eight", {1e9, 2e6, 1e5, 8}),
        (r"between −1 and $p = 1/2$ or $\tfrac14$", {-1, 0.5, 0.25}),
        ("a belief of 99%", {99, 0.99}),
        (r"a $c^2$ and $\varepsilon_1$ of [lesson 8](08_x.ipynb), Algorithm 4, $$x = 7$$", set()),
    ],
)
def test_numbers_are_read_as_they_are_written(text, numbers):
    assert grid.numbers_in(text) == numbers


def test_an_explorers_text_ends_at_a_heading_or_a_code_cell():
    text, code = new_markdown_cell, new_code_cell
    cells = [text("1\n## Part\n2"), text("3"), code("4"), text("<details>5"), code(""), text("6")]
    assert grid.numbers_in(grid.prose(cells, 2)) == {2, 3, 5}


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.integers(1, 30), min_size=1, max_size=5), st.sets(st.integers(0, 30), max_size=4)
)
def test_the_full_grid_keeps_what_it_must_and_adds_what_fits(sizes, named):
    controls = [
        Control(name, name, list(map(str, range(size))), list(range(size)), size // 2)
        for name, size in zip(["epsilon", *"abcd"], sizes, strict=False)
    ]
    kept = grid.full(controls, " or ".join(map(str, named)))
    musts = [{0, size // 2, size - 1} | named & set(range(size)) for size in sizes]
    for stops, must, size in zip(kept, musts, sizes, strict=True):
        assert stops == sorted(set(stops)) and must <= set(stops) <= set(range(size))
    fine = max(len(musts[0]), min(sizes[0], grid.EPSILON_STOPS))
    assert len(kept[0]) >= fine
    frames = prod(map(len, kept))
    assert frames <= max(grid.FRAMES, fine * prod(map(len, musts[1:])))
    assert frames == prod(sizes) if prod(sizes) <= grid.FRAMES else frames > grid.FRAMES / 2


@pytest.mark.slow
def test_settings_that_the_lessons_name_are_on_the_full_grid():
    """Reads "$d = 44$" and "ε to 0.25" by a rule of its own."""
    need(flipbook.CACHE.exists(), "no frames; run scripts/build_site.py first")
    checked = 0
    for path in sorted(ROOT.glob("notebooks/*.ipynb")):
        lesson = nbformat.read(path, as_version=4)
        for position, book in flipbook.of_lesson(lesson, False, flipbook.CACHE / path.stem).items():
            text = grid.prose(lesson.cells, position)
            plain = re.sub(r"\$\$.*?\$\$|\$|\{,\}|(?<=\d),(?=\d{3})", "", text, flags=re.S)
            for latex, letter in ((r"\varepsilon", "ε"), (r"\ell", "ℓ"), (r"\delta", "δ")):
                plain = plain.replace(latex, letter)
            for control, kept in zip(book.controls, grid.full(book.controls, text), strict=True):
                symbol = "ε" if control.is_epsilon else re.escape(control.label.split()[-1])
                for value in re.findall(rf"\b{symbol}\s+(?:=|to|at)\s+([\d.]*\d)(?![\d^/])", plain):
                    stops = {at for at, n in enumerate(control.numbers) if isclose(n, float(value))}
                    assert stops <= set(kept), (path.name, control.label, value)
                    checked += len(stops)
    assert checked >= 20


SCENE = """
def scene(fig):
    ax = fig.subplots()
    ax.set(xlim=(0, 1), ylim=(0, 4))

    def draw(epsilon, colour):
        ax.fill_between([0, 1], epsilon, color=colour)
        return f"<b>{offset + epsilon:.3f}</b> in {colour}"

    return draw

pk.Explorer(scene, alt='A "bar".', epsilon=[0.5, 1, 2, 3], colour=["red", "blue"])
"""


def toy_lesson(last=SCENE):
    shown = new_output("execute_result", {"text/plain": "Explorer: a bar"})
    sources = ["import numpy as np\nimport pckv_lib as pk\nrng = np.random.default_rng(0)"]
    sources += ["print(rng.random())", "offset = rng.random()"]
    return new_notebook(cells=[*map(new_code_cell, sources), new_code_cell(last, outputs=[shown])])


def test_frames_are_the_explorers_own_pictures_and_are_drawn_once(tmp_path, monkeypatch):
    lesson, store = toy_lesson(), tmp_path / "frames"
    book = flipbook.of_lesson(lesson, full=True, store=store)[3]
    assert len(book.captions) == 8
    assert book.captions["3-0"] == f"<b>{np.random.default_rng(0).random(2)[1] + 3:.3f}</b> in red"
    explorer = finding.run(finding.program(lesson.cells, 3))
    live, _ = explorer.stage.frame({"epsilon": 3, "colour": "red"})
    saved = Image.open(book.folder / "3-0.png").convert("RGB")
    assert abs(np.asarray(live, int) - np.asarray(saved, int)).mean() < 1

    html = player.explorer(book, "../", site=tmp_path / "site")
    assert "<b>" not in html and '"bar"' not in html
    assert len(list(tmp_path.glob("site/frames/*/*.png"))) == 8

    with monkeypatch.context() as patch:
        patch.setattr(finding, "run", None)
        assert flipbook.of_lesson(toy_lesson(SCENE + "# a comment"), True, store)[3] == book
    changed = flipbook.of_lesson(toy_lesson(SCENE.replace("red", "pink")), False, store)[3]
    assert changed.captions["3-0"].endswith("pink")
    assert list(store.iterdir()) == [changed.folder]


def test_frames_are_redrawn_when_a_file_that_drew_them_changes(tmp_path, monkeypatch):
    figures, other = tmp_path / "figures.py", tmp_path / "other.py"
    monkeypatch.setattr(inputs, "loaded", lambda: [str(figures)])

    def drawn(file, text):
        file.write_text(text)
        code = SCENE.replace("offset +", f"int(open({str(figures)!r}).read()) +")
        return flipbook.of_lesson(toy_lesson(code), False, tmp_path / "frames")[3]

    first = drawn(figures, "1")
    assert drawn(other, "2") == first
    second = drawn(figures, "2")
    assert "5.000" in second.captions["3-0"] and second.version != first.version


def test_a_lessons_inputs_are_its_own_figures_and_the_library_that_it_loads():
    code = (
        "from scripts import build_site; from scripts.website import inputs\n"
        "from pckv_lib.classroom.figures import lesson03; lesson03.channel\n"
        "print(*inputs.loaded())"
    )
    files = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert [file for file in files if "notebooks" in file] == [
        "notebooks/source/lesson03/figures.py"
    ]
    assert {"stage.py", "flipbook.py"} <= {file.split("/")[-1] for file in files}
    assert any("bundled" in file for file in files)
    assert not any("marking" in file or file.endswith(".po") for file in files)


def test_a_control_that_changes_the_background_moves_least():
    code = SCENE.replace("color=colour)", "color=colour, label=colour)")
    explorer = finding.run(finding.program(toy_lesson(code).cells, 3))
    settings = flipbook._in_quick_order(explorer, [(e, c) for e in range(4) for c in range(2)])
    assert [colour for _, colour in settings] == [0] * 4 + [1] * 4


def test_a_slider_that_the_text_steps_through_keeps_every_stop():
    sliders = [Control(name, name, [""] * 40, list(range(40)), 0) for name in ("n", "run")]
    assert len(grid.full(sliders, "Then step through\nthe runs.")[1]) == 40
    assert len(grid.full(sliders, "Try another run.")[1]) < 40


def tagged(source, *tags, **more):
    make = new_code_cell if "outputs" in more else new_markdown_cell
    return make(source, metadata={"tags": list(tags)}, **more)


def test_the_revision_page_has_the_tagged_cells_under_their_lessons():
    cells = [tagged("# 1. One"), tagged("## Part\n\nA word.", "definition"), tagged("An aside.")]
    cells += [tagged("A claim.", "theorem", "slide"), tagged("<details>Why.</details>", "proof")]
    lessons = {"01_a": new_notebook(cells=cells), "02_b": new_notebook(cells=[tagged("# 2. Two")])}
    page = revision.page(lessons, "en")
    wanted = ["## [1. One](01_a.ipynb)", "A word.", "A claim.", "<details open>Why.</details>"]
    assert [line for line in page.splitlines()[3:] if line and line[0] != "`"] == wanted


def test_slides_label_results_hide_notes_and_give_an_answers_picture_a_slide(tmp_path, monkeypatch):
    monkeypatch.setattr(player.still, "__defaults__", (tmp_path,))
    Image.new("RGB", (8, 4)).save(png := io.BytesIO(), "png")
    attachments = {"a.png": {"image/png": b64encode(png.getvalue()).decode()}}
    printed = [new_output("stream", text="30%")]
    cells = [
        tagged("# 1. One", "slide"),
        tagged("", "fragment", outputs=printed),
        tagged("", "fragment", "simulated", outputs=printed),
        tagged("Take a vote.", "notes"),
        tagged(
            'So. ![Two [tall]\nbars.](attachment:a.png "d=2")', "slide", attachments=attachments
        ),
    ]
    lessons = {"01_a": new_notebook(cells=cells)}
    slides.write(tmp_path, lessons, lessons, {"01_a": {}}, ["01_a"], "zh")
    html = (tmp_path / "01_a.html").read_text("utf-8")
    assert re.findall('data-label="(.*?)"', html) == [
        "事先保存的结果",
        "模拟结果",
        "事先保存的结果",
    ]
    assert '<aside class="notes"><p>Take a vote.' in html and html.count("Take a vote") == 1
    assert 'alt="Two [tall] bars."' in html.split('class="heading picture"')[1]
    assert "attachment:" not in html


def test_a_menu_of_numbers_keeps_every_option(tmp_path):
    menu = "colour=controls.choice('shade', {'dark': 0, 'mid': 0.5, 'light': 1}))"
    code = SCENE.replace('colour=["red", "blue"])', menu).replace("=colour", "=str(colour)")
    lesson = toy_lesson(f"from pckv_lib.classroom.widgets import controls\n{code}")
    book = flipbook.of_lesson(lesson, full=False, store=tmp_path)[3]
    assert "<select" in player.explorer(book, "", site=tmp_path / "site")
    assert book.controls[1].numbers == []
    users = Control("n", "n", ["a stop"] * 900, list(range(900)), 0)
    assert grid.full([users, book.controls[1]], " ".join(map(str, range(900))))[1] == [0, 1, 2]


def test_only_imports_are_run_for_an_explorer_that_needs_no_more():
    program = finding.program(toy_lesson("pk.figure(3)").cells, 3)
    assert program == "import numpy as np\nimport pckv_lib as pk\npk.figure(3)"


def test_an_explorer_must_end_its_cell():
    with pytest.raises(ValueError, match="must be its cell's last value"):
        finding.run("display(1)")
