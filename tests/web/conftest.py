"""A visitor in a real browser. Any console error fails the test.

A test that takes `visit` holds for both shells: the server, and the built site. The site takes
seconds to start, so only those marked `on_site` run there too, unless PAGE_ON_SITE is `all`.
The browser is Chromium, unless PAGE_BROWSER is `firefox`.
"""

import inspect
import os
import re
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import Locator, expect, sync_playwright
from support.hosting import Host, build

IN_FIREFOX = os.environ.get("PAGE_BROWSER") == "firefox"
"""Playwright must be of Firefox's own age: 1.61 drives version 153, and 1.66 does not.

It hears of no download there, though the file is saved, so a test that waits for one fails.
"""
if IN_FIREFOX:
    # Playwright's taps do nothing there.
    Locator.tap = Locator.click
PATIENCE = 120_000
"""Milliseconds. On a busy machine, Python takes most of a minute to start in the site."""
expect.set_options(timeout=PATIENCE)
STOPPING = "net::ERR_FILE_NOT_FOUND"
"""The site stops its work by revoking an address that the worker keeps asking for."""
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    const drop = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
    document.getElementById("title").dispatchEvent(drop);
}"""
TRANSPORT = """async ([name, ...values]) => {
    const { src } = document.querySelector("script[type=module]");
    return (await import(new URL("transport.js", src)))[name](...values);
}"""


class Visitor:
    outage = False
    """The browser logs each request that gets no answer."""

    def __init__(self, context, server):
        self.page, self.address, self.errors = context.new_page(), server.address, []
        self.page.on("console", lambda m: m.type == "error" and self.errors.append(m.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", self._check_address)

    def _check_address(self, request):
        if not request.url.startswith((self.address, "blob:")):
            self.errors.append(request.url)

    def transport(self, name, *values):
        if self.page.url == "about:blank":
            self.go("sandbox")
        return self.page.evaluate(TRANSPORT, [name, *values])

    def post(self, path, body=None):
        """Behind the back of the view, as another window would."""
        reply = self.transport("send", path, body, "en", {})
        assert reply["status"] == 200, reply
        return reply["data"]

    def new_game(self, *moves, **body):
        name = self.post("games", body)["id"]
        for move in moves:
            self.post(f"games/{name}/moves", move)
        return name

    def start(self, view, *moves, **body):
        return self.go(f"{view}/{self.new_game(*moves, **body)}")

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
        """Chromium itself logs a server's refusal."""
        expect(self("[role=alert]").filter(has_text=message)).to_be_visible()
        self.errors[:] = [error for error in self.errors if "status of 4" not in error]

    def type(self, text):
        self("#typed").fill(text)
        self("#typed").press("Enter")

    def drop_report(self, text, name="report.txt"):
        self.page.evaluate(DROP, [name, text])
        expect(self("#file-name")).to_have_text(name)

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
        excused = "net::ERR_|status of 503" if self.outage else STOPPING
        return [error for error in self.errors if not re.search(excused, error)]

    def download(self, button="#download"):
        with self.page.expect_download() as event:
            self(button).click()
        return event.value.path()


def pytest_generate_tests(metafunc):
    if "visit" in metafunc.fixturenames:
        wanted = metafunc.definition.get_closest_marker("on_site")
        wanted = wanted or os.environ.get("PAGE_ON_SITE") == "all"
        if wanted and "server" not in inspect.signature(metafunc.function).parameters:
            metafunc.parametrize("shell", ["server", "site"])


@pytest.fixture(scope="session")
def built(tmp_path_factory, program):
    """The site's folder. PAGE_SITE may name one that is built already."""
    if folder := os.environ.get("PAGE_SITE"):
        return Path(__file__).parents[2] / folder
    program("npm")
    done = build(folder := tmp_path_factory.mktemp("site"))
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture
def site(built):
    with Host(built) as host:
        yield host


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        if IN_FIREFOX:
            path = program("firefox-esr", "firefox")
            yield playwright.firefox.launch(executable_path=path, channel="moz-firefox")
        else:
            path = program("chromium", "chromium-browser", "google-chrome")
            yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture
def visit_at(browser):
    """Each visitor has a browser profile of their own, unless they are a tab `beside` another."""
    visitors = []

    def open_page(at, phone=False, beside=None, **options):
        options = {"locale": "en-GB"} | (PHONE if phone else {}) | options
        if IN_FIREFOX:
            options.pop("is_mobile", None)
        context = beside.page.context if beside else browser.new_context(**options)
        context.set_default_timeout(PATIENCE)
        visitors.append(Visitor(context, at))
        return visitors[-1]

    yield open_page
    faults = [error for visitor in visitors for error in visitor.faults()]
    for context in {visitor.page.context for visitor in visitors}:
        context.close()
    assert faults == []


@pytest.fixture
def shell():
    return "server"


@pytest.fixture
def visit(request, shell, visit_at):
    return partial(visit_at, request.getfixturevalue(shell))
