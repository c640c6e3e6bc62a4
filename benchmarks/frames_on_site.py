"""On the built site, the time to change to a frame that has been fetched.

uv run python -m benchmarks.frames_on_site [LESSON_NUMBER]
"""

import sys
from statistics import median

from playwright.sync_api import CDPSession

from scripts.website import SITE
from tests.browser.visiting import PHONE, visit

# From the input event until the new picture is decoded and the browser begins to paint it.
LAPS = """async player => {
    player.scrollIntoView({behavior: 'instant'});
    const slider = player.querySelector('input');
    const laps = [];
    for (let lap = 0; lap < 8; lap++) {
        const start = performance.now();
        slider.value = lap % 2 ? 0 : slider.max;
        slider.dispatchEvent(new Event('input'));
        while (player.ariaBusy == 'true') await new Promise(done => setTimeout(done));
        await player.querySelector('img').decode();
        await new Promise(requestAnimationFrame);
        laps.push(performance.now() - start);
        await new Promise(done => setTimeout(done, 40));
    }
    return laps;
}"""


def processor_time(session: CDPSession) -> float:
    """Milliseconds that the page's process has used. Other programs disturb this far less."""
    metrics = session.send("Performance.getMetrics")["metrics"]
    return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime")


def main(only: str = "") -> None:
    print("| lesson | median (ms) | slowest (ms) | mean processor time (ms) |\n|---|---|---|---|")
    with visit(**PHONE) as visitor:
        session = visitor.page.context.new_cdp_session(visitor.page)
        session.send("Performance.enable")
        for path in sorted(SITE.glob(f"notebooks/{only or '[0-9]'}*.html")):
            laps, used = [], 0.0
            for player in visitor.open(f"notebooks/{path.name}").locator(".pckv-player").all():
                player.evaluate(LAPS)  # fetches the frames
                before = processor_time(session)
                laps += player.evaluate(LAPS)
                used += processor_time(session) - before
            mean = used / len(laps)
            print(f"| {path.stem} | {median(laps):.0f} | {max(laps):.0f} | {mean:.0f} |")


if __name__ == "__main__":
    main(*sys.argv[1:2])
