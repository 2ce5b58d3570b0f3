"""A first visit to the built site, served locally to Chromium with an empty cache.

Usage: python benchmarks/first_visit.py FOLDER [VISITS]
"""

import shutil
import sys
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, expect, sync_playwright

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.hosting import Host

HEAP = """import(new URL("transport.js", document.querySelector("[type=module]").src))
    .then((transport) => transport.heap())"""


def visit(browser: Browser, folder: str) -> dict[str, float]:
    with Host(folder) as host, browser.new_context() as context:
        page, found = context.new_page(), {}

        def hint() -> None:
            before = page.text_content("#said")
            page.click("#hint")
            expect(page.locator("#said")).not_to_have_text(before)

        start = time.perf_counter()
        page.goto(f"{host.address}#L8x8-4-88MBAD8")
        page.wait_for_selector(".port")
        found["The board is drawn, s"] = time.perf_counter() - start
        page.wait_for_selector("[data-view]")
        page.click('[data-port="2"]')
        page.wait_for_selector(".port.used")
        found["The first ray is fired, s"] = time.perf_counter() - start
        hint()
        found["The first hint is shown, s"] = time.perf_counter() - start
        page.wait_for_selector("#kept:not(:empty)")
        found["Fetched by then, with all that is kept for offline, MB"] = host.bytes_sent / 1e6
        for port in (5, 16, 31, 6, 10, 26):
            hint()
            hint()
            page.click(f'[data-port="{port}"]')
            page.wait_for_selector(f'[data-port="{port}"].used')
        page.click("#give-up")
        page.click("#give-up")
        page.wait_for_selector("#review tbody tr", timeout=120_000)
        found["Both heaps after 7 rays, 13 hints and the review, MB"] = page.evaluate(HEAP) / 1e6
        return found


def main(folder: str, visits: str = "5") -> None:
    expect.set_options(timeout=120_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        runs = [visit(browser, folder) for _ in range(int(visits))]
    print(f"| | Median of {visits} |\n|---|--:|")
    for name in runs[0]:
        print(f"| {name} | {median(run[name] for run in runs):.1f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
