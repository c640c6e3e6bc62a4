"""The survey's pages in Chromium, served by the real command."""

import math
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

import pckv_lib as pk
from pckv_lib.classroom import survey
from pckv_lib.classroom.phones import screens
from tests.browser.lab import QUIET, find_chromium
from tests.browser.visiting import PHONE
from tests.surveying import Survey, fetch

QUESTION = '<!--<script></script><img src=x> "Tea" & {{ p }} {p} 茶?'
# Browsers trust 127.0.0.1. Under another name it gets only what plain http gets on a network.
PLAIN_HTTP = ["--host-resolver-rules=MAP class.test 127.0.0.1", "--no-proxy-server"]
SWAP, KEEP = 1, 2**32 - 1
NO_STORAGE = "Object.defineProperty(window, 'localStorage', {get() { throw Error('blocked'); }})"
# The share of all draws that change the answer, by bisection on the first two words of the draw.
THRESHOLD = """([truth, epsilon]) => {
    let swaps = -1n, keeps = 2n ** 64n;
    while (keeps - swaps > 1n) {
        const middle = (swaps + keeps) / 2n;
        crypto.getRandomValues = draws => {
            draws.set([Number(middle >> 32n), Number(middle % 2n ** 32n)]);
            return draws;
        };
        if (randomize(truth, epsilon).report.startsWith('RR-yes') == truth) keeps = middle;
        else swaps = middle;
    }
    delete crypto.getRandomValues;
    return Number(keeps) / 2 ** 64;
}"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=QUIET + PLAIN_HTTP)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Survey(tmp_path_factory.mktemp("survey"), QUESTION) as started:
        yield started


@pytest.fixture
def phone(browser, running):
    """Opens an address on a new phone. The page's `seen` lists its requests."""
    errors = []

    def visit(address=running.students, script=""):
        page = browser.new_context(**PHONE).new_page()
        page.seen = []
        page.on("request", lambda request: page.seen.append(request))
        page.on("pageerror", lambda error: errors.append(error))
        page.add_init_script(script)
        page.goto(address.replace("127.0.0.1", "class.test"))
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert not errors


def shows(page, text):
    expect(page.get_by_text(text)).to_be_visible(timeout=30_000)


def posted(page):
    return [request.post_data for request in page.seen if request.method == "POST"]


def test_the_coin_is_grr_s(phone):
    page = phone()
    assert not page.evaluate("isSecureContext")
    for truth in (0, 1):
        for epsilon in (1e-6, 0.1, 1.5, 5, 50):
            swaps = page.evaluate(THRESHOLD, [truth, str(epsilon)])
            assert swaps > 0 and swaps == pytest.approx(pk.GRR(epsilon, 2).q, abs=2**-52)
    # With the browser's own draws, which take no seed: six standard errors fail 2 runs in 10⁹.
    n, p = 20_000, pk.GRR(1.5, 2).p
    reports = page.evaluate(f"Array.from(Array({n}), () => randomize(1, '1.5').report).join('\\n')")
    counted = survey.tally(reports, 1.5)
    assert counted.n > n - 10 and abs(counted.yes / n - p) < 6 * math.sqrt(p * (1 - p) / n)


def test_nothing_sent_or_stored_differs_by_the_true_answer(phone):
    # Both phones draw the same ticket and report yes: one kept a yes, the other swapped a no.
    def trace(truth, coin, outcome):
        draws = f"crypto.getRandomValues = draws => draws.fill(7).fill({coin}, 0, 2)"
        page = phone(script=draws)
        page.tap(f"#{truth}")
        shows(page, "is counted")
        screen = page.inner_text("body")
        page.tap("#disclose")
        shows(page, f"You tapped {truth}, and the coin {outcome} it.")
        page.tap("#disclose")
        assert page.inner_text("body") == screen
        page.reload()
        shows(page, "is counted")
        sent = [(r.method, r.url, r.all_headers(), r.post_data) for r in page.seen]
        return sent, screen, page.context.storage_state(), page.evaluate("history.state")

    honest = trace("yes", KEEP, "kept")
    assert honest == trace("no", SWAP, "swapped")
    assert [request[3] for request in honest[0]] == [None, "RR-yes-1.5-kkkkkkkk"] * 2


@pytest.mark.parametrize("script", ["", NO_STORAGE])
def test_a_second_tap_and_a_reload_count_once(phone, running, script):
    before, page = running.reports(), phone(script=script)
    assert page.inner_text("h1") == QUESTION
    page.evaluate("for (const id of ['yes', 'no', 'yes']) document.getElementById(id).click()")
    shows(page, "is counted")
    page.reload()
    shows(page, "is counted")
    first, again = posted(page)
    assert first == again and running.reports() == [*before, first]
    assert page.get_by_text("blocks storage").is_visible() == bool(script)
    assert "You tapped" not in page.inner_text("body")


