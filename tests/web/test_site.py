"""The built site, on a plain host under a sub-path: what it fetches, keeps and survives."""

import re
import shutil

import pytest
from playwright.sync_api import expect
from support.hosting import Host, build
from support.lending import Lender
from support.terminal import posix

pytestmark = [posix, pytest.mark.slow]
CODE = "L8x8-4-88MBAD8"
CORE = ["boite_noire", "left-turn-8x8-4-mean.tree", "numpy", "stdlib", "wasm"]
FULL = """{
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (...values) {
        if (window.full) throw new DOMException("", "QuotaExceededError");
        return put.apply(this, values);
    };
}"""
LOCKED_DOWN = """
    delete Navigator.prototype.serviceWorker;
    Object.defineProperty(window, "caches", { value: undefined });
    for (const name of ["indexedDB", "localStorage"]) {
        const get = () => { throw new DOMException("", "SecurityError"); };
        Object.defineProperty(window, name, { get });
    }"""

MISBEHAVING = """
from boite_noire._base.language import Message
from boite_noire._base.time_limit import announce
from boite_noire._web.questions import QUESTIONS
from time import monotonic
def chances(game, say):
    rays, hoard, started = len(game.shots), [], monotonic()
    while True:
        if rays == 3:
            hoard.append(bytes(10**7))
        elif rays == 1 or monotonic() < started + 0.3:
            announce(Message("stage.review", ray=rays, rays=2))
QUESTIONS["chances"] = chances
"""
"""The map never ends after one ray, cannot be told to stop after two, and then fills the memory."""


def hint(user):
    """One that explains a step is told in a card of its own."""
    before = user("#chain-told, #said").all_text_contents()
    user("#hint").click()
    expect(user("#chain-told, #said")).not_to_have_text(before)


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def test_one_small_visit_is_enough_to_play_offline(built, visit_at):
    with (host := Host(built)):
        user = visit_at(host).go(CODE, "play")
        user.fire(2)
        hint(user)
        expect(user("#kept")).to_contain_text("works offline")
        assert sorted(set(host.parts_sent())) == CORE
        assert host.bytes_sent < 14e6
    user.outage = True
    user.page.reload()
    user.fire(5)
    expect(user("#rays")).to_have_text("2")
    for _ in range(3):
        hint(user)
    user.give_up()
    expect(user("#review tbody tr")).to_have_count(2)
    assert user.transport("heap") < 200e6
    expect(user.go("puzzle/hard", "play")("#title")).to_have_text("Hard puzzle")

    # Only the prover can name the shots in conflict, and it was never needed before.
    user.go("assist").type("2 23, 23 H")
    expect(user("#notice")).to_contain_text("could not be downloaded")
    with host:
        user("#retry").click()
        expect(user(".conflict")).to_have_count(2)
        expect(user("#notice")).to_be_hidden()
        user("#keep-all").click()
        expect(user("#kept")).to_have_text("Everything works offline.")


def transcript(post):
    """Whatever is seeded, with the games' random names left out."""
    said = []
    for name in (CODE, "w6h7m2M4#2", "w8h8m6M6#3"):
        game = f"games/{post('games', {'name': name, 'watch': True})['id']}"
        while (step := post(f"{game}/questions", {"ask": "step"}))["next"]:
            said.append((step["next"], step["count"], step["guess"]))
    for day in ("2027-03-01", "2027-03-03", "2027-03-06"):
        game = f"games/{post('puzzles', {'day': day})['id']}"
        for _ in range(4):
            post(f"{game}/questions", {"ask": "hint"})
            said.append(post(game)["game"]["said"])
        post(f"{game}/moves", {"do": "give_up"})
        said += [post(f"{game}/codes"), post(f"{game}/questions", {"ask": "reasoning"})]
    return said


def test_games_hints_and_puzzles_are_the_same_as_outside_the_browser(site, visit_at):
    assert transcript(visit_at(site).post) == transcript(Lender())


