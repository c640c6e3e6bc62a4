"""Every lesson in a real JupyterLab."""

import re
import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from pckv_lib.classroom import reopening
from pckv_lib.classroom.course import folders, sources
from tests.browser.lab import jupyterlab

expect.set_options(timeout=120_000)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    for path in folders.lessons_directory().glob("*.ipynb"):
        shutil.copy(path, folder)
    with jupyterlab(folder) as lab:
        yield lab


@pytest.mark.parametrize("lesson", [path.stem for path in folders.source_files()])
def test_it_runs_and_every_slider_moves_its_picture(lab, lesson):
    lab.open(f"{lesson}.ipynb")
    stills = lab.page.locator(".jp-RenderedImage img").count()
    assert lab.run_all() == []
    explorers = lab.explorers()
    assert stills >= len(explorers) >= 2
    assert lab.page.locator("mjx-merror").count() == 0
    for data in lab.outputs():
        if reopening.VIEW in data:
            assert "image/png" in data, f"{data['text/plain']} will have no picture when reopened"
    for explorer in explorers:
        handles = explorer.locator(".noUi-handle").all()
        assert handles
        for handle in handles:
            before = lab.picture(explorer)
            position, last = (float(handle.get_attribute(f"aria-value{x}")) for x in ("now", "max"))
            lab.press(explorer, handle, "End" if position < last / 2 else "Home")
            assert lab.picture(explorer) != before
            assert "drawing failed" not in explorer.inner_text()
            if handle is handles[-1] and lesson != "07_pckv":
                break  # nothing later needs the opening picture
            with lab.new_picture(explorer):
                handle.evaluate("(h, to) => h.closest('.noUi-target').noUiSlider.set(to)", position)
            assert lab.picture(explorer) == before
    if lesson == "07_pckv":
        check_burst(lab, explorers[1])
        check_drag(lab, explorers[1])


def test_a_class_is_surveyed_and_comes_back_another_day(lab):
    notebook = sources.read(folders.source_files()[0])
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    wanted = re.compile(r"class_epsilon =|_form\(|figures\.snoop\(")
    notebook.cells = [code[0], *(cell for cell in code[1:] if wanted.search(cell.source))]
    nbformat.write(notebook, lab.server.folder / "class.ipynb")
    lab.open("class.ipynb")
    assert lab.run_all() == []
    check_typing(lab, lab.explorers()[0])
    check_survey(lab, "class.ipynb")
    check_coming_back(lab, "class.ipynb")


def epsilon_handle(explorer):
    return explorer.locator(".widget-slider", has_text="ε").first.locator(".noUi-handle")


def check_typing(lab, explorer):
    """A typed number moves the slider to the nearest stop, and nonsense leaves it there."""
    box = explorer.get_by_label("value of ε")
    with lab.new_picture(explorer):
        box.fill("2.1")
        box.press("Enter")
    expect(box).to_have_value("2")
    box.fill("much")
    box.press("Enter")
    expect(box).to_have_value("2")


def check_survey(lab, name):
    """A report goes from one form to the other. Both outlast Shift+Enter and closing the tab."""
    page = lab.page
    page.get_by_role("button", name="yes", exact=True).click()
    shown = page.locator(".widget-html b code")
    report = shown.inner_text()
    expect(page.locator(".widget-button")).to_have_count(0)
    prompt = page.locator(".jp-CodeCell", has_text="student_form(").locator(".jp-InputPrompt")
    count = prompt.inner_text()
    prompt.click()
    page.keyboard.press("Shift+Enter")
    expect(prompt).not_to_have_text([count])
    expect(prompt).not_to_contain_text("*")
    expect(shown).to_have_text(report)

    shown.click()  # one click selects the whole report
    page.keyboard.press("ControlOrMeta+C")
    box = page.get_by_placeholder("Paste the chat here")
    box.click()
    page.keyboard.press("ControlOrMeta+V")
    expect(box).to_have_value(report)
    page.keyboard.insert_text(f"\n> {report}\n<i>$x$</i> yes")
    result = page.locator(".widget-vbox", has=box)
    expect(result.locator("details[open] code")).to_have_text(["<i>$x$</i> yes"])

    lab.save()
    lab.close()  # as after a reload, the widgets are then rebuilt from the kernel's state
    lab.open(name)
    counts = "1 yes and 0 no" if "-yes-" in report else "0 yes and 1 no"
    expect(result.get_by_alt_text(counts)).not_to_have_js_property("naturalWidth", 0)
    expect(shown).to_have_text(report)


def check_coming_back(lab, name):
    """Under a new server every widget is its picture, and the step that it names revives it."""
    live, explorers = lab.outputs(), len(lab.explorers())
    pictures = sum("image/png" in data for data in live)
    saved = (lab.server.folder / name).read_bytes()
    lab.restart()
    lab.open(name)
    assert not any(reopening.VIEW in data for data in lab.outputs()), "install the package again"
    expect(lab.page.locator(".jp-RenderedImage img")).to_have_count(pictures)
    assert (lab.server.folder / name).read_bytes() == saved

    menu, item = reopening.STEP.removeprefix("choose ").split(" ▸ ")
    lab.page.get_by_role("menuitem", name=menu, exact=True).click()
    lab.page.locator(".lm-Menu").get_by_text(item, exact=True).click()
    expect(lab.page.locator(".pckv-explorer")).to_have_count(explorers)
    assert lab.finish() == []
    explorer = lab.explorers()[0]
    lab.press(explorer, epsilon_handle(explorer), "End")
    expect(lab.page.get_by_role("button", name="yes", exact=True)).to_be_visible()


def check_burst(lab, explorer):
    """Fifty moves with no pause end on the picture that one slow move gave."""
    handle = epsilon_handle(explorer)
    lab.press(explorer, handle, "End")
    expected = lab.picture(explorer)
    lab.press(explorer, handle, "Home")
    for key in ["ArrowRight"] * 9 + ["ArrowRight", "ArrowLeft"] * 20 + ["End"]:
        lab.page.keyboard.press(key)
    lab.settle()
    assert lab.picture(explorer) == expected


def check_drag(lab, explorer):
    """The picture changes while the mouse button is still down."""
    handle, before = epsilon_handle(explorer), lab.picture(explorer)
    handle.hover()
    box = handle.bounding_box()
    lab.page.mouse.down()
    lab.page.mouse.move(box["x"] - 60, box["y"], steps=5)
    lab.settle()
    during = lab.picture(explorer)
    lab.page.mouse.up()
    assert during != before
