"""The report's behaviour in headless Chromium, at desktop and phone widths."""

import json
import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from nutgraf.cli import main
from nutgraf.report.page import render_report
from nutgraf.report.story_index import format_anchor
from report_builders import MARKUP, make_entry, make_run
from spark_session import spark  # noqa: F401

VIEWPORTS = {"desktop": {"width": 1280, "height": 800}, "phone": {"width": 340, "height": 700}}
SOURCE = "Meanwhile, the bridge is shut, the mayor said."
BRIDGE, KING, MARKET, GLASS, RIVER = HEADLINES = [  # in order of importance
    "Ship hits pier",
    "Ada King’s seat is safe",
    "Talking of making a market",
    "La verrerie de Montbrézé",
    "云河大桥已经封闭",
]
ENTRIES = [
    make_entry(
        "bridge",
        BRIDGE,
        "The bridge is shut.",
        [("2015-02-27", "coastwire.example"), ("2015-04-02", "Trade Ledger"), ("2015-04-02", "averilpost.example")],
        source=SOURCE,
    ),
    make_entry("a", MARKET, "Ada is no king of it.", [("2015-05-01", "Trade Ledger")] * 4),
    make_entry("z", KING, "She said 'no' twice.", [("2019-01-20", "Trade Ledger"), ("2019-01-21", "Daily Tide")]),
    make_entry("verrerie", GLASS, "Elle ne fermera pas.", [("2014-03-09", "Le Phare")]),
    make_entry("story-face0123456789ab", RIVER, "政府正在调查。", [(None, None)]),
]


@pytest.fixture(scope="module")
def browser():
    executable = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not executable and not os.environ.get("CI"):
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture(scope="module", params=VIEWPORTS)
def shared_page(request, browser):
    page = browser.new_page(offline=True, viewport=VIEWPORTS[request.param], permissions=["clipboard-read"])
    yield page
    page.close()


@pytest.fixture
def page(shared_page):
    """Return the page. Any console message, dialog or request for more than a file fails the test."""
    problems = []
    listeners = dict.fromkeys(("console", "pageerror", "dialog"), lambda problem: problems.append(problem))
    listeners["request"] = lambda request: request.url.startswith("file:") or problems.append(request.url)
    for event, listener in listeners.items():
        shared_page.on(event, listener)
    yield shared_page
    assert shared_page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    for event, listener in listeners.items():
        shared_page.remove_listener(event, listener)
    assert not problems


@pytest.fixture
def open_report(tmp_path):
    def open_report(page, entries=ENTRIES, fragment="", **run_options):
        file = tmp_path / "report.html"
        file.write_text(render_report(*make_run(entries, **run_options)), encoding="utf-8")
        page.goto(file.as_uri() + fragment)

    return open_report


def get_headlines(page):
    return page.locator(".story h3").all_text_contents()


def search_stories(page, query):
    """Type `query` into the search box and return the listed headlines."""
    page.get_by_role("searchbox").fill(query)
    return get_headlines(page)


def test_stories_sort_by_importance_date_and_size(page, open_report):
    open_report(page)
    assert get_headlines(page) == HEADLINES
    for sort, expected in {
        "newest": [KING, MARKET, BRIDGE, GLASS, RIVER],
        "oldest": [GLASS, BRIDGE, MARKET, KING, RIVER],
        "size": [MARKET, BRIDGE, KING, GLASS, RIVER],
    }.items():
        page.get_by_label("Sort by").select_option(sort)
        assert get_headlines(page) == expected


def test_filters_match_outlet_and_any_spanned_date(page, open_report):
    open_report(page)
    page.get_by_label("Outlet").select_option("Trade Ledger")
    assert get_headlines(page) == [BRIDGE, KING, MARKET]
    page.locator("[name=from]").fill("2015-04-02")
    page.locator("[name=to]").fill("2015-05-01")
    assert get_headlines(page) == [BRIDGE, MARKET]
    page.locator("[name=from]").fill("2015-03-10")
    page.locator("[name=to]").fill("2015-03-10")  # no article has this date
    assert get_headlines(page) == [BRIDGE]
    page.get_by_role("button", name="Clear filters").click()
    assert get_headlines(page) == HEADLINES


def test_chart_counts_matching_articles_and_filters_by_bin(page, open_report):
    open_report(page, fragment="#q=pier")
    titles = [title for title in page.locator(".bin title").all_text_contents() if ": 0 " not in title]
    assert titles == ["1–28 Feb 2015: 1 article", "1–30 Apr 2015: 2 articles"]
    search_stories(page, "")
    page.locator(".bin[data-first-date='2015-05-01']").click()
    assert get_headlines(page) == [MARKET]


