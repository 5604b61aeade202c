"""Serve a site as a plain file server does, and use it as a student would."""

import copy
import json
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlencode

SUB_PATH = "courses/hw 3"
# The page shows no sign of reading a file or its storage, which takes a moment on a busy machine.
COUNT_READS = """{
  window.reads = 0;
  const count = (owner, method, endOf) => {
    const original = owner.prototype[method];
    owner.prototype[method] = function (...values) {
      const begun = original.apply(this, values), onEnd = () => { window.reads -= 1; };
      window.reads += 1;
      endOf(begun).then(onEnd, onEnd);
      return begun;
    };
  };
  const firstOf = (...events) => (target) => new Promise((resolve) => {
    for (const event of events) target.addEventListener(event, resolve);
  });
  count(Blob, "arrayBuffer", (promise) => promise);
  count(IDBFactory, "open", firstOf("success", "error"));
  count(IDBDatabase, "transaction", firstOf("complete", "abort"));
}"""
# While it stores something, the page objects to being left.
MAY_BE_LEFT = 'dispatchEvent(new Event("beforeunload", { cancelable: true }))'
IS_IDLE = f"""() => [...document.querySelectorAll(".activity")].every((each) => each.hidden)
  && document.getElementById("check").ariaBusy !== "true"
  && !document.querySelector("iframe:not(.loaded)")
  && !window.reads && {MAY_BE_LEFT}"""
QUESTION = "#question[open]"
FOLLOW = """(fragment) => new Promise((resolve) => {
  addEventListener("hashchange", () => resolve(), { once: true });
  location.hash = `${fragment}&anew=${performance.now()}`; // even if the address is this already
})"""
DROP = """([selector, name, text, times]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text.repeat(times)], name));
  const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
  document.querySelector(selector).dispatchEvent(event);
}"""


class Server(ThreadingHTTPServer):
    """Serves `folder` under SUB_PATH, and notes each request."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=folder))
        self.address = f"http://127.0.0.1:{self.server_port}/{SUB_PATH.replace(' ', '%20')}/"
        self.requests = []
        self.is_down = False
        self.held_back = lambda path: None  # it may wait, to hold a file back
        self.lacks = None  # a part of the name of a file that is not found

    def handle_error(self, *_):
        """A page may be closed in the middle of a download."""


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.server.is_down:
            return
        self.server.requests.append(self.path)
        self.server.held_back(self.path)
        prefix = f"/{SUB_PATH.replace(' ', '%20')}/"
        is_lacking = self.server.lacks and self.server.lacks in self.path
        is_found = self.path.startswith(prefix) and not is_lacking
        self.path = self.path.removeprefix(prefix[:-1]) if is_found else "/none"
        super().do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def serving(folder):
    with Server(folder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def link(script=None, view=None):
    fields = {"script": script, "view": view}
    return "#" + urlencode({name: value for name, value in fields.items() if value is not None})


class Visitor:
    """One tab. `surprises` has its script errors, its alerts, and its requests to other hosts."""

    def __init__(self, browser, server, fragment="", size=(1280, 720), **options):
        self.context = browser.new_context(
            viewport={"width": size[0], "height": size[1]}, **options
        )
        self.server, self.surprises = server, []
        self._open_tab(server.address + fragment)

    def _open_tab(self, address):
        self.page = page = self.context.new_page()
        page.set_default_timeout(200_000)  # Firefox can take a minute to start Python three times
        page.on("pageerror", lambda error: self.surprises.append(error))
        own = (self.server.address, "data:", "about:", "blob:")
        page.on("request", lambda r: r.url.startswith(own) or self.surprises.append(r.url))
        page.on("dialog", self._on_alert)
        page.add_init_script(COUNT_READS)
        page.goto(address)

    def _on_alert(self, alert):
        if alert.type != "beforeunload":
            self.surprises.append(alert.message)
        alert.accept()

    def other_tab(self):
        """The same visitor, at Check my class in a new tab."""
        other = copy.copy(self)
        other._open_tab(self.server.address + link(view="check"))
        return other

    def close(self):
        self.context.close()
        assert self.surprises == [], self.surprises

    def wait(self):
        """Until nothing is being done. One request may follow another at once."""
        for _ in range(2):
            self.page.wait_for_timeout(60)
            self.page.wait_for_function(IS_IDLE, polling=20)
        return self

    def text(self, selector):
        return self.wait().page.text_content(selector)

    def follow(self, script=None, view=None):
        self.page.evaluate(FOLLOW, link(script, view))
        return self.wait()

    def reload(self):
        self.wait().page.reload()
        return self

    def at_the_end(self, editor):
        """Put the cursor there. Gives the keyboard."""
        self.page.click(f"{editor} .cm-content")
        self.page.keyboard.press("Control+End")
        return self.page.keyboard

    def answer(self, yes_or_no):
        """Wait for a question, and answer it. Gives its words."""
        words = self.page.text_content(QUESTION)
        self.page.click(f"#{yes_or_no}")
        return words

    def choose_and_be_asked(self, path):
        """Hand in a file, and answer no to the question that comes. Gives the question."""
        self.page.set_input_files("#welcome input", path)
        return self.answer("no")

    def script(self):
        return self.saved("#save-script")[1].decode()

    def saved(self, button):
        """The name and the bytes of the file that a button saves."""
        self.page.evaluate(
            """() => {
              window.saving = null;
              HTMLAnchorElement.prototype.click = function () { window.saving = [this.download, this.href]; };
              const make = (URL.makeAddress ??= URL.createObjectURL);
              URL.createObjectURL = (blob) => make(window.savedBlob = blob);
            }"""
        )
        self.wait().page.evaluate("(button) => document.querySelector(button).click()", button)
        self.page.wait_for_function("window.saving")
        name, data = self.page.evaluate(
            "async () => [saving[0], [...new Uint8Array(await savedBlob.arrayBuffer())]]"
        )
        return name, bytes(data)

    def forget(self):
        if self.page.evaluate("document.getElementById('check').matches('.has-work')"):
            self.page.evaluate("document.getElementById('forget').click()")
            self.page.wait_for_selector(f"#check:not(.has-work), {QUESTION}", state="attached")
            if self.page.is_visible(QUESTION):
                self.answer("yes")
            self.page.wait_for_selector("#check:not(.has-work)", state="attached")
        return self

    def choose(self, *paths):
        """Hand in files in place of any others."""
        return self.forget().add(*paths)

    def add(self, *paths):
        """Hand in files, and wait until the check has begun or is refused."""
        self.page.evaluate(
            """() => {
              document.getElementById("dismiss").click();
              document.getElementById("result").replaceChildren();
            }"""
        )
        self.page.set_input_files("#welcome input", [str(Path(path)) for path in paths])
        begun_or_refused = "#result > *, #notice:not([hidden])"
        self.page.wait_for_selector(f"{begun_or_refused}, {QUESTION}", state="attached")
        if self.page.is_visible(QUESTION):
            self.answer("yes")
            self.page.wait_for_selector(begun_or_refused, state="attached")
        return self

    def drop(self, selector, file, times=1):
        """As a drag of the file would end, if it held its text so many `times` over."""
        self.page.evaluate(DROP, [selector, file.name, file.read_text(), times])
        return self

    def report(self):
        """As JSON, or else the words that stand in its place."""
        page = self.wait().page
        if not page.query_selector("#result iframe"):
            return page.text_content("#result") or page.text_content("#notice-words")
        return json.loads(self.saved("#save-json")[1])
