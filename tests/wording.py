"""A pytest plugin that keeps the product's sentences in tests/golden/, and out of the tests.

A test calls `golden(text, *facts)`. The facts, such as names and numbers, must be in the text, in
that order, however it is worded. The text itself must be what the golden file has under the test's
name. After a rewording, run this and read the difference:

    python -m pytest -m golden --renew

A rewording keeps the numbers, so a text whose numbers change also needs `--new-numbers`.
"""

import re
from pathlib import Path

import pytest
from filelock import FileLock

from tests.tiers import COLLECTED, has_a_second_tool, is_the_whole_suite

FOLDER = Path(__file__).with_name("golden")
RENEW = "python -m pytest -m golden --renew"
_TOOL = r"(?:g\+\+|clang\+\+|chromium|firefox)"
# A class's progress comes in any order, and only some machines have a sandbox.
_UNSTEADY = re.compile(r"\[\d+/\d+\] |.*not confined")
_TOLD = pytest.StashKey[list]()


def assert_facts(text, *facts):
    """Each is in the text, in this order, and not as a part of a longer word or number."""
    __tracebackhide__ = True
    rest = text
    for fact in map(str, facts):
        start, end = (r"\b" if each.isalnum() else "" for each in (fact[0], fact[-1]))
        found = re.search(start + re.escape(fact) + end, rest)
        assert found, f"{fact!r} is not in its place among {facts} in:\n{text}"
        rest = rest[found.end() :]


def place_of(item):
    """The file and the heading of a test's texts. Every browser and compiler shares them."""
    path, _, name = item.nodeid.partition("::")
    *folders, module = path.split("/")[1:]
    name = re.sub(rf"\[{_TOOL}\]|(?<=\[){_TOOL}-|-{_TOOL}(?=[-\]])", "", name)
    return FOLDER / f"{folders[0] if folders else 'library'}.txt", f"{module}::{name}"


def sections_of(file):
    text = file.read_text("utf-8") if file.exists() else ""
    return dict(re.findall(r"^== (.*)\n((?:(?:  .*)?\n)*)", text, re.MULTILINE))


def places_in_use(config):
    """None unless every test was collected."""
    if not is_the_whole_suite(config):
        return None
    return {place_of(each) for each in config.stash[COLLECTED] if "golden" in each.fixturenames}


def _as_section(texts, scratch):
    """Each text starts with `  - `, so a line of it is never taken for a heading."""
    lines = []
    for text in texts:
        text = text.replace(str(scratch), "<scratch>").strip("\n")
        text = re.sub(r"[\d,]+ steps", "N steps", text)  # each compiler counts its own
        text = re.sub(r"[\x00-\x09\x0b-\x1f\x7f]", lambda found: ascii(found[0])[1:-1], text)
        steady = [line for line in text.split("\n") if not _UNSTEADY.match(line)]
        lines += [f"{'    ' if n else '  - '}{line}".rstrip() for n, line in enumerate(steady)]
    return "\n".join([*lines, "", ""])


def numbers_in(text):
    return sorted(re.findall(r"\d+", text))


def _renew(config, file, heading, section):
    with FileLock(config.cache.mkdir("golden") / "lock"):  # each worker writes the same files
        sections, in_use = sections_of(file) | {heading: section}, places_in_use(config)
        kept = [name for name in sorted(sections) if in_use is None or (file, name) in in_use]
        text = "".join(f"== {name}\n{sections[name]}" for name in kept)
        file.write_text(text, "utf-8", newline="\n")


def pytest_addoption(parser):
    parser.addoption("--renew", action="store_true", help="write the files in tests/golden/ anew")
    parser.addoption("--new-numbers", action="store_true", help="let --renew change numbers too")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The files are renewed with Chromium and g++, and the other tools must agree."""
    for item in items:
        if "golden" in item.fixturenames and not has_a_second_tool(item):
            item.add_marker("golden")


@pytest.fixture
def golden(request):
    told = request.node.stash[_TOLD] = []

    def note(text, *facts):
        __tracebackhide__ = True
        assert text.strip(), "nothing is said"
        assert_facts(text, *facts)
        if text not in told[-1:]:
            told.append(text)

    return note


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """The wording is compared last, so that a wrong fact is never renewed."""
    yield
    if told := item.stash.get(_TOLD, None):
        file, heading = place_of(item)
        section = _as_section(told, item.funcargs.get("tmp_path", "<scratch>"))
        stored = sections_of(file).get(heading)
        if not item.config.getoption("renew"):
            assert stored, f"no text is stored under this test's name; run: {RENEW}"
            assert section == stored, f"the wording has changed; if that is meant, run: {RENEW}"
            return
        if stored and not item.config.getoption("new_numbers"):
            hint = f"the numbers differ; if that is meant, add --new-numbers:\n{stored}{section}"
            assert numbers_in(section) == numbers_in(stored), hint
        _renew(item.config, file, heading, section)