def test_search_finds_dates_and_outlets(page, open_report):
    open_report(page)
    expected = {
        "Mar 2015": [BRIDGE],
        "January 2019": [KING],
        "2015": [BRIDGE, MARKET],
        "1 May 2015": [MARKET],
        "March 9, 2014": [GLASS],
        "2019-01-22": [],
        "ada may 2015": [MARKET],
        "Daily Tide": [KING],
        "coastwire": [BRIDGE],
        "Averil Post": [BRIDGE],
    }
    assert {query: search_stories(page, query) for query in expected} == expected


def test_search_matches_word_prefixes_and_phrases(page, open_report):
    open_report(page)
    expected = {
        "King": [KING, MARKET],
        "aking": [],
        "kin sea": [KING],
        '"Ada King"': [KING],
        "“Ada King”": [KING],
        "‘ada king’": [KING],
        '"Ada Kin"': [],
        '"Ada Kin': [KING],
        '"safe she"': [],  # the end of the headline and the start of the summary
        "king's": [KING],
        "’no’ twice": [KING],
        "MONTBREZE elle": [GLASS],
        "大桥": [RIVER],
        "政府大桥": [RIVER],
        "河云": [],
        "face": [],
        "story-face0123456789ab": [RIVER],
        "ferries": [],  # only in a source passage
    }
    assert {query: search_stories(page, query) for query in expected} == expected
    expect(page.get_by_role("status")).to_have_text("No story matches.")


def test_search_highlights_matches(page, open_report):
    open_report(page)
    expected = {'"ada king" twi tide': ["Ada King", "twice", "Tide"], "breze": [], "montbre": ["Montbrézé"]}
    for query, expected_marks in (expected | {"大桥": ["大桥"], "": []}).items():
        assert set(search_stories(page, query)) <= set(HEADLINES)
        assert page.locator(".searchable mark").all_text_contents() == expected_marks


def test_story_link_works_while_search_is_active(page, open_report):
    open_report(page, is_scored=True)
    search_stories(page, "verrerie")
    page.get_by_role("link", name="Link", exact=True).click()
    expect(page.locator(".story:target h3")).to_have_text(GLASS)
    expect(page.locator(".story:target h3")).to_be_in_viewport()
    assert page.url.endswith("#" + format_anchor("verrerie"))
    search_stories(page, "verrerie")
    page.locator("#scores").get_by_role("link", name=KING).click()
    expect(page.locator(".story:target h3")).to_have_text(KING)
    expect(page.locator(".story:target h3")).to_be_in_viewport()
    assert (page.get_by_role("searchbox").input_value(), get_headlines(page)) == ("", HEADLINES)


def test_address_restores_search_and_filters_after_leaving(page, open_report):
    open_report(page)
    page.get_by_label("Sort by").select_option("size")
    page.get_by_label("Outlet").select_option("Trade Ledger")
    search_stories(page, "ada")
    page.get_by_role("link", name="The run").click()
    assert page.url.endswith("report.html#q=ada&sort=size&outlet=Trade+Ledger")
    page.goto("about:blank")
    page.go_back()
    assert (page.get_by_role("searchbox").input_value(), get_headlines(page)) == ("ada", [MARKET, KING])
    expect(page.get_by_label("Outlet")).to_have_value("Trade Ledger")


def test_copy_gives_plain_summary_while_source_is_open(page, open_report):
    open_report(page, fragment="#q=bridge")
    page.locator(".sentence summary").click()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "The bridge is shut."


def test_slash_selects_query_without_scrolling(page, open_report):
    open_report(page)
    page.keyboard.type("/ada/9/11")
    expect(page.get_by_role("searchbox")).to_have_value("9/11")
    search_stories(page, "ada")
    page.locator(".sentence summary").last.click()
    scroll_offset = page.evaluate("scrollBy(0, 300), scrollY")
    page.keyboard.press("/")
    assert page.evaluate("scrollY") == scroll_offset > 0
    page.keyboard.type("pier")
    assert (page.get_by_role("searchbox").input_value(), get_headlines(page)) == ("pier", [BRIDGE])


def test_source_opens_by_keyboard_with_outlet_and_date_first(page, open_report):
    open_report(page)
    page.locator(".sentence summary").first.press("Enter")
    source = page.locator(".source:visible")
    assert source.inner_text().split("\n")[:2] == ["coastwire.example", "27 Feb 2015"]
    expect(source.locator("mark")).to_have_text(SOURCE)
    expect(source.locator("del")).to_have_text(["Meanwhile,", ", the mayor said"])
    page.keyboard.press("Tab")
    expect(page.locator(":focus")).to_have_attribute("href", "https://example.org/b")


def test_run_section_has_unbroken_setting_names_and_file_names_only(page, open_report):
    open_report(page)
    word_line_counts = page.locator("#run .settings th").evaluate_all(
        """cells => cells.flatMap(cell => [...cell.childNodes].filter(node => node.data)).map(node => {
            const range = new Range();
            range.setStart(node, node.data.lastIndexOf("-") + 1);
            range.setEnd(node, node.length);
            return range.getClientRects().length;
        })"""
    )
    assert set(word_line_counts) == {1}
    text = page.locator("#run").inner_text()
    assert "counts-2024" in text and "rejected/" in text and "private" not in text


