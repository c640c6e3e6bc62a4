"""The built site, on a phone in the dark theme: its pages, its search and its explorers.

A lesson takes seconds to typeset, so a few pages stand for all unless PCKV_EVERY_PAGE is set.
"""

import os
import re
from urllib.parse import quote, urlsplit

import nbformat
import pytest
from playwright.sync_api import expect

from scripts.website import ROOT, SITE, finding
from tests.browser.visiting import PHONE, visit

LESSONS = {f"notebooks/{path.stem}.html": path for path in sorted(ROOT.glob("notebooks/*.ipynb"))}
MANUAL = [f"docs/{path.stem}.html" for path in sorted(ROOT.glob("docs/*.md"))]
PAGES = ["index.html", *LESSONS, "notebooks/revision.html", *MANUAL, "docs/api.html"]
PAGES += [f"zh/{path}" for path in PAGES]
if not os.environ.get("PCKV_EVERY_PAGE"):
    FEW = r"notebooks/(00|07|revision)|docs/(api|performance)|zh/(index|notebooks/02)"
    PAGES = [path for path in PAGES if re.match(FEW, path)]

# Whatever reaches past the screen's edge, outside a box that scrolls and itself fits.
CUT_OFF = """() => {
    const article = document.querySelector('article');
    const past = element => element.getBoundingClientRect().right > 391;
    const scrolls = box => box != article && (scrolls(box.parentElement)
        || !past(box) && /auto|scroll/.test(getComputedStyle(box).overflowX));
    return [...article.querySelectorAll('*:not(mjx-math *, mjx-assistive-mml, math, math *)')]
        .filter(element => past(element) && !scrolls(element.parentElement))
        .map(element => element.outerHTML.slice(0, 120));
}"""
# The boxes that scroll sideways with no sign of it, and the formulas that scroll at all.
SCROLLING = """async () => {
    for (const _ of 'ab') await new Promise(requestAnimationFrame);
    return [...document.querySelectorAll('article *:not(mjx-container *)')]
        .filter(box => box.scrollWidth > box.clientWidth + 2)
        .filter(box => /auto|scroll/.test(getComputedStyle(box).overflowX))
        .filter(box => !box.matches('.pckv-arrow + .pckv-more') || box.matches('div.math'))
        .map(box => box.textContent.slice(0, 120));
}"""
# Text whose contrast with what is behind it is under 3 to 1, as WCAG measures it.
FAINT = """() => {
    const parts = colour => colour.match(/[\\d.]+/g).map(Number);
    const behind = element => {
        if (!element) return [255, 255, 255];
        const [r, g, b, alpha = 1] = parts(getComputedStyle(element).backgroundColor);
        const under = alpha < 1 ? behind(element.parentElement) : [0, 0, 0];
        return [r, g, b].map((part, at) => alpha * part + (1 - alpha) * under[at]);
    };
    const linear = part => part <= 10 ? part / 3294.6 : ((part / 255 + 0.055) / 1.055) ** 2.4;
    const light = ([r, g, b]) => 0.05 + 0.213 * linear(r) + 0.715 * linear(g) + 0.072 * linear(b);
    return [...document.querySelectorAll('article *:not(mjx-container *, option, style)')]
        .filter(element => element.matches('mjx-container')
            || [...element.childNodes].some(node => node.nodeType == 3 && node.data.trim()))
        .filter(element => {
            const ratio = light(parts(getComputedStyle(element).color)) / light(behind(element));
            return Math.max(ratio, 1 / ratio) < 3;
        })
        .map(element => element.outerHTML.slice(0, 120));
}"""
# Formulas whose comma or full stop has gone to the next line.
STRANDED = """() => [...document.querySelectorAll('article span.math')].filter(formula => {
    if (!/^[,.，。]/.test(formula.nextSibling?.data ?? '')) return false;
    const mark = document.createRange();
    mark.setStart(formula.nextSibling, 0);
    mark.setEnd(formula.nextSibling, 1);
    return mark.getBoundingClientRect().left < formula.getBoundingClientRect().right - 5;
}).map(formula => formula.parentElement.textContent)"""
# Sends each control to its farther end, and tells what the reader has before and after.
MOVE_ALL = """async player => {
    const image = player.querySelector('img');
    const seen = () => ({
        frame: image.src,
        alt: image.alt,
        caption: player.querySelector('[role=status]').textContent,
    });
    const states = [seen()];
    for (const field of player.querySelectorAll('input, select')) {
        const last = Number(field.max ?? field.length - 1);
        if (!last) continue;
        field.value = field.value < last / 2 ? last : 0;
        field.dispatchEvent(new Event('input'));
        while (player.ariaBusy == 'true') await new Promise(done => setTimeout(done, 2));
        states.push(seen());
    }
    return states;
}"""


@pytest.fixture(scope="module")
def phone():
    with visit(**PHONE, color_scheme="dark") as visitor:
        yield visitor


