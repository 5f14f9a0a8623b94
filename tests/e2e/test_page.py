"""The HTML report in headless Chromium."""

import json
import shutil

import pytest
from conftest import MARKED_ID, MARKUP, urldiff
from playwright.sync_api import expect, sync_playwright

DRIVE = "parse.path.url.drive-segment-kept"


@pytest.fixture(scope="module")
def address(catalog):
    urldiff(catalog, "report", "--format", "html", "--out", "report.html")
    return (catalog / "report.html").as_uri()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, address):
    """Fails the test if the page raises, opens a dialog or asks for any other file."""
    page, trouble = browser.new_context(offline=True).new_page(), []
    for event in ("pageerror", "dialog", "console"):
        page.on(event, lambda what: trouble.append(what))
    page.on("request", lambda request: request.url.startswith(address) or trouble.append(request.url))
    page.goto(address)
    yield page
    page.close()
    assert trouble == []


def shown(page):
    return page.eval_on_selector_all(".finding:not([hidden])", "nodes => nodes.map(node => node.id)")


def finding(page, name):
    return page.locator(f'[id="{name}"]')


def open_fault_of(page, name):
    """Its first finding opens with it."""
    page.locator(".fault", has=finding(page, name)).locator("summary").first.click()
    return finding(page, name)


def test_markup_stays_text_and_the_new_finding_is_first(page):
    assert shown(page)[0] == MARKED_ID
    marked = open_fault_of(page, MARKED_ID)
    expect(marked.locator(".witness")).to_contain_text(MARKUP.replace(" ", "‹space›"))
    expect(marked.locator("dl")).to_contain_text("reason" + MARKUP)
    expect(marked.locator(".blamed th")).to_have_text("+name" + MARKUP)
    expect(page.locator("#heat [scope=row]").last).to_have_text("+name" + MARKUP)
    page.select_option("[name=parser]", "+name" + MARKUP)
    assert shown(page) == [MARKED_ID]
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    standards = (
        "#",
        "https://www.rfc-editor.org/",
        "https://url.spec.whatwg.org/",
        "https://www.unicode.org/",
    )
    links = page.eval_on_selector_all("[href]", "nodes => nodes.map(node => node.getAttribute('href'))")
    assert all(link.startswith(standards) for link in links)


def test_filters_search_and_charts_agree_with_the_catalog(page, catalog):
    findings = [json.loads(line) for line in urldiff(catalog, "list", "--json").splitlines()]

    def having(**wanted):
        return {found["id"] for found in findings if wanted.items() <= found.items()}

    assert page.locator(".fault").count() == len({found["fault"] for found in findings})
    page.select_option("[name=parser]", "url")
    page.select_option("[name=severity]", "high")
    assert set(shown(page)) == having(at_fault="url", severity="high") != set()
    page.click("text=Clear")
    page.click("#bars >> text=port")
    assert set(shown(page)) == having(component="port")
    page.click("text=Clear")
    page.click(f'[aria-label="{len(having(at_fault="http"))} that blame http"]')
    assert set(shown(page)) == having(at_fault="http")
    page.click('[aria-label$="part url from ada"]')
    assert DRIVE in shown(page) and "parse.host.ipv4-number" not in shown(page)
    page.click("text=Clear")
    page.fill("[name=search]", "DRIVE-segment parse.")
    assert shown(page) == [DRIVE]


def test_a_finding_opens_with_its_evidence_and_has_a_link(page, address):
    drive = finding(page, DRIVE)
    expect(drive.locator("table")).to_be_hidden()
    open_fault_of(page, DRIVE)
    assert ":" in "".join(drive.locator("mark").all_inner_texts())
    assert "example" not in "".join(drive.locator("mark").all_inner_texts())
    expect(drive.locator(".blamed th")).to_have_text("url")
    expect(drive.locator(".command")).to_contain_text("urldiff compare")
    drive.locator(".permalink").click()
    assert page.url == f"{address}#{DRIVE}"
    page.reload()
    expect(drive.locator("table")).to_be_in_viewport()
    page.select_option("[name=status]", "new")
    page.evaluate("location.hash = 'parse.host.ipv4-number'")
    expect(finding(page, "parse.host.ipv4-number").locator("table")).to_be_in_viewport()


def test_the_keyboard_is_enough(page):
    page.keyboard.press("/")
    page.keyboard.type(DRIVE)
    expect(finding(page, DRIVE).locator("table")).to_be_visible()
    for _ in range(8):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(finding(page, DRIVE).locator("table")).to_be_hidden()
    page.locator("#heat button").first.focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator("#count")).to_contain_text("part strict from whatwg")


def test_it_has_two_schemes_and_fits_a_phone(page):
    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    light = background()
    page.emulate_media(color_scheme="dark")
    assert background() != light
    page.click("#theme")
    assert background() == light
    page.set_viewport_size({"width": 360, "height": 700})
    page.eval_on_selector_all("details", "nodes => nodes.forEach(node => node.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
