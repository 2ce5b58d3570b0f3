"""A student's report, dropped on the page in a real browser."""

import pytest
from playwright.sync_api import expect
from support.reports import LUCKY_REPORT, SLIPPED_REPORT
from support.terminal import posix

pytestmark = [posix, pytest.mark.slow]


@pytest.mark.on_site
def test_a_dropped_report_gets_its_verdict_and_its_review(visit):
    user = visit(phone=True).go("report")
    expect(user("#board")).to_be_hidden()
    user.drop_report(SLIPPED_REPORT, "<b>first.txt")
    expect(user("#verdict")).to_have_text("Verdict: inconsistent")
    expect(user("#verdict")).to_be_in_viewport(ratio=1)
    expect(user(".conflict")).to_have_count(2)
    user("#problems button").last.press("Enter")
    expect(user(".ray.lit")).to_have_attribute("data-entry", "6")
    user("[value=classic]").check()
    expect(user("#verdict")).to_have_text("Verdict: lucky")
    assert user.page.url.endswith("#report/classic")

    user.go("sandbox").drop_report(LUCKY_REPORT)
    expect(user("#review tbody tr")).to_have_count(4)
    expect(user("#box")).to_contain_text("left-turn")
    expect(user(".found")).to_have_count(4)
    assert user.page.evaluate("document.documentElement.scrollWidth") <= 360
    user("#to-assist").click()
    expect(user("#read")).to_contain_text("4 shots were read")


def test_a_report_outlives_a_reload_and_a_change_of_language(visit):
    user = visit().go("play")
    user.drop_report(LUCKY_REPORT.replace("Number of rays: 4\n", ""))
    expect(user("#problems")).to_contain_text("was not found")
    expect(user("#board")).to_be_hidden()
    user.drop_report(SLIPPED_REPORT, "again.txt")
    user.page.reload()
    user("#language").select_option("fr")
    expect(user("#verdict")).to_contain_text("incohérent")
    assert "\xa0:" in user("#verdict").text_content()
    user("#to-sandbox").click()
    expect(user("#board .ball")).to_have_count(4)
