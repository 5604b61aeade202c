"""The site's C++ compiler, and our own part of the driver, which is built here once."""

import gzip
import json
import tarfile
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from typing import NamedTuple

from tetris.homework.runner.cpp.wasm import jobs
from tetris.site.writer.npm import Packages

_LIBRARY = "llvm-resources.tar"
_PARTS = ("llvm.core.wasm", "llvm.core2.wasm", "llvm.core3.wasm", "llvm.core4.wasm", _LIBRARY)


class Compiler(NamedTuple):
    """The files that a site needs for C++."""

    script: bytes
    packed: dict[str, bytes]  # by gzip, since many servers would send 102 MB as they are
    prebuilt: dict[str, bytes]


def compiler_from(packages: Packages) -> Compiler:
    def built(job: jobs.Job) -> bytes:
        files = {path: contents.decode() for path, contents in job.files}
        return packages.prebuilt(json.dumps({"command": job.command, "files": files}))

    def packed(name: str) -> bytes:
        return gzip.compress(packages.clang(name), compresslevel=6, mtime=0)

    wanted = jobs.prebuilding_jobs()
    with ThreadPoolExecutor() as pool:
        objects, parts = pool.map(built, wanted.values()), pool.map(packed, _PARTS)
    prebuilt = dict(zip(wanted, objects, strict=True))
    prebuilt["include/array"] = jobs.with_indexes_checked(_array_header(packages))
    return Compiler(packages.clang("bundle.js"), dict(zip(_PARTS, parts, strict=True)), prebuilt)


def _array_header(packages: Packages) -> bytes:
    with tarfile.open(fileobj=BytesIO(packages.clang(_LIBRARY))) as library:
        header = library.extractfile(jobs.LIBRARY_ARRAY)
        assert header
        return header.read()
