"""A student's work in the browser's storage, when that is slow, full or shared by two tabs."""

import pytest

from tests.browsers import only_in_chromium
from tests.check.planted import FIXTURES
from tests.site.sites import MAY_BE_LEFT

pytestmark = pytest.mark.slow

BOARD = FIXTURES / "board.py"
MINE = ("board.py", BOARD.read_bytes() + b"# mine")
# A transaction that goes on for as long as `isSlow` holds, so that the page's own must wait.
SLOW_STORAGE = """async () => {
  const [{ name }] = await indexedDB.databases(), opening = indexedDB.open(name);
  await new Promise((resolve) => { opening.onsuccess = resolve; });
  const store = opening.result.transaction("work", "readwrite").objectStore("work");
  const goOn = () => { if (window.isSlow) store.count().onsuccess = goOn; };
  window.isSlow = true;
  goOn();
}"""
# It notes the bytes of each record, and refuses one that has more than `room`.
WATCH_STORAGE = """() => {
  const put = IDBObjectStore.prototype.put;
  Object.assign(window, { stored: [], room: Infinity });
  IDBObjectStore.prototype.put = function (value, key) {
    const bytes = JSON.stringify(value, (_, part) => part instanceof Blob ? "x".repeat(part.size) : part).length;
    if (bytes > room) throw new DOMException("full", "QuotaExceededError");
    stored.push(bytes);
    return put.call(this, value, key);
  };
}"""

# As if the checker were still loading, until `goOn()`.
HOLD_BACK_READING = """() => {
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (request) {
    if (request.name === "sources") window.goOn = () => post.call(this, request);
    else post.call(this, request);
  };
}"""


@pytest.fixture
def visitor(open_site):
    visitor = open_site("#view=check").choose(BOARD).wait()
    visitor.page.evaluate(WATCH_STORAGE)
    return visitor


@pytest.fixture
def essay(tmp_path):
    (file := tmp_path / "essay.pdf").write_bytes(b"%PDF" + bytes(200_000))
    return file


def append(page, text):
    page.click("#source .cm-content")
    page.keyboard.press("Control+End")
    page.keyboard.insert_text(text)


def test_the_page_objects_to_being_left_until_an_edit_is_stored(visitor):
    page = visitor.page
    page.evaluate(SLOW_STORAGE)
    append(page, "# mine")
    assert not page.evaluate(MAY_BE_LEFT)
    page.evaluate("isSlow = false")
    visitor.reload().page.wait_for_selector("#result iframe")
    assert visitor.saved("#download") == MINE


def test_an_edit_does_not_store_the_dropped_files_again(visitor, essay):
    page = visitor.choose(BOARD, essay).wait().page
    assert max(page.evaluate("stored.splice(0)")) > essay.stat().st_size
    append(page, "# mine")
    assert max(visitor.wait().page.evaluate("stored")) < 2 * BOARD.stat().st_size


def test_an_edit_stores_the_files_again_if_the_browser_has_cleared_them(visitor, browser):
    only_in_chromium(browser, "only it can be told to clear a site's storage")
    page = visitor.page
    whose = {"origin": page.evaluate("origin"), "storageTypes": "indexeddb"}
    visitor.context.new_cdp_session(page).send("Storage.clearDataForOrigin", whose)
    page.wait_for_timeout(500)  # for the page to hear of it
    append(page, "# mine")
    visitor.reload().wait()
    assert page.is_visible("#source") and visitor.saved("#download") == MINE


def test_a_slow_drop_asks_before_it_replaces_another_tabs_edit(visitor):
    other = visitor.context.new_page()
    other.goto(visitor.page.url)
    other.wait_for_selector("#result iframe")
    other.evaluate(HOLD_BACK_READING)
    other.set_input_files("#welcome input", FIXTURES / "board_loops.py")
    other.wait_for_function("Boolean(window.goOn)", timeout=90_000)
    append(visitor.page, "# mine")
    visitor.wait()
    other.on("dialog", lambda dialog: dialog.dismiss())
    with other.expect_event("dialog") as asked:
        other.evaluate("goOn()")
    assert "not downloaded" in asked.value.message
    assert visitor.saved("#download") == MINE


def test_another_tabs_edit_leaves_this_tab_at_its_file(visitor, tmp_path):
    (helper := tmp_path / "helper.py").write_text("LIMIT = 4\n")
    page = visitor.choose(BOARD, helper).wait().page
    other = visitor.context.new_page()
    other.goto(page.url)
    other.select_option("#source-name", "helper.py")
    append(page, "# mine")
    other.wait_for_selector("#outdated", state="visible")
    assert other.input_value("#source-name") == "helper.py"


def test_work_that_cannot_be_stored_stays_in_the_page(visitor):
    page = visitor.page
    page.evaluate("room = 0")
    append(page, "# mine")
    assert "Download it before you leave" in visitor.text("#notice")
    page.evaluate("dispatchEvent(new Event('focus'))")
    page.wait_for_timeout(500)  # for older work to be read, if it is
    assert visitor.saved("#download") == MINE
