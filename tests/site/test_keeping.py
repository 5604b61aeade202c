"""A student's work in the browser's storage, when that is slow, full or shared by two tabs."""

import pytest

from tests.check.planted import FIXTURES
from tests.site.sites import MAY_BE_LEFT

pytestmark = pytest.mark.slow

BOARD = FIXTURES / "board.py"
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
    assert visitor.saved("#download") == ("board.py", BOARD.read_bytes() + b"# mine")


def test_an_edit_does_not_store_the_dropped_files_again(visitor, essay):
    page = visitor.choose(BOARD, essay).wait().page
    assert max(page.evaluate("stored.splice(0)")) > essay.stat().st_size
    append(page, "# mine")
    assert max(visitor.wait().page.evaluate("stored")) < 2 * BOARD.stat().st_size


def test_work_that_cannot_be_stored_stays_in_the_page(visitor, essay):
    page = visitor.page
    page.evaluate("room = 0")
    append(page, "# mine")
    assert "Download it before you leave" in visitor.text("#notice")
    page.evaluate("dispatchEvent(new Event('focus'))")
    page.wait_for_timeout(500)  # for older work to be read, if it is
    assert visitor.saved("#download") == ("board.py", BOARD.read_bytes() + b"# mine")
