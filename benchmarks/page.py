"""Time the page in Chromium, from a click to the frame that shows its answer. Needs Playwright."""

import shutil
import subprocess
import sys
from itertools import count
from random import Random
from statistics import quantiles
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

CLICK = """(selector) => new Promise((done) => {
    const target = document.querySelector(selector);
    const start = performance.now();
    const observer = new MutationObserver(() => {
        observer.disconnect();
        requestAnimationFrame(() => done(performance.now() - start));
    });
    observer.observe(target, { childList: true, subtree: true });
    target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
})"""
ROUNDS = 6
SEEDS = count()


def open_view(page: Page, address: str) -> None:
    page.goto("about:blank")
    page.goto(address)
    page.wait_for_selector("[data-view]")


def measure(page: Page, address: str, thinker: Page | None = None) -> dict[str, list[float]]:
    random, times = Random(0), {"Firing": [], "Marking": [], "Sandbox edit": []}

    def click(selector: str) -> float:
        if thinker and not thinker.is_visible("#work"):
            start_thinking(thinker, address)
        return page.evaluate(CLICK, selector)

    def click_cells(name: str) -> None:
        for _ in range(16):
            cell = f'[data-square="{random.randint(1, 8)},{random.randint(1, 8)}"]'
            times[name] += [click(cell), click(cell)]

    for _ in range(ROUNDS):
        # A link that was opened before would bring back its game, with every ray fired.
        open_view(page, f"{address}#w8h8m4M4#{next(SEEDS)}")
        times["Firing"] += [click(f'[data-port="{port}"]') for port in range(1, 33)]
        click_cells("Marking")
        open_view(page, f"{address}#sandbox")
        click_cells("Sandbox edit")
    return times


def start_thinking(page: Page, address: str) -> None:
    open_view(page, f"{address}#w20h20m60M60#{next(SEEDS)}")
    for port in range(1, 21, 2):
        page.click(f'[data-port="{port}"]')
    page.wait_for_selector('[data-port="19"].used')
    page.click("#give-up")
    page.click("#give-up")
    page.wait_for_selector("#work:visible")


def main() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        command = [sys.executable, "-m", "boite_noire", "serve", "--port", "0", "--folder", folder]
        server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        try:
            address = server.stdout.readline().strip()
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page()
            idle = measure(page, address)
            busy = measure(page, address, browser.new_page(reduced_motion="reduce"))
        finally:
            server.terminate()
    print("| Click | Median, ms | 95% within, ms | The same while another tab thinks |")
    print("|---|--:|--:|--:|")
    for name in idle:
        alone, beside = quantiles(idle[name], n=20), quantiles(busy[name], n=20)
        print(
            f"| {name} | {alone[9]:.0f} | {alone[18]:.0f} | {beside[9]:.0f} and {beside[18]:.0f} |"
        )


if __name__ == "__main__":
    main()
