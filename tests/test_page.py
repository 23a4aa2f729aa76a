import shutil

import pytest
from serving import serving

import polyseme
from polyseme.examples import Example

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
expect = playwright.expect
expect.set_options(timeout=30_000)
CHROMIUM = shutil.which("chromium")
pytestmark = [
    pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH"),
    pytest.mark.filterwarnings("ignore::polyseme.LanguageWarning"),
]

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
RIVER = "We had a picnic on the bank of the river."
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def url(tagger):
    with serving(tagger) as url:
        yield url


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture
def page(browser, url):
    """Fails a test that had a script error, a breach of the policy or an outside request."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or faults.append(r.url))
    page.goto(url)
    expect(page.locator("#details")).to_be_visible()
    yield page
    page.close()
    assert not faults


def tag(page, text):
    page.get_by_label("Text").fill(text)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#words")).to_have_text(text)


def word(page, text):
    return page.get_by_role("button", name=text, exact=True)


def test_a_word_shows_its_senses_and_votes(page):
    tag(page, f"😀😀 {RIVER} {MARKUP}")
    word(page, "bank").click()
    expect(page.locator(".senses li")).to_have_count(5)
    expect(page.locator(".senses .chosen")).to_contain_text("bank%1:17:01::")
    expect(page.locator(".votes")).to_contain_text("encoder: bank (slope)")
    expect(page.locator("img")).to_have_count(0)


def test_the_keyboard_reaches_the_slider_and_the_words(page):
    tag(page, RIVER)
    for key in "Tab", "Tab", "Tab", "End", "ArrowLeft":
        page.keyboard.press(key)
    expect(word(page, "bank")).to_be_focused()
    expect(page.locator("#details h2")).to_have_text("bank")
    for key in "Shift+Tab", "End":
        page.keyboard.press(key)
    expect(word(page, "bank")).to_have_class("word none")
    expect(page.locator("#details")).to_contain_text("confidence is below 100%")
    page.keyboard.press("Home")
    expect(page.locator("#details .chosen")).to_contain_text("bank (slope)")


def test_levels_differ_by_more_than_colour(page):
    lines = page.locator(".legend li").evaluate_all(
        "items => items.map(getComputedStyle).map(s => s.borderBottomStyle + s.borderBottomWidth)"
    )
    assert len(set(lines)) == 4


def test_another_language_is_pointed_out(page):
    german = "Das Kind hat den Ball in den Garten geworfen und ist nach Hause gegangen."
    tag(page, german)
    expect(page.locator("#language")).to_contain_text("Not English")
    expect(page.locator(".foreign")).to_have_text(german)
    tag(page, RIVER)
    expect(page.locator("#language")).to_be_empty()


def test_a_narrow_screen(page):
    page.set_viewport_size({"width": 320, "height": 600})
    tag(page, f"{RIVER} {'x' * 90} " * 8)
    word(page, "bank").nth(3).click()
    expect(page.locator("#details h2")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_a_custom_senses_name_stays_text(page):
    examples = [
        Example("apple", MARKUP, "He sliced an apple into his porridge."),
        Example("apple", "company", "Shares in Apple fell after the earnings call."),
    ]
    with serving(polyseme.learn(examples)) as url:
        page.goto(url)
        tag(page, "He sliced an apple into his porridge.")
    expect(page.locator(".chosen")).to_contain_text(MARKUP)


def test_the_api_docs_work_offline(page):
    page.get_by_role("link", name="API").click()
    page.locator(".opblock-post").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("bank%1:")
