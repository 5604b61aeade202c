"""`tetris site` writes a folder, renews it, and leaves the user's files alone."""

import gzip
import io
import json
import re
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest

from tests.cases import EXAMPLES, ROOT
from tests.site.conftest import ASSIGNMENT
from tetris.homework.kit.wheel import wheel
from tetris.site.writer.example import EXAMPLE

PINS = ROOT / "tetris" / "site" / "packages"


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_the_example_is_the_manuals():
    assert (EXAMPLES / "worked.tetris").read_text() == EXAMPLE


def test_every_package_is_pinned_and_none_is_shipped():
    package = json.loads((PINS / "package.json").read_text())
    wanted = package["dependencies"] | package["devDependencies"]
    locked = json.loads((PINS / "package-lock.json").read_text())["packages"]
    assert {name: locked[f"node_modules/{name}"]["version"] for name in wanted} == wanted
    assert all(
        "integrity" in about and "resolved" not in about for path, about in locked.items() if path
    )
    with zipfile.ZipFile(io.BytesIO(wheel())) as built:
        assert "tetris/site/packages/package-lock.json" in built.namelist()
        assert max(each.file_size for each in built.infolist()) < 50_000


def test_without_npm_it_says_so_and_writes_nothing(tetris, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    result = tetris("site", "s")
    assert result.status == 2 and "needs npm" in result.err and "Node.js" in result.err
    assert not Path("s").exists()


def test_when_npm_fails_its_words_are_passed_on(tetris, monkeypatch, tmp_path, npm):
    for name in ("npm", "node"):
        (tmp_path / name).write_text("#!/bin/sh\necho 'npm error network is down' >&2; exit 1\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    result = tetris("site", "s")
    assert result.status == 2 and "cannot fetch" in result.err and "network is down" in result.err
    assert not Path("s").exists()


def test_another_index_is_never_replaced(tetris, golden):
    result = tetris("site", ".", **{"index.html": "my course"})
    assert result.status == 2
    golden(result.err, "index.html")
    assert ".tetris-site.json" in result.err
    assert contents(".") == {"index.html": b"my course"}


def test_renewing_touches_only_its_own_files(tetris, sites, golden):
    shutil.copytree(sites / "homework", "s")
    own = {"notes.html": b"mine", "tetris-files/logo.png": b"mine too"}
    for name, data in own.items():
        Path("s", name).write_bytes(data)
    result = tetris("site", "s")
    assert result.status == 0
    golden(result.err)
    renewed, fresh = contents("s"), contents(sites / "plain")
    manifests = [json.loads(each.pop(".tetris-site.json")) for each in (renewed, fresh)]
    assert renewed == fresh | own and manifests[0] == manifests[1]


def test_a_site_that_git_gave_other_line_endings_is_renewed(tetris, sites, compiled_before):
    shutil.copytree(sites / "homework", "s")
    for name, data in contents("s").items():
        if b"\0" not in data:
            Path("s", name).write_bytes(data.replace(b"\n", b"\r\n"))
    assert tetris("site", "s").status == 0
    assert contents("s").keys() == contents(sites / "plain").keys()
    assert contents("s")["index.html"] == contents(sites / "plain")["index.html"]


@pytest.mark.parametrize("clash", ["edited", "link"])
def test_a_clash_changes_nothing(tetris, sites, clash, compiled_before, golden):
    shutil.copytree(sites / "plain", "s")
    if clash == "edited":
        Path("s/handout.html").write_text("my own handout")
    else:
        Path("s/handout.html").symlink_to("../elsewhere.html")
    before = contents(".")
    result = tetris("site", "s", "--assignment", sites / "assignment.toml")
    assert result.status == 2
    golden(result.err, "handout.html")
    assert contents(".") == before


def test_each_carried_package_has_its_notice(sites):
    notices = (sites / "plain" / "licences.txt").read_text()
    sections = dict(re.findall(r"^=+\n(\S+) .*?\n=+\n(.*?)(?=^={70}|\Z)", notices, re.M | re.S))
    for name in ("@codemirror/view", "@lezer/python", "idb-keyval", "Jinja2", "Pygments", "rich"):
        assert "Copyright" in sections[name]
    assert "Apache License" in sections["@yowasp/clang"]
    assert "Mozilla Public License" in sections["pyodide"]
    assert all(text.strip() for text in sections.values())


def test_what_comes_first_is_within_the_download_target(sites):
    files = contents(sites / "plain")
    compiler = [files.pop(name) for name in list(files) if "/llvm" in name]
    first = [data for name, data in files.items() if "python-later" not in name]
    assert sum(len(gzip.compress(data, 6)) for data in first) < 8.5e6
    assert 20e6 < sum(map(len, compiler)) < 27e6  # so each is far below the 100 MB of GitHub Pages


def test_try_it_gets_compiled_modules_and_nothing_of_the_checkers(sites):
    def names(bundle):
        [file] = (sites / "plain" / "tetris-files").glob(f"python-{bundle}-*")
        with tarfile.open(file) as opened:
            return opened.getnames()

    first, later = names("first"), names("later")
    assert {"tetris-site/tetris/board.pyc", "python/dataclasses.pyc"} <= set(first)
    assert not [name for name in first if re.search(r"\.py$|/judge/|pygments|yaml", name)]
    assert {"tetris-site/tetris/homework/checking.pyc", "python/statistics.py"} <= set(later)
    assert not [name for name in later if re.search(r"rich/console|tetris/cli/", name)]


def test_a_site_for_python_leaves_the_compiler_out(sites):
    files = contents(sites / "homework")
    assert sum(map(len, files.values())) < 20e6
    assert (
        b"@yowasp/clang" not in files["licences.txt"] and b"compiler of" not in files["index.html"]
    )


def test_the_starter_files_are_the_kits(tetris, sites):
    assert tetris("kit", "k", "--assignment", "a.toml", **{"a.toml": ASSIGNMENT}).status == 0
    with zipfile.ZipFile(sites / "homework" / "starter.zip") as starter:
        assert {name: starter.read(name) for name in starter.namelist()} == contents("k/student")
    assert 'href="index.html"' in (sites / "homework" / "handout.html").read_text()
    assert not (sites / "plain" / "starter.zip").exists()


def test_the_kits_handout_points_to_the_site(tetris):
    settings = {"a.toml": 'site = "https://example.edu/hw3/?a=1&b=\\"2"'}
    assert tetris("kit", "k", "--assignment", "a.toml", **settings).status == 0
    handout = Path("k/student/handout.html").read_text()
    assert 'href="https://example.edu/hw3/?a=1&amp;b=&#34;2"' in handout
    assert tetris("kit", "k").status == 0  # from the file that it wrote
    assert Path("k/student/handout.html").read_text() == handout


@pytest.mark.parametrize("address", ["javascript:alert(1)", "example.edu/hw3", "https://a b"])
def test_a_site_must_be_a_web_address(tetris, address, golden):
    result = tetris("kit", "k", "--assignment", "a.toml", **{"a.toml": f'site = "{address}"'})
    assert result.status == 2
    golden(result.err)
