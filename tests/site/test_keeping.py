"""A student's work in the browser's storage, when that is slow, full or shared by two tabs."""

import pytest

from tests.browsers import only_in_chromium
from tests.check.planted import FIXTURES
from tests.site.sites import MAY_BE_LEFT, QUESTION

BOARD, OTHER_BOARD = FIXTURES / "board.py", FIXTURES / "board_loops.py"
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
  const put = IDBObjectStore.prototype.put, postMessage = Worker.prototype.postMessage;
  Object.assign(window, { stored: [], room: Infinity, originals: { put, postMessage } });
  IDBObjectStore.prototype.put = function (value, key) {
    const bytes = JSON.stringify(value, (_, part) => part instanceof Blob ? "x".repeat(part.size) : part).length;
    if (bytes > room) throw new DOMException("full", "QuotaExceededError");
    stored.push(bytes);
    return put.call(this, value, key);
  };
}"""
# The page reads its storage when it gets the focus, which shows us its connection.
NOTE_CLOSING = """() => {
  const begin = IDBDatabase.prototype.transaction;
  IDBDatabase.prototype.transaction = function (...values) {
    this.addEventListener("close", () => { window.isClosed = true; });
    return begin.apply(this, values);
  };
  dispatchEvent(new Event("focus"));
}"""
# As if the checker were slow with one kind of request, until `goOn()`.
HOLD_BACK = """(name) => {
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (request) {
    if (request.name === name) window.goOn = () => post.call(this, request);
    else post.call(this, request);
  };
}"""
# For the next test, unless a reload has done it.
AS_IT_WAS = """() => {
  if (!window.originals) return;
  IDBObjectStore.prototype.put = originals.put;
  Worker.prototype.postMessage = originals.postMessage;
  window.goOn = null;
}"""


@pytest.fixture
def visitor(visitor):
    page = visitor.choose(BOARD).wait().page
    page.evaluate(WATCH_STORAGE)
    yield visitor
    page.evaluate(AS_IT_WAS)
    for tab in visitor.context.pages:
        if tab is not page:
            tab.close()


@pytest.fixture
def essay(tmp_path):
    (file := tmp_path / "essay.pdf").write_bytes(b"%PDF" + bytes(200_000))
    return file


def edit(visitor, text="# mine"):
    visitor.at_the_end("#source").insert_text(text)


def test_the_page_objects_to_being_left_until_an_edit_is_stored(visitor):
    page = visitor.page
    page.evaluate(SLOW_STORAGE)
    edit(visitor)
    assert not page.evaluate(MAY_BE_LEFT)
    page.evaluate("isSlow = false")
    visitor.reload().page.wait_for_selector("#result iframe")
    assert visitor.saved("#download") == MINE


def test_an_edit_does_not_store_the_dropped_files_again(visitor, essay):
    page = visitor.choose(BOARD, essay).wait().page
    assert max(page.evaluate("stored.splice(0)")) > essay.stat().st_size
    edit(visitor)
    assert max(visitor.wait().page.evaluate("stored")) < 2 * BOARD.stat().st_size


def test_an_edit_stores_the_files_again_if_the_browser_has_cleared_them(visitor, browser):
    only_in_chromium(browser, "only it can be told to clear a site's storage")
    page = visitor.page
    whose = {"origin": page.evaluate("origin"), "storageTypes": "indexeddb"}
    page.evaluate(NOTE_CLOSING)
    visitor.wait().context.new_cdp_session(page).send("Storage.clearDataForOrigin", whose)
    page.wait_for_function("window.isClosed")
    edit(visitor)
    visitor.reload().wait()
    assert page.is_visible("#source") and visitor.saved("#download") == MINE


def test_a_slow_drop_asks_before_it_replaces_another_tabs_edit(visitor):
    other = visitor.other_tab().wait()
    other.page.evaluate(HOLD_BACK, "sources")
    other.page.set_input_files("#welcome input", OTHER_BOARD)
    other.page.wait_for_function("Boolean(window.goOn)")
    edit(visitor)
    visitor.wait()
    other.page.evaluate("goOn()")
    assert "not downloaded" in other.answer("no")
    assert visitor.saved("#download") == other.saved("#download") == MINE


def test_a_question_outlasts_a_new_report_and_is_asked_again_of_newer_edits(visitor, golden):
    edit(visitor)
    other = visitor.wait().other_tab().wait()
    visitor.page.set_input_files("#welcome input", OTHER_BOARD)
    visitor.page.wait_for_selector(QUESTION)
    old_report = visitor.page.query_selector("#result iframe")
    edit(other, " too")
    visitor.page.wait_for_function("(frame) => !frame.isConnected", arg=old_report)
    assert visitor.wait().page.is_visible(QUESTION)

    visitor.answer("yes")
    golden(visitor.answer("no"))
    mine = ("board.py", MINE[1] + b" too")
    assert other.saved("#download") == mine
    other.wait()
    visitor.page.click("#forget")
    golden(visitor.answer("yes"))
    visitor.page.wait_for_selector("#welcome", state="visible")


def test_only_a_yes_gives_up_an_edit(visitor, golden):
    page = visitor.page
    edit(visitor)
    for keys in (["Escape"], ["Tab", "Enter"], ["Tab", " "]):
        page.click("#forget")
        assert "not downloaded" in page.text_content(QUESTION)
        page.keyboard.type("typing that goes on\n")
        assert page.is_visible(QUESTION)
        for key in keys:
            page.keyboard.press(key)
        assert visitor.wait().page.is_hidden(QUESTION) and page.is_visible("#source")
        assert page.evaluate("document.activeElement.id") == "forget"

    golden(visitor.drop("header", OTHER_BOARD).text("#notice"))
    assert "dropped board.py?" in visitor.drop("#source", BOARD).page.text_content(QUESTION)
    assert "dropped board_loops.py?" in visitor.drop(QUESTION, OTHER_BOARD).wait().answer("yes")
    assert visitor.saved("#download") == (OTHER_BOARD.name, OTHER_BOARD.read_bytes())
    edit(visitor)
    page.click("#forget")
    visitor.answer("yes")
    assert visitor.wait().page.is_visible("#welcome")


def test_after_a_wrong_drop_the_student_goes_on_where_they_were(visitor, tmp_path, golden):
    (empty := tmp_path / BOARD.name).touch()
    page = visitor.page
    edit(visitor, "# mi")
    page.evaluate(HOLD_BACK, "check")
    page.keyboard.press("Control+Enter")
    page.wait_for_function("Boolean(window.goOn)")
    visitor.drop("#source", empty).page.wait_for_selector(QUESTION)
    page.keyboard.press("Escape")
    golden(visitor.text("#result"))
    page.keyboard.type("ne")
    assert visitor.saved("#download") == MINE


def test_a_late_question_waits_in_its_own_view(visitor):
    page = visitor.page
    edit(visitor)
    page.evaluate(HOLD_BACK, "sources")
    page.set_input_files("#welcome input", OTHER_BOARD)
    page.wait_for_function("Boolean(window.goOn)")
    page.click("#to-try")
    keyboard = visitor.at_the_end("#script")
    page.evaluate("goOn()")
    page.wait_for_selector(QUESTION, state="attached")
    keyboard.type("# a b")
    keyboard.press("Escape")
    assert visitor.script().endswith("# a b")
    page.click("#to-check")
    assert "not downloaded" in visitor.answer("no")


def test_another_tabs_edit_leaves_this_tab_at_its_file(visitor, tmp_path):
    (helper := tmp_path / "helper.py").write_text("LIMIT = 4\n")
    other = visitor.choose(BOARD, helper).wait().other_tab().page
    other.select_option("#source-name", "helper.py")
    edit(visitor)
    other.wait_for_selector("#outdated", state="visible")
    assert other.input_value("#source-name") == "helper.py"


def test_work_that_cannot_be_stored_stays_in_the_page(visitor, golden):
    page = visitor.page
    page.evaluate("room = 0")
    edit(visitor)
    golden(visitor.text("#notice"))
    page.evaluate("dispatchEvent(new Event('focus'))")
    assert visitor.saved("#download") == MINE