def test_story_past_first_page_is_findable_and_linkable(page, open_report):
    entries = [make_entry(f"c{n:03}", f"Storm number{n}", f"It's gust{n} & rain.") for n in range(125)]
    open_report(page, entries, fragment="#" + format_anchor("c108"), top_count=40)
    expect(page.locator(".story:target h3")).to_have_text("Storm number108")
    assert search_stories(page, "number109") == ["Storm number109"]  # it has no summary
    expect(page.locator(".story h3 a")).to_have_attribute("href", "https://example.org/b")
    assert search_stories(page, '"it’s gust39 & rain"') == ["Storm number39"]
    page.locator(".sentence summary").click()
    expect(page.locator("blockquote")).to_be_visible()
    assert len(search_stories(page, "storm")) == 30
    page.get_by_role("button", name="Show more (95 left)").click()
    assert get_headlines(page) == [f"Storm number{n}" for n in range(60)]


def test_new_and_updated_stories_are_apart_with_update_first(page, open_report):
    entries = [
        make_entry("a", BRIDGE, "The bridge is shut.", change="updated", new_articles=1, update="It has reopened."),
        make_entry("b", KING, change="new", new_articles=1),
    ]
    open_report(page, entries, job="update")
    expect(page.locator(".group :is(h2, h3, .sentence summary)")).to_have_text(
        ["New stories", KING, "It rained.", "Updated stories", BRIDGE, "It has reopened.", "The bridge is shut."]
    )


def test_most_relevant_story_is_first_and_unmatched_ones_are_apart(page, open_report):
    entries = [make_entry(h, h, relevance=r) for h, r in {BRIDGE: 0.0, KING: 0.2, MARKET: 0.9}.items()]
    open_report(page, entries)
    assert get_headlines(page) == [MARKET, KING, BRIDGE]
    expect(page.locator("#group-unmatched .story")).to_contain_text("No match")


def test_markup_and_script_urls_stay_text(page, open_report):
    options = {"url": "javascript:alert(1)", "methods": ("lead", MARKUP)}
    coverage = [("2025-03-11", MARKUP)]
    entries = [make_entry(MARKUP + suffix, MARKUP, MARKUP + "w" * 200, coverage, **options) for suffix in "12"]
    open_report(page, entries, fragment="#q=<img+src&outlet=" + MARKUP.replace(" ", "+"), top_count=1, is_scored=True)
    page.locator(".sentence summary").first.click()
    page.locator(".figures summary").click()
    assert get_headlines(page) == page.locator(".outlets").all_text_contents() == [MARKUP, MARKUP]
    assert page.locator("img, [href^=javascript]").count() == 0


def test_sources_open_and_methods_are_in_columns_without_javascript(browser, open_report):
    with browser.new_page(offline=True, java_script_enabled=False, color_scheme="dark") as page:
        open_report(page, [make_entry("bridge", BRIDGE, methods=("lead", "mmr"))])
        left, right = (summary.bounding_box() for summary in page.locator(".summary").all())
        assert left["y"] == right["y"] and left["x"] + left["width"] < right["x"]
        page.locator(".sentence summary").first.click()
        assert page.locator("mark").first.is_visible()
        assert page.locator("input:visible, select:visible, button:visible").count() == 0
        expect(page.locator("body")).to_have_css("background-color", "rgb(23, 22, 20)")
        open_report(page, [make_entry(f"c{n}", BRIDGE) for n in range(125)])
        assert page.locator(".story:visible").count() == 125


@pytest.fixture(scope="module")
def output_with_rejected_records(spark, tmp_path_factory):  # noqa: F811
    directory = tmp_path_factory.mktemp("private")
    articles = (Path(__file__).parents[2] / "examples" / "articles.jsonl").read_text(encoding="utf-8")
    (directory / "news.jsonl").write_text(articles + json.dumps({"cluster_id": "x", "text": ""}) + "\n[1]\n", "utf-8")
    assert main(["summarize", str(directory / "news.jsonl"), str(directory / "output"), "--method", "lead"]) == 0
    return directory / "output"


@pytest.mark.spark
def test_report_of_real_run_explains_rejected_records(page, output_with_rejected_records):
    page.goto((output_with_rejected_records / "report.html").as_uri())
    expect(page.locator("header .warning")).to_contain_text("2 records were rejected")
    page.get_by_role("link", name="See why").click()
    expect(page.locator("#run h2")).to_be_in_viewport()
    expect(page.locator(".rejected_by_reason")).to_contain_text("No text")
    expect(page.locator(".rejected_by_reason")).to_contain_text("rejected/")
    assert "private" not in page.content()
    assert search_stories(page, '"cargo ship" Mar 2025') == [get_headlines(page)[0]]
    page.locator(".sentence summary").first.click()
    expect(page.locator(".source:visible .byline")).to_contain_text("Mar 2025")
