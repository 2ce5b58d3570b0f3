"""A visitor in a real Chromium. Any console error fails the test."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    const drop = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
    document.getElementById("title").dispatchEvent(drop);
}"""


class Visitor:
    outage = False
    """The browser logs each request that gets no answer."""

    def __init__(self, context, server):
        self.page, self.address, self.errors = context.new_page(), server.address, []
        self.page.on("console", lambda m: m.type == "error" and self.errors.append(m.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", lambda r: self.address[:-1] in r.url or self.errors.append(r.url))

    def __call__(self, selector, **filters):
        return self.page.locator(selector, **filters)

    def go(self, place, view=None):
        self.page.goto(f"{self.address}#{place}")
        expect(self("body")).to_have_attribute("data-view", view or place.split("/")[0])
        return self

    def port(self, number):
        return self(f'[data-port="{number}"]')

    def cell(self, row, column):
        return self(f'[data-square="{row},{column}"]')

    def fire(self, *ports):
        for number in ports:
            self.port(number).click()
            expect(self.port(number)).to_have_class(re.compile("used"))

    def give_up(self):
        self("#give-up").click()
        self("#give-up").click()

    def refused(self, message):
        """The browser itself logs a refusal."""
        expect(self("[role=alert]").filter(has_text=message)).to_be_visible()
        assert "status of 4" in self.errors.pop()

    def type(self, text):
        self("#typed").fill(text)
        self("#typed").press("Enter")

    def drop(self, text):
        """Waits for the game that the file starts."""
        before = self.page.url
        self.page.evaluate(DROP, ["shots.txt", text])
        self.page.wait_for_url(lambda url: url != before)
        expect(self("#read")).to_be_visible()

    @contextmanager
    def delaying(self, path):
        """Requests to this path are sent on only when the block ends."""
        held = []
        self.page.route(
            f"**/{path}?*", lambda route: held.append(route) if holding else route.continue_()
        )
        holding = True
        yield
        holding = False
        for route in held:
            route.continue_()

    @contextmanager
    def cut_off(self):
        """The server cannot be reached until the block ends."""
        self.page.route("**/api/**", lambda route: route.abort("connectionrefused"))
        self.outage = True
        yield
        self.page.unroute("**/api/**")

    def faults(self):
        return [error for error in self.errors if not (self.outage and "net::ERR_" in error)]

    def download(self):
        with self.page.expect_download() as event:
            self("#download").click()
        return event.value.path()


@pytest.fixture(scope="module")
def browser(program):
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture
def visit(browser, server):
    visitors = []

    def open_page(at=server, phone=False, **options):
        options = {"locale": "en-GB"} | (PHONE if phone else {}) | options
        visitors.append(Visitor(browser.new_context(**options), at))
        return visitors[-1]

    yield open_page
    for visitor in visitors:
        visitor.page.context.close()
    assert [error for visitor in visitors for error in visitor.faults()] == []