def test_a_tab_opened_earlier_flips_no_second_coin(phone, running):
    before, page = running.reports(), phone()
    other = page.context.new_page()
    other.goto(page.url)
    for tab in (page, other):
        tab.tap("#no")
        shows(tab, "is counted")
    shows(other, "answered already")
    assert running.reports() == before + posted(page)


def test_another_spelling_or_port_flips_no_second_coin(phone, tmp_path):
    with Survey(tmp_path, "Tea?") as first:
        page = phone(first.students)
        page.tap("#yes")
        shows(page, "is counted")
        address, cookies = page.url, page.context.cookies()
        page.context.clear_cookies()
        for ending in ("/", "?from=chat", "/#top"):
            page.goto(address + ending)
            shows(page, "answered already")
            page.context.clear_cookies()
        page.context.add_cookies(cookies)
    with Survey(tmp_path, "Tea?", "--port", "0") as moved:
        page.goto(moved.students.replace("127.0.0.1", "class.test"))
        shows(page, "answered already")
        shows(page, "is counted")
        assert moved.reports() == posted(page)[:1]


@pytest.mark.parametrize("question", ["Have you ever? " * 20, "W" * 300, "茶" * 300])
def test_the_longest_question_leaves_the_address_on_screen(browser, tmp_path, question):
    file = tmp_path / "projector.html"
    file.write_text(
        screens.projector(question, 1.5, "http://127.0.0.1:54321/bcdfghjk", "s"), "utf-8"
    )
    with browser.new_page() as page:
        page.goto(file.as_uri())
        for width, height in ((1280, 720), (1024, 768), (1280, 560)):
            page.set_viewport_size({"width": width, "height": height})
            expect(page.locator(".join code")).to_be_in_viewport(ratio=1)
            expect(page.locator("#question")).to_be_in_viewport(ratio=1)


def test_a_lost_reply_and_a_restart_lose_nothing_and_double_nothing(phone, running):
    before, addresses = running.reports(), (running.students, running.projector)
    unheard, unsent, projector = phone(), phone(), phone(running.projector)

    def lose_the_reply(route):
        fetch(running.students, route.request.post_data)
        route.abort()

    unheard.route("**/*", lose_the_reply, times=1)
    unheard.tap("#yes")
    shows(unheard, "No connection")
    running.kill()
    unsent.tap("#no")
    shows(unsent, "No connection")
    shows(unsent, posted(unsent)[0])  # to post in the chat instead
    shows(projector, "not answering")
    running.start()
    assert (running.students, running.projector) == addresses
    for page in (unheard, unsent):
        shows(page, "is counted")
    assert running.reports() == [*before, *set(posted(unheard)), *set(posted(unsent))]
    expect(projector.locator("#count")).to_have_text(str(len(before) + 2), timeout=30_000)


def test_the_projector_hides_its_secret_and_estimates_only_on_request(phone, running):
    fetch(running.students, survey.respond("yes", 1.5))
    page = phone(running.projector)
    assert running.projector[-32:] not in page.url
    page.reload()
    assert page.inner_text("h1") == QUESTION and not page.is_visible("#result")
    page.click("#reveal")
    tally = survey.tally(running.csv.read_text(), 1.5)
    estimate = f"{tally.estimate:z.0%} ± {100 * tally.margin:.0f} points"
    shows(page, estimate)
    fetch(running.students, survey.respond("no", 1.5))
    expect(page.locator("#count")).to_have_text(str(tally.n + 1), timeout=30_000)
    shows(page, estimate)


def test_with_no_server_a_link_gives_a_report_for_the_chat(phone, tmp_path):
    file = tmp_path / "survey.html"
    file.write_text(screens.standalone(), "utf-8")
    maker = phone(file.as_uri())
    maker.fill("#new-question", QUESTION)
    maker.fill("#new-epsilon", str(math.log(3)))
    page = phone(maker.inner_text("#link"))
    assert page.inner_text("#question") == QUESTION and "75.0%" in page.inner_text("#coin")
    page.tap("#yes")
    report = page.inner_text("#report")
    assert survey.tally(report, math.log(3)).n == 1 and len(page.seen) == 1
    page.reload()
    shows(page, report)
    page.goto(f"{file.as_uri()}#{urlencode({'question': 'Another?', 'epsilon': 1})}")
    shows(page, "Tap your true answer")
    for epsilon in ("", "0", "51", "x"):
        page.goto("about:blank")
        page.goto(f"{file.as_uri()}#question=Tea&epsilon={epsilon}")
        shows(page, "incomplete or damaged")