@pytest.mark.parametrize("path", PAGES)
def test_page(phone, path):
    """One visit serves all the checks, since typesetting a page is the slow part."""
    page = phone.open(path)
    assert [url for url in phone.requests if not url.startswith((phone.url, "data:"))] == []
    files = {SITE.parent / urlsplit(url).path[1:] for url in phone.requests}
    assert sum(file.stat().st_size for file in files if file.is_file()) < 2_000_000

    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert page.locator("mjx-merror, .math:not(:has(mjx-container))").all_inner_texts() == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.evaluate(CUT_OFF) == []
    assert page.evaluate(SCROLLING) == []
    assert page.evaluate(STRANDED) == []
    assert "**" not in "".join(page.locator("article p:not(:has(code))").all_inner_texts())
    expect(page.locator(".pckv-language")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.dataset.theme") == "dark"
    assert page.evaluate(FAINT) == []
    assert page.locator(".primary-toggle").count() == 1
    assert page.locator(".secondary-toggle").count() <= 1
    if path in LESSONS:
        download = page.locator("a.btn-download-source-button").get_attribute("href")
        assert (SITE / "notebooks" / download).read_bytes() == LESSONS[path].read_bytes()
        lesson = nbformat.read(LESSONS[path], as_version=4)
        check_explorers(page, lesson)
        attached = sum(len(cell.get("attachments", ())) for cell in lesson.cells)
        assert page.locator("article img[alt]:not([alt=''], .cell img)").count() >= attached
        assert page.locator("img[alt*='To use the form']").count() == 0
    assert phone.errors == []


def check_explorers(page, lesson):
    """Each starts as in the notebook, and each of its controls brings a new frame."""
    cells, players = finding.explorer_cells(lesson), page.locator(".pckv-player").all()
    assert len(players) == len(cells) > 0
    for position, player in zip(cells, players, strict=True):
        states = player.evaluate(MOVE_ALL)
        stored = lesson.cells[position].outputs[-1].metadata["image/png"]["alt"]
        assert states[0]["alt"] == stored
        assert len({state["frame"] for state in states}) == len(states) > 1
        assert all(state["alt"].endswith(state["caption"]) for state in states)
        assert len({state["caption"] for state in states}) > 1 or not states[0]["caption"]


@pytest.mark.parametrize("side", ["primary", "secondary"])
def test_menu_and_contents_open(phone, side):
    page = phone.open("docs/marks.html" if side == "primary" else "index.html")
    page.locator(f".{side}-toggle").tap()
    expect(page.locator(f"#pst-{side}-sidebar-modal a.reference").first).to_be_in_viewport()
    if side == "secondary":
        page.locator("#pst-secondary-sidebar-modal a.reference").last.tap()
        expect(page.locator("dialog[open]")).to_have_count(0)


def test_a_long_inline_formula_wraps(phone):
    page = phone.open("slides/index.html")
    width = page.evaluate(
        """async tex => {
            const paragraph = document.querySelector('article p');
            paragraph.innerHTML = `<span class="math">${tex}</span>`;
            await MathJax.typesetPromise([paragraph.firstChild]);
            return paragraph.scrollWidth;
        }""",
        r"\(" + " + ".join([r"\frac{p(1-p)}{n}"] * 12) + r"\)",
    )
    assert width <= 390


def test_a_written_proof_has_its_reasons_under_its_lines(phone):
    page = phone.open("docs/marks.html")
    line = r"\frac{P(y)}{Q(y)} &\le \exp\left(\frac{|y-\Delta|-|y|}{b}\right) && \text{%s}"
    rows = r"\\".join(line % why for why in ("by the triangle inequality, " * 3, "三角不等式" * 8))
    page.evaluate(
        """async tex => {
            const title = document.querySelector('article h1');
            title.insertAdjacentHTML('afterend', '<div class="math"></div>');
            title.nextElementSibling.textContent = tex;
            await MathJax.typesetPromise([title.nextElementSibling]);
        }""",
        rf"\[\begin{{aligned}}{rows}\end{{aligned}}\]",
    )
    assert page.locator("mjx-itable > mjx-mtr").count() == 4
    assert page.evaluate(SCROLLING) == []


def test_the_language_switch_keeps_the_place(phone):
    page = phone.open("docs/teaching.html")
    capstone = page.locator("article h2", has_text="The capstone")
    capstone.evaluate("heading => heading.scrollIntoView({behavior: 'instant'})")
    for title in ("综合项目", "The capstone"):
        link = page.locator(".pckv-language").bounding_box()  # its own tap() would scroll first
        page.touchscreen.tap(link["x"] + 10, link["y"] + 10)
        expect(page.locator("article h2", has_text=title)).to_be_in_viewport(timeout=60_000)


def search(phone, query, edition=""):
    page = phone.open(f"{edition}search.html?q={quote(query)}")
    expect(page.locator(".search-summary")).to_contain_text(re.compile(r"\d"), timeout=60_000)
    return page.locator("ul.search > li")


def first_results(phone, edition, queries):
    """The address that each query puts first. One page serves them all, and shows none."""
    page = phone.open(f"{edition}search.html")
    page.wait_for_function("Search.hasIndex()")
    best = "query => Search._performSearch(...Search._parseQuery(query)).at(-1) ?? ['', '', '']"
    return {query: "".join(page.evaluate(best, query)[:3:2]) for query in queries}


FOUND = {
    "": {
        "pk.prove": r"api#pckv_lib\.prove$",
        "pk.GRR.estimate": r"api#pckv_lib\.GRR\.estimate$",
        "Exercise 3.2": "03_grr#exercise-3-2-",
        "lesson 7": "07_pckv$",
        "Laplace proof": "02_laplace_proof$",
        "Theorem 2": "08_tight_composition#",
        "neighbors": "notebooks/0[12]",
        "randomised": "notebooks/0[03]",
        "一元编码": "04_unary_encoding$",
    },
    "zh/": {
        "拉普拉斯证明": "02_laplace_proof$",
        "差分隐私定义": "notebooks/0[12].*#",
        "第7课": "07_pckv$",
        "高斯机制": "13_gaussian",
        "练习 3.2": "03_grr#",
        "Unary encoding": "04_unary_encoding$",
    },
}


@pytest.mark.parametrize("edition", FOUND)
def test_search_puts_the_entry_first(phone, edition):
    found = first_results(phone, edition, FOUND[edition])
    assert {q: at for q, at in found.items() if not re.search(FOUND[edition][q], at)} == {}


@pytest.mark.parametrize("edition", FOUND)
def test_each_title_finds_its_page_first(phone, edition):
    page = phone.open(f"{edition}search.html")
    page.wait_for_function("Search.hasIndex()")
    titles, names = page.evaluate("[Search._index.titles, Search._index.docnames]")
    wanted = {
        re.sub(r"^\d+\. ", "", title): name for title, name in zip(titles, names, strict=True)
    }
    assert len(wanted) > len(LESSONS)
    assert first_results(phone, edition, wanted) == wanted


def test_snippets_are_typeset(phone):
    results = search(phone, "Exercise 4.1")
    expect(results.locator(".context")).to_have_count(results.count(), timeout=60_000)
    phone.page.evaluate("MathJax.startup.promise.then(() => 0)")
    assert results.first.locator(".context").inner_text().startswith("Exercise 4.1")
    assert results.locator("mjx-container").count() > 0
    assert "\\" not in "".join(results.all_inner_texts())
    assert phone.page.evaluate(CUT_OFF.replace("'article'", "'#search-results'")) == []
    assert phone.errors == []


def first_explorer(page):
    player = page.locator(".pckv-player").first
    player.scroll_into_view_if_needed()
    return player, player.locator("input").first, player.locator("img")


def test_keys_and_touch(phone):
    page = phone.open("notebooks/00_start.html")
    player, slider, image = first_explorer(page)
    start = image.get_attribute("src")
    assert len([url for url in phone.requests if start.split("/")[-2] in url]) <= 1  # on demand

    slider.press("Home")
    expect(image).to_have_attribute("src", re.compile(r"/0(-\d+)*\.png"))
    low = slider.get_attribute("aria-valuetext")
    assert player.locator(".pckv-readout").first.inner_text() == low
    slider.press("ArrowRight")
    expect(image).to_have_attribute("src", re.compile(r"/[1-9]\d*(-\d+)*\.png"))
    assert page.url.endswith("00_start.html")

    before = image.get_attribute("src")
    box = slider.bounding_box()
    page.touchscreen.tap(box["x"] + box["width"] - 3, box["y"] + 20)
    expect(image).not_to_have_attribute("src", before)
    assert slider.input_value() == slider.get_attribute("max")

    box = swipe(page, slider, right=0, down=-120)
    assert slider.input_value() == slider.get_attribute("max")
    assert slider.bounding_box()["y"] < box["y"]
    swipe(page, slider, right=-box["width"] / 2, down=0)
    assert slider.input_value() == "0"

    assert image.bounding_box()["width"] >= 640
    image.tap(position={"x": 100, "y": 100})
    assert image.bounding_box()["width"] < 390
    expect(player.locator(".pckv-more")).to_have_count(0)


def swipe(page, start, right, down):
    """Drag a finger from the middle of an element, and return where that element was."""
    start.evaluate("element => element.scrollIntoView({block: 'center', behavior: 'instant'})")
    box, session = start.bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for step in range(7):
        points = [{"x": x + right * step / 6, "y": y + down * step / 6}]
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.wait_for_timeout(200)  # a finger that rests leaves the page where it is
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    return box


def test_a_frame_that_does_not_load_is_said_so_and_tried_again(phone):
    page = phone.open("notebooks/00_start.html")
    player, slider, image = first_explorer(page)
    page.route("**/frames/**", lambda route: route.abort())
    slider.press("End")
    expect(player.get_by_role("status")).to_contain_text("did not load")
    page.unroute("**/frames/**")
    slider.press("Home")
    expect(image).to_have_attribute("src", re.compile(r"/0(-\d+)*\.png"))
    expect(player.get_by_role("status")).not_to_contain_text("did not load")


def test_explorers_move_on_a_page_opened_from_disk(phone):
    phone.page.goto((SITE / "notebooks" / "00_start.html").as_uri())
    player, _, _ = first_explorer(phone.page)
    assert len({state["caption"] for state in player.evaluate(MOVE_ALL)}) > 2
