"""A real upload in real JupyterLab."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.lab import find_chromium, jupyterlab

pytestmark = pytest.mark.skipif(find_chromium() is None, reason="Chromium is not installed")
ROWS = "".join(f"{u};<b>x</b>;1,5\n{u};$5 & $10;4,5\n" for u in range(500))


def test_a_student_uploads_a_file_settles_a_refusal_and_moves_epsilon(tmp_path):
    cell = nbformat.v4.new_code_cell("from pckv_lib.classroom.upload import Upload\nUpload()")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=kernel), tmp_path / "u.ipynb")
    (tmp_path / "mine.csv").write_text(f"user;item;rating\n{ROWS}0;<b>x</b>;1,5\n")
    (tmp_path / "other.csv").write_text("user,key,value\n1,a,1\n2,b,0\n")
    (tmp_path / "large.csv").write_bytes(b"1,a,1\n" * 2_000_000)
    patiently = {"timeout": 120_000}
    with jupyterlab(tmp_path) as lab:
        lab.open("u.ipynb")
        assert lab.run_all() == []
        control = lab.page.locator(".pckv-upload")

        def choose(name):
            with lab.page.expect_file_chooser() as chooser:
                control.locator("button.widget-upload").click()
            chooser.value.set_files(tmp_path / name)

        lab.explorers()
        choose("large.csv")
        expect(control).to_contain_text("large.csv was not read: it has 11.4 MB", **patiently)
        lab.settle()  # the server hangs up on that file, and the page connects again
        choose("mine.csv")
        expect(control).to_contain_text("outside value_range", **patiently)
        expect(control.locator(".pckv-explorer")).to_have_count(0, **patiently)

        for label, typed in {"value_range=": "1, 5", "duplicates=": "mean"}.items():
            control.get_by_label(label).fill(typed, **patiently)
            control.get_by_label(label).press("Enter")
        expect(control).to_contain_text("500 users, 2 keys", **patiently)
        keys = control.locator("tbody td:nth-child(2)")
        expect(keys).to_have_text(["$5 & $10", "<b>x</b>"], **patiently)
        expect(control.locator("tbody td:nth-child(5)")).to_have_text(["4.50", "1.50"])
        [explorer] = lab.explorers()
        before = lab.picture(explorer)
        lab.press(explorer, explorer.locator(".noUi-handle").first, "End")
        assert lab.picture(explorer) != before
        assert control.locator("mjx-container, td b").count() == 0

        box = control.get_by_placeholder("type its name here")
        box.fill("other.csv")
        box.press("Enter")
        expect(control).to_contain_text("2 users, 2 keys", **patiently)
        expect(control.get_by_label("value_range=")).to_have_value("")
        expect(control.get_by_label("duplicates=")).to_have_count(0)
