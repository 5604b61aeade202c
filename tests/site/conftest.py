import pickle
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from filelock import FileLock

from tests.site.sites import Visitor, serving
from tetris.cli import main
from tetris.site.writer import contents

SAME_IN_EVERY_SITE = ("compiler_from", "bundles_from")  # and slow to make
ASSIGNMENT = '''\
version = 2
title = "Homework <b>3</b>"
language = "python"
edition = "destroy"
pieces = "IOC"
[points]
add_piece = 45
[[piece]]
letter = "C"
picture = """
##
#.
##
"""
'''


@pytest.fixture(scope="session")
def npm():
    if not shutil.which("npm"):
        pytest.skip("npm is not on the PATH")


@pytest.fixture(scope="session")
def sites(npm, tmp_path_factory, worker_id):
    """A folder with two sites, `plain` and `homework`. The workers of one run share it."""
    own = tmp_path_factory.getbasetemp()
    folder = (own if worker_id == "master" else own.parent) / "sites"

    def once(name):
        make, file = getattr(contents, name), folder / name

        def kept(packages):
            if not file.exists():
                file.write_bytes(pickle.dumps(make(packages)))
            return pickle.loads(file.read_bytes())

        return kept

    with FileLock(f"{folder}.lock"), pytest.MonkeyPatch.context() as patch:
        if not (folder / "homework").exists():
            folder.mkdir(exist_ok=True)
            for name in SAME_IN_EVERY_SITE:
                patch.setattr(contents, name, once(name))
            assert main(["site", str(folder / "plain")]) == 0
            Path(assignment := folder / "assignment.toml").write_text(ASSIGNMENT)
            assert main(["site", str(folder / "homework"), "--assignment", str(assignment)]) == 0
    return folder


@pytest.fixture
def compiled_before(sites, monkeypatch):
    """For a test that writes a site."""
    for name in SAME_IN_EVERY_SITE:
        made = pickle.loads((sites / name).read_bytes())
        monkeypatch.setattr(contents, name, lambda _, made=made: made)


@pytest.fixture
def open_site(browser, sites):
    """Gives a new visitor. `site` is one of the two, or a server."""
    visitors = []
    with serving(sites / "plain") as plain, serving(sites / "homework") as homework:

        def visit(fragment="", site="plain", **options):
            server = {"plain": plain, "homework": homework}.get(site, site)
            visitors.append(Visitor(browser, server, fragment, **options))
            return visitors[-1]

        yield visit
        for each in visitors:
            each.close()


@contextmanager
def _visiting(browser, sites):
    with serving(sites / "plain") as server:
        visitor = Visitor(browser, server)
        yield visitor
        visitor.close()


@pytest.fixture(scope="module")
def regular(browser, sites):
    """Python takes seconds to start, so the tests of a module share this visitor."""
    with _visiting(browser, sites) as visitor:
        yield visitor


@pytest.fixture(scope="session")
def student(browser, sites):
    """The checker and the compiler take longer still, so all their tests share this one."""
    with _visiting(browser, sites) as visitor:
        yield visitor


@pytest.fixture
def visitor(student):
    """At Check my class."""
    student.page.click("#to-check")
    return student.wait()
