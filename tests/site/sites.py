"""Serve a site as a plain file server does, and use it as a student would."""

import json
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlencode

SUB_PATH = "courses/hw 3"
# The page shows no sign of reading a file, which takes a moment on a busy machine.
COUNT_READS = """{
  const read = Blob.prototype.arrayBuffer;
  window.reads = 0;
  Blob.prototype.arrayBuffer = function () {
    window.reads += 1;
    return read.call(this).finally(() => { window.reads -= 1; });
  };
}"""
# While it stores something, the page objects to being left.
MAY_BE_LEFT = 'dispatchEvent(new Event("beforeunload", { cancelable: true }))'
IS_IDLE = f"""() => [...document.querySelectorAll(".activity")].every((each) => each.hidden)
  && document.getElementById("check").ariaBusy !== "true" && !window.reads && {MAY_BE_LEFT}"""
FOLLOW = """(fragment) => new Promise((resolve) => {
  addEventListener("hashchange", () => resolve(), { once: true });
  location.hash = `${fragment}&anew=${performance.now()}`; // even if the address is this already
})"""


class Server(ThreadingHTTPServer):
    """Serves `folder` under SUB_PATH, and notes each request."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=folder))
        self.address = f"http://127.0.0.1:{self.server_port}/{SUB_PATH.replace(' ', '%20')}/"
        self.requests = []
        self.is_down = False
        self.held_back = lambda path: None  # it may wait, to hold a file back

    def handle_error(self, *_):
        """A page may be closed in the middle of a download."""


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.server.is_down:
            return
        self.server.requests.append(self.path)
        self.server.held_back(self.path)
        prefix = f"/{SUB_PATH.replace(' ', '%20')}/"
        self.path = self.path.removeprefix(prefix[:-1]) if self.path.startswith(prefix) else "/none"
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
    """One tab. `surprises` has its script errors, and its requests to other hosts."""

    def __init__(self, browser, server, fragment="", size=(1280, 720), **options):
        self.context = browser.new_context(
            viewport={"width": size[0], "height": size[1]}, **options
        )
        self.page = page = self.context.new_page()
        self.server, self.surprises = server, []
        page.set_default_timeout(90_000)
        page.on("pageerror", lambda error: self.surprises.append(error))
        own = (server.address, "data:", "about:", "blob:")
        page.on("request", lambda r: r.url.startswith(own) or self.surprises.append(r.url))
        page.on("dialog", lambda dialog: dialog.accept() if self.agrees else dialog.dismiss())
        self.agrees = True
        page.add_init_script(COUNT_READS)
        page.goto(server.address + fragment)

    def close(self):
        self.context.close()
        assert self.surprises == []

    def wait(self):
        """Until nothing is being done. One request may follow another at once."""
        for _ in range(2):
            self.page.wait_for_timeout(60)
            self.page.wait_for_function(IS_IDLE, polling=20, timeout=200_000)
        return self

    def text(self, selector):
        return self.wait().page.text_content(selector)

    def follow(self, script=None, view=None):
        self.page.evaluate(FOLLOW, link(script, view))
        return self.wait()

    def reload(self):
        self.wait().page.reload()
        return self

    def choose_and_be_asked(self, path):
        """Hand in a file, and answer no to the question that comes. Gives the question."""
        self.agrees = False
        with self.page.expect_event("dialog") as asked:
            self.page.set_input_files("#welcome input", path)
        self.wait().agrees = True
        return asked.value.message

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

    def choose(self, *paths):
        """Hand in files under Check my class, and wait until the check has begun or is refused."""
        self.page.evaluate(
            """() => {
              document.getElementById("dismiss").click();
              document.getElementById("result").replaceChildren();
            }"""
        )
        self.page.set_input_files("#welcome input", [str(Path(path)) for path in paths])
        self.page.wait_for_selector("#result > *, #notice:not([hidden])", state="attached")
        return self

    def report(self):
        """As JSON, or else the words that stand in its place."""
        page = self.wait().page
        if not page.query_selector("#result iframe"):
            return page.text_content("#result") or page.text_content("#notice-words")
        return json.loads(self.saved("#save-json")[1])
