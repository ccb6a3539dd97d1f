"""A reload brings back the tab's work, and no other tab can get it."""

import os
import time

from playwright.sync_api import expect

from tests.browser.driver import Visitor, serve


def reload(visitor):
    visitor.page.reload()
    visitor.wait()


def test_a_reload_keeps_the_page_the_data_and_every_choice(visitor):
    page = visitor.page
    visitor.open_example(1)
    page.get_by_role("combobox", name="Measure").click()
    page.get_by_role("option").nth(1).click()
    visitor.wait()
    visitor.click("Show those left out")
    visitor.click_point("3")
    visitor.click("Exclude")
    page.get_by_label("Reason").fill("asleep")
    page.get_by_role("button", name="Exclude 1").click()
    expect(page.get_by_text("You excluded")).to_be_visible()
    visitor.wait()
    page.keyboard.press("Escape")
    before = page.get_by_test_id("stMain").inner_text()
    for _ in range(2):
        reload(visitor)
        expect(page.get_by_text("You excluded")).to_be_visible()
        visitor.wait()
        assert page.url.endswith("/results") and page.get_by_test_id("stMain").inner_text() == before
        expect(page.get_by_label("Show those left out")).not_to_be_checked()


def test_neither_a_copied_address_nor_a_duplicated_tab_gets_the_work(visitor):
    visitor.open_example()
    reload(visitor)
    expect(visitor.page.get_by_text("mean D =")).to_be_visible()
    copied = visitor.page.context.new_page()
    copied.goto(visitor.page.url)
    with visitor.page.expect_popup() as opened:  # as a duplicate does, it gets a copy of the tab's storage
        visitor.page.evaluate("window.open(location.href)")
    for other in (copied, opened.value):
        expect(other.get_by_text("This page needs data")).to_be_visible(timeout=30_000)
        other.wait_for_timeout(1500)
        expect(other.get_by_text("mean D =")).to_have_count(0)
    reload(visitor)
    expect(visitor.page.get_by_text("mean D =")).to_be_visible()


def test_a_tab_that_stays_away_too_long_is_told_that_its_data_are_gone(browser):
    with serve(env=os.environ | {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1"}) as (url, _):
        visitor = Visitor(browser, url)
        visitor.open_example()
        visitor.page.goto("about:blank")
        time.sleep(6)
        visitor.page.goto(f"{url}/results")
        expect(visitor.page.get_by_text("its data were erased")).to_be_visible(timeout=30_000)
        expect(visitor.page.get_by_text("This page needs data")).to_be_visible()
        visitor.page.context.close()


def test_a_handover_that_gets_lost_is_sent_again(visitor):
    visitor.open_example()
    visitor.page.add_init_script("""
        const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (message) {
            const isHandover = new TextDecoder().decode(message).includes("had_data");
            if (window.lost || !isHandover) send.call(this, message);
            else window.lost = true;
        };""")
    visitor.page.reload()
    expect(visitor.page.get_by_text("mean D =")).to_be_visible()
    assert visitor.page.evaluate("window.lost")
    expect(visitor.page.get_by_text("its data were erased")).to_have_count(0)
