"""A first visit to the built site, served locally to Chromium with an empty cache.

Usage: python benchmarks/first_visit.py FOLDER [VISITS]

Beside each time stands the CPU time of all the browser's processes, which load changes less.
"""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, expect, sync_playwright

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.hosting import Host

HEAP = """import(new URL("transport.js", document.querySelector("[type=module]").src))
    .then((transport) => transport.heap())"""
PATIENCE = 300_000

Figures = dict[str, tuple[float, ...]]


class Stopwatch:
    def __init__(self, browser: Browser) -> None:
        self._session = browser.new_browser_cdp_session()
        self.restart()

    def _now(self) -> tuple[float, dict[int, float]]:
        processes = self._session.send("SystemInfo.getProcessInfo")["processInfo"]
        return time.perf_counter(), {process["id"]: process["cpuTime"] for process in processes}

    def restart(self) -> None:
        self._start = self._now()

    def read(self) -> tuple[float, float]:
        (started, before), (now, after) = self._start, self._now()
        return now - started, sum(seconds - before.get(pid, 0) for pid, seconds in after.items())


def hint(page: Page) -> None:
    before = page.text_content("#said") + page.text_content("#chain-text")
    page.click("#hint")
    page.wait_for_function(
        "(before) => ['said', 'chain-text'].map((id) => document.getElementById(id).textContent)"
        ".join('') !== before",
        arg=before,
        polling=50,
    )


def fire(page: Page, port: int) -> None:
    page.click(f'[data-port="{port}"]')
    page.wait_for_selector(f'[data-port="{port}"].used')


def visit(browser: Browser, folder: str) -> Figures:
    with Host(folder) as host, browser.new_context() as context:
        context.set_default_timeout(PATIENCE)
        page, found = context.new_page(), Figures()
        watch = Stopwatch(browser)

        @contextmanager
        def timed(name: str) -> Iterator[None]:
            watch.restart()
            yield
            found[name] = watch.read()

        page.goto(f"{host.address}#L8x8-4-88MBAD8")
        page.wait_for_selector(".port")
        found["The board is drawn, s"] = watch.read()
        page.wait_for_selector("[data-view]")
        fire(page, 2)
        found["The first ray is fired, s"] = watch.read()
        hint(page)
        found["The first hint is shown, s"] = watch.read()
        page.wait_for_selector("#kept:not(:empty)")
        found["Fetched by then, with all that is kept for offline, MB"] = (host.bytes_sent / 1e6,)
        for port in (5, 16, 31, 6, 10, 26):
            hint(page)
            hint(page)
            fire(page, port)
        page.click("#give-up")
        with timed("The review of those 7 rays, s"):
            page.click("#give-up")
            page.wait_for_selector("#review tbody tr")
        found["Both heaps after 13 hints and the review, MB"] = (page.evaluate(HEAP) / 1e6,)
        with timed("A hard puzzle that was not made ahead, s"):
            page.goto(f"{host.address}#puzzle/hard")
            expect(page.locator("#title")).to_have_text("Hard puzzle", timeout=PATIENCE)
        return found


def main(folder: str, visits: str = "5") -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        runs = [visit(browser, folder) for _ in range(int(visits))]
    print(f"| | Median of {visits} | CPU |\n|---|--:|--:|")
    for name in runs[0]:
        medians = (median(column) for column in zip(*(run[name] for run in runs), strict=True))
        print(f"| {name} |", *(f"{figure:.1f} |" for figure in medians))


if __name__ == "__main__":
    main(*sys.argv[1:])
