"""The built site, in Chromium. Run by `make test-site`, after `make book`."""

import re
from functools import cache
from html import unescape
from urllib.parse import unquote, urldefrag

import nbformat
import pytest
from _tools import chapters
from _tools.browser import open_site, visit

PAGES = sorted(path.stem for path in (chapters.ROOT / "book").glob("*.md"))
PHONE = {"width": 360, "height": 740}
HARMLESS = "'THEBE_JS_URL' has already been declared"  # Jupyter Book declares it twice

BAD_MATHEMATICS = r"""() => {
    const all = selector => [...document.querySelectorAll(selector)];
    const prose = document.querySelector("article").cloneNode(true);
    prose.querySelectorAll("pre, code, script, style, .math, mjx-container")
        .forEach(element => element.remove());
    return [
        ...all("mjx-merror").map(error => error.dataset.mjxError),
        ...all("article .math:not(:has(mjx-container))").map(raw => raw.textContent),
        ...prose.textContent.match(/(\$|\\[a-z]).{0,40}/g) ?? [],
    ];
}"""
BROKEN_IMAGES = """() => [...document.images]
    .filter(image => !image.naturalWidth).map(image => image.src)"""
# Whatever passes the edge of the screen must do so inside a box that scrolls.
TOO_WIDE = """() => {
    const root = document.documentElement, article = document.querySelector("article");
    const spills = box => getComputedStyle(box).overflowX === "visible";
    const contained = box =>
        box !== article && (!spills(box) || contained(box.parentElement));
    const wide = [...article.querySelectorAll("*")]
        .filter(box => box.getBoundingClientRect().right > root.clientWidth + 1)
        .filter(box => !contained(box.parentElement))
        .map(box => `${box.tagName} ${box.textContent.slice(0, 60)}`);
    if (root.scrollWidth > root.clientWidth) wide.push("the page");
    return wide.slice(0, 5);
}"""


@pytest.fixture(scope="module")
def site():
    with open_site(chapters.SITE) as opened:
        yield opened


@pytest.fixture
def page(site):
    with site[0].new_page() as page:
        yield page


@cache
def anchors(path):
    return set(map(unescape, re.findall(r'\bid="([^"]*)"', path.read_text("utf-8"))))


def leads_somewhere(link):
    name, anchor = map(unquote, urldefrag(link))
    path = chapters.SITE / name
    return path.is_file() and (not anchor or anchor in anchors(path))


def faults(page, path, address):
    """Open a page at phone width, and list what is wrong with it."""
    requests, failures, errors = [], [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("response", lambda reply: reply.status < 400 or failures.append(reply.url))
    page.on("pageerror", lambda error: errors.append(error.message))
    page.set_viewport_size(PHONE)
    visit(page, path)
    links = page.evaluate("[...document.links].map(link => link.href)")
    inside = {link.removeprefix(address) for link in links if link.startswith(address)}
    found = {
        "mathematics": page.evaluate(BAD_MATHEMATICS),
        "link": sorted(link for link in inside if not leads_somewhere(link)),
        "image": page.evaluate(BROKEN_IMAGES),
        "too wide": page.evaluate(TOO_WIDE),
        "outside": [url for url in requests if not url.startswith((address, "blob:"))],
        "missing file": failures,
        "script": [error for error in errors if HARMLESS not in error],
    }
    return {kind: cases for kind, cases in found.items() if cases}


@pytest.mark.parametrize("name", PAGES)
def test_page_has_no_faults(site, page, name):
    if found := faults(page, f"book/{name}.html", site[1]):
        pytest.fail(str(found))
    if name in chapters.names():
        link = page.locator('.dropdown-download-buttons a[href$=".ipynb"]')
        download = chapters.SITE / "book" / link.get_attribute("href")
        cells = chapters.code(nbformat.read(download, as_version=4))
        assert all(cell.execution_count for cell in cells if cell.id != "install")
        assert "{ref}" not in download.read_text("utf-8")


@pytest.mark.parametrize(
    "kind, html",
    [
        ("mathematics", r'<span class="math">\(\nosuchcommand\)</span>'),
        ("mathematics", r'<span class="math">\(\frac{1\)</span>'),
        ("mathematics", "<p>$x + y</p>"),
        ("link", '<a href="nowhere.html">link</a>'),
        ("link", '<a href="index.html#nowhere">link</a>'),
        ("image", '<img src="index.html">'),
        ("too wide", '<p style="width: 900px">wide</p>'),
        ("outside", '<script src="ELSEWHERE_static/doctools.js"></script>'),
        ("missing file", '<script src="nowhere.js"></script>'),
        ("script", "<script>nothing()</script>"),
    ],
)
def test_a_planted_fault_is_found(site, page, kind, html):
    address, path = site[1], "book/notation.html"
    html = html.replace("ELSEWHERE", address.replace("127.0.0.1", "localhost"))
    text = (chapters.SITE / path).read_text("utf-8")
    text = text.replace("</article>", f"{html}</article>")
    page.route(f"**/{path}", lambda to: to.fulfill(body=text, content_type="text/html"))
    assert list(faults(page, path, address)) == [kind]


@pytest.mark.parametrize(
    "name",
    [n for n in PAGES if "interactive(" in chapters.source_path(n).read_text("utf-8")],
)
def test_each_slider_changes_its_figure(page, name):
    visit(page, f"book/{name}.html")
    page.wait_for_selector(".slider-group")
    for figure in page.locator(".plotly-graph-div").all():
        drawing = figure.locator(".cartesianlayer")
        for slider in figure.locator(".slider-rail-touch-rect").all():
            box, pictures = slider.bounding_box(), set()
            for x in (5, box["width"] - 5):
                slider.click(position={"x": x, "y": box["height"] / 2}, force=True)
                page.wait_for_timeout(1000)
                shapes = "e => [...e.querySelectorAll('path')].map(p => p.outerHTML)"
                pictures.add(str(drawing.evaluate(shapes)))
            assert len(pictures) == 2


def test_the_root_leads_to_the_front_page(page):
    page.goto("index.html")
    page.wait_for_url("**/book/index.html")


def test_search_finds_a_chapter(page):
    visit(page, "book/index.html")
    page.locator(".search-button__button:visible").first.click()
    page.keyboard.type("Chernoff\n")
    page.locator('ul.search a[href*="chernoff.html"]').first.click()
    page.wait_for_url("**/chernoff.html*")
    assert "Chernoff" in page.locator("article h1").inner_text()
