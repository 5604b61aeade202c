"""Fixtures that open our pages in real browsers, and fail on a script error or any request."""

import shutil

import pytest

PROGRAMS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}
TWO_FRAMES = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


@pytest.fixture(scope="session")
def playwright():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as started:
        yield started


def launch(playwright, name):
    program = next(filter(None, map(shutil.which, PROGRAMS[name])), None)
    if not program:
        pytest.skip(f"{name} is not on the PATH")
    if name == "firefox":  # this channel drives an ordinary Firefox
        return playwright.firefox.launch(channel="moz-firefox", executable_path=program)
    # Playwright would turn off the throttle on replaceState, which users have.
    throttle = ["--disable-ipc-flooding-protection"]
    return playwright.chromium.launch(executable_path=program, ignore_default_args=throttle)


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def browser(request, playwright):
    launched = launch(playwright, request.param)
    yield launched
    launched.close()


def drawn(page):
    """Wait until a whole frame has been drawn.

    A page hears of a scroll or a new size only then. No user can see it sooner, but a test can.
    """
    page.evaluate(TWO_FRAMES)
    return page


@pytest.fixture
def visit(browser):
    surprises, pages = [], []

    def open_page(file, fragment="", size=(1280, 720), **options):
        page = browser.new_page(viewport={"width": size[0], "height": size[1]}, **options)
        pages.append(page)
        page.set_default_timeout(10_000)
        page.on("pageerror", lambda error: surprises.append(error))
        page.on(
            "request",
            lambda r: r.url.startswith(("file:", "data:", "about:")) or surprises.append(r.url),
        )
        page.goto(file.absolute().as_uri() + fragment)
        page.add_style_tag(content="*{animation:none!important}")
        return drawn(page)

    yield open_page
    for page in pages:
        page.close()
    assert surprises == []


def only_in_chromium(browser, reason):
    if browser.browser_type.name != "chromium":
        pytest.skip(reason)