def test_thought_that_never_ends_or_fills_the_memory_costs_no_move(built, visit_at, tmp_path):
    shutil.copytree(built, folder := tmp_path / "site")
    loaded = "python.runPython(`import ${module}`)"
    edit(next(folder.glob("static-*/worker.js")), loaded, f"python.runPython(`{MISBEHAVING}`)")
    with Host(folder) as host:
        user, workers = visit_at(host, phone=True), []
        user.page.on("worker", lambda worker: workers.append(worker))
        user.go(CODE, "play")
        for port, stage in ((2, "Reviewing ray 1"), (5, "Reviewing ray 2")):
            user.fire(port)
            user("#map").check()
            expect(user("#stage")).to_contain_text(stage)
            user.cell(port, 1).click()
            expect(user.cell(port, 1)).to_have_accessible_name(re.compile("your ball"))
            user("#stop").click()
            expect(user("#map")).not_to_be_checked()
            hint(user)
            # Only work that does not listen costs a worker.
            assert len(workers) == (2 if port == 2 else 3)
        user.fire(16)
        user("#map").click()
        expect(user("#notice")).to_contain_text("ran out of memory")
        hint(user)
        expect(user("#rays, #placed")).to_have_text(["3", "2 / 4"])


def test_a_full_or_forbidden_store_is_told_and_play_goes_on(site, visit_at):
    user = visit_at(site)
    user.page.add_init_script(FULL)
    user.go(CODE, "play").page.evaluate("window.full = true")
    user.fire(2)
    expect(user("#unsaved")).to_contain_text("storage is full")
    assert "[[2, 23]]" in user.download("#keep-game").read_text()
    user.page.evaluate("window.full = false")
    user.cell(1, 1).click()
    expect(user("#unsaved")).to_be_hidden()
    user.page.reload()
    expect(user("#rays, #placed")).to_have_text(["1", "1 / 4"])

    user = visit_at(site)
    user.page.add_init_script(LOCKED_DOWN)
    user.go(CODE, "play").fire(2, 5)
    expect(user("#unsaved")).to_contain_text("does not let the page store")


def test_a_start_that_fails_says_why_and_how_to_go_on(site, visit_at):
    old = visit_at(site, locale="fr-FR")
    old.page.add_init_script("delete window.DecompressionStream")
    old.page.goto(site.address)
    expect(old("[role=alert]:visible")).to_contain_text(["trop ancien"])
    assert site.parts_sent() == []

    user = visit_at(site)
    user.outage, site.broken = True, ["board.js"]
    user.page.goto(f"{site.address}#{CODE}")
    expect(user("#gate p:visible")).to_contain_text("reload it")
    site.broken = ["stdlib"]
    user.page.reload()
    expect(user("#notice")).to_contain_text("could not be downloaded")
    expect(user(".port")).to_have_count(32)
    site.broken = []
    user("#reopen").click()
    user.fire(2)


def test_a_new_release_replaces_the_old_one_and_keeps_the_games(built, visit_at, tmp_path):
    shutil.copytree(built, folder := tmp_path / "site")
    with Host(folder) as host:
        user = visit_at(host).go(CODE, "play")
        user.fire(2)
        expect(user("#kept")).to_contain_text("works offline")
        old, new = next(folder.glob("static-*")), folder / f"static-{'0' * 12}"
        edit(old.rename(new) / "release.js", "Find the hidden balls", "Second release")
        for name in ("index.html", "sw.js"):
            edit(folder / name, old.name, new.name)
        host.sent.clear()
        other = visit_at(host, beside=user).go("sandbox")
        expect(user("#renewed")).to_be_visible()
        expect(other("#renewed")).to_be_hidden()
        other.page.close()
        assert host.parts_sent() == []
    user.outage = True
    user("#reload").click()
    expect(user("#title")).to_have_text("Second release")
    expect(user("#rays")).to_have_text("1")
    kept = "caches.keys().then(async ([name]) => (await (await caches.open(name)).keys()))"
    urls = " ".join(user.page.evaluate(f"{kept}.then((all) => all.map(({{ url }}) => url))"))
    assert set(re.findall(r"static-\w+", urls)) == {new.name}


def test_the_build_spares_other_files_and_ships_the_licences(built, tmp_path):
    (tmp_path / "index.html").write_text("The school's own")
    assert "not ours to replace" in build(tmp_path).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["The school's own"]
    licences = (built / "licences.txt").read_text("utf-8")
    for name in ("Mozilla Public License", "Python Software", "numpy-", "python_sat-", "chardet-"):
        assert name in licences
