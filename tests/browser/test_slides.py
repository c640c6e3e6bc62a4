"""The decks on the built site, on a screen of 1280 by 720.

A deck takes seconds to typeset, so a few stand for all unless PCKV_EVERY_PAGE is set.
"""

import os

import pytest
from playwright.sync_api import expect

from pckv_lib.classroom.course.catalogues import OTHERS
from pckv_lib.classroom.course.folders import source_files
from scripts.website import SITE
from tests.browser.visiting import visit

NAMES = ["class", *(path.stem for path in source_files())]
FOLDERS = ["", *(f"{language}/" for language in OTHERS)]
DECKS = [f"{folder}slides/{name}.html" for folder in FOLDERS for name in NAMES]
if not os.environ.get("PCKV_EVERY_PAGE"):
    DECKS = ["slides/class.html", "zh/slides/04_unary_encoding.html"]
FROM_DISK = (SITE / "slides" / "02_laplace_proof.html").as_uri()  # as with no network

# What is wrong with each slide, once all of its steps are shown.
FAULTS = """async () => {
    const faults = [];
    for (const [at, slide] of Reveal.getSlides().entries()) {
        const {h, v} = Reveal.getIndices(slide);
        Reveal.slide(h, v, 99);
        await Promise.all([...slide.querySelectorAll('img')].map(image => image.decode()));
        const say = fault => faults.push(`slide ${at + 1}: ${fault}`);
        const size = element => parseFloat(getComputedStyle(element).fontSize);
        const foot = slide.querySelector('footer')?.getBoundingClientRect().top ?? 720;
        const parts = slide.querySelectorAll('div, p, pre, table, img, mjx-math');
        const boxes = [...parts].filter(part => !part.closest('footer'))
            .map(part => part.getBoundingClientRect());
        if (boxes.some(box => box.left < 0 || box.right > 1280)) say('too wide');
        if (boxes.some(box => box.top < 0 || box.bottom > foot)) say('too tall');
        if (size(slide) < 22) say(`type of ${size(slide)} px`);
        if ([...slide.querySelectorAll('pre')].some(code => size(code) < 17)) say('small code');
        if ([...slide.querySelectorAll('img')].some(image => image.width < 600)) say('small plot');
        if (slide.querySelector('mjx-merror') || /[$]/.test(slide.innerText)) say('raw formula');
    }
    return faults;
}"""


@pytest.fixture(scope="module")
def screen():
    with visit(viewport={"width": 1280, "height": 720}) as visitor:
        yield visitor


def ready(page):
    page.wait_for_selector(".reveal.ready")
    return page


def go_to(screen, selector, text=""):
    """Show the start of lesson 2's first slide with such an element, and return that slide."""
    page = screen.page
    if not page.url.startswith(FROM_DISK):
        page.goto(FROM_DISK)
    slide = ready(page).locator(f"section section:has({selector})", has_text=text).first
    slide.evaluate("slide => { const {h, v} = Reveal.getIndices(slide); Reveal.slide(h, v, -1) }")
    return slide


def place(page):
    return page.evaluate("Reveal.getIndices()")


@pytest.mark.parametrize("path", DECKS)
def test_every_slide_fits_and_nothing_comes_from_outside(screen, path):
    page = ready(screen.open(path))
    assert page.evaluate("Reveal.getTotalSlides()") > 10
    assert page.evaluate(FAULTS) == []
    assert [url for url in screen.requests if not url.startswith((screen.url, "data:"))] == []
    assert screen.errors == []


def test_a_proof_appears_line_by_line(screen):
    slide = go_to(screen, ".formula", "choice of scale")
    table = slide.locator(".formula mjx-itable").first
    rows, shown = table.locator("> *:visible"), []
    while not rows.count():
        screen.page.keyboard.press("ArrowRight")
    for _ in range(4):
        shown.append(rows.count())
        screen.page.keyboard.press("ArrowRight")
    # The start and the premises, then four steps. The first has its reason in a row of its own.
    assert [*shown, rows.count()] == [2, 4, 5, 6, 7]


def test_a_slider_changes_its_picture_and_not_the_slide(screen):
    page, slide = screen.page, go_to(screen, ".explorer")
    slider, image = slide.locator("input").first, slide.locator("img")
    expect(image).to_be_hidden()  # the question comes first
    page.keyboard.press("ArrowRight")
    here = place(page)
    for move in (
        lambda: slider.press("ArrowRight"),
        lambda: slider.click(position={"x": 3, "y": 9}),
    ):
        before = image.get_attribute("src")
        move()
        expect(image).not_to_have_attribute("src", before)
        assert place(page) == here
    assert "Answer" not in slide.inner_text()
    page.keyboard.press("Escape")
    page.keyboard.press("ArrowRight")
    assert "Answer" in page.evaluate("Reveal.getCurrentSlide().innerText")


def test_a_clicker_turns_the_deck_past_a_slider_or_an_enlarged_picture(screen):
    page, slide = screen.page, go_to(screen, ".explorer")
    page.keyboard.press("PageDown")
    slider, here = slide.locator("input").first, place(page)
    for held in (slider, slide.locator("img")):
        held.click()
        assert page.locator("dialog.pckv-enlarged[open]").count() == (held is not slider)
        value = slider.input_value()
        page.keyboard.press("PageDown")
        assert place(page) != here and slider.input_value() == value
        assert page.locator("dialog[open]").count() == 0
        page.keyboard.press("PageUp")
        assert place(page) == here


def test_the_notes_reach_the_teacher_and_not_the_room(screen):
    page = screen.page
    page.goto((SITE / "slides" / "class.html").as_uri())
    aside = "Have each pair"
    assert aside in ready(page).locator("aside.notes").first.text_content()
    assert aside not in page.inner_text("body")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    expect(opened.value.locator(".speaker-controls-notes")).to_contain_text(aside, timeout=60_000)
    opened.value.close()


def test_the_language_switch_keeps_the_slide_and_its_step(screen):
    go_to(screen, ".formula", "choice of scale")
    page = screen.page
    page.keyboard.press("ArrowRight")
    here = place(page)
    for language in ("zh", "en"):
        page.locator(f"nav a[lang={language}]").click()
        page.wait_for_selector(f"html[lang={language}] .reveal.ready")
        assert place(page) == here


@pytest.mark.parametrize("folder", FOLDERS)
def test_the_pages_lead_to_the_decks(screen, folder):
    wanted = {f"notebooks/{name}": [name] for name in NAMES[1:]}
    wanted |= {"docs/teaching": ["class", "index"], "slides/index": NAMES, "index": ["index"]}
    for page, decks in wanted.items():
        html = (SITE / folder / f"{page}.html").read_text("utf-8")
        for deck in decks:
            assert f'slides/{deck}.html"' in html
            assert (SITE / folder / "slides" / f"{deck}.html").exists()
