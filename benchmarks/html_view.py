"""How long the HTML view of a novel takes to make, and to open in Chromium.

python -m benchmarks.html_view

Opening is the processor time of the browser's main thread until the page has loaded and been drawn.
The baseline is the same page with all of its text laid out at once.
"""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

import corefx
from benchmarks.harness import cpu_timed, record_seconds
from benchmarks.novels import read_novels

_TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
_OFFLINE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]


def seconds_to_open(browser: Browser, markup: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "book.html")
        path.write_text(markup, "utf-8")
        page = browser.new_page()
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        page.goto(path.as_uri(), timeout=0)
        page.evaluate(_TWO_FRAMES)
        metrics = session.send("Performance.getMetrics")["metrics"]
        page.close()
    return next(each["value"] for each in metrics if each["name"] == "TaskDuration")


def main() -> None:
    novel = next(each for each in read_novels() if each.title == "PrideAndPrejudice")
    markup, seconds = cpu_timed(corefx.load().resolve(novel.text).to_html)
    print(f"{novel.title}: {len(markup.encode()) / 1e6:.1f} MB, made in {seconds:.1f} s")
    at_once = markup.replace("content-visibility: auto", "content-visibility: visible")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=_OFFLINE)
        times = [seconds_to_open(browser, each) for each in (markup, at_once)]
    record_seconds("Opening a novel's page", "laying it all out", *times)


if __name__ == "__main__":
    main()
