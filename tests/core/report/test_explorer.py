"""The report in headless Chromium."""

import shutil

import polars as pl
import pytest

import sentclust

MARKUP = '</script><script>document.title="x"</script><img src=x> &amp; "q" \'{{ 7 }}'
HOSTILE_REVIEW = f"Awful {MARKUP}"
MASKED_REVIEW = "😀😀 Call 07700900123 now. The parcel was terribly damaged. Great price."
ARABIC_REVIEW = "iPhone الإطلالة رائعة جداً والمكان جميل"
COLUMN, GROUP = "<b>shop</b>", "<i onclick='x'>\"north\"</i>"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture(scope="module")
def report_path(tmp_path_factory):
    texts = [f"The battery is terrible, try {index}" for index in range(14)]
    texts += [f"Great battery, try {index}" for index in range(8)]
    texts += [HOSTILE_REVIEW, MASKED_REVIEW, ARABIC_REVIEW]
    columns = {
        "text": texts,
        COLUMN: [GROUP if row % 5 == 0 else "south" for row in range(len(texts))],
        "date": [f"2024-0{1 + row % 3}-20" for row in range(len(texts))],
    }
    aspects = {"<u>battery</u>": ["battery"], "parcel": ["parcel"]}
    path = tmp_path_factory.mktemp("report") / "report.html"
    frame = pl.DataFrame(columns)
    sentclust.run(frame, text="text", aspects=aspects, by=[COLUMN, "date:month"]).report(path)
    return path


@pytest.fixture
def page(browser, report_path):
    """The report at a phone's width. It must log no error and make no request."""
    page = browser.new_page(viewport={"width": 360, "height": 740})
    errors, requests = [], []
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", errors.append)
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report_path.as_uri())
    yield page
    page.close()
    assert (errors, requests) == ([], [report_path.as_uri()])


def get_texts(page, selector="article p"):
    return page.locator(selector).all_text_contents()


def test_fits_phone_width_when_unfolded(page):
    page.evaluate("document.querySelectorAll('details').forEach((item) => (item.open = true))")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_markup_shows_as_text(page):
    page.fill("[name=query]", "SCRIPT")
    assert get_texts(page) == [HOSTILE_REVIEW]
    assert get_texts(page, "#groups h2") == [f"By {COLUMN}"]
    assert GROUP in get_texts(page, "#groups tbody th")
    assert "<u>battery</u>" in page.inner_text("h1")
    assert page.locator("img, [onclick]").count() == 0


def test_complaint_link_lists_its_reviews_by_keyboard(page):
    page.locator("#complaints a").first.press("Enter")
    assert page.inner_text("#match-count").startswith("Showing 10 of 14 reviews")
    page.locator("#show-more").press("Enter")
    assert len(marks := get_texts(page, "mark.mention")) == 14
    assert all("battery is terrible" in text for text in marks)


def test_filters_combine_and_clear(page):
    page.select_option("[name=group0]", label=GROUP)
    assert len(get_texts(page)) == 5
    page.select_option("[name=sentiment]", "negative")
    assert len(get_texts(page)) == 3
    page.select_option("[name=group1]", label="2024-03")
    assert get_texts(page) == ["The battery is terrible, try 5"]
    page.click("[type=reset]")
    assert page.inner_text("#match-count") == "Showing 10 of 25 reviews"


def test_highlight_offsets_survive_masking_and_emoji(page):
    page.select_option("[name=aspect]", label="parcel")
    assert get_texts(page) == [MASKED_REVIEW.replace("07700900123", "•" * 11)]
    assert get_texts(page, "mark.mention") == ["The parcel was terribly damaged."]


def test_marks_opinion_words(page):
    page.fill("[name=query]", "battery 13")
    assert get_texts(page, "mark.word") == ["terrible"]
    assert get_texts(page, "mark.match") == ["battery", "13"]


def test_arabic_search_ignores_spelling_variants(page):
    page.fill("[name=query]", "الاطلاله")
    assert get_texts(page) == [ARABIC_REVIEW]
    assert page.locator("article p").evaluate("p => getComputedStyle(p).direction") == "rtl"
