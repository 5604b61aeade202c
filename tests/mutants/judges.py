"""The independent judges: the model, Valgrind, and AddressSanitizer with UBSan."""

import os
import re
import signal
import subprocess
import sys
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from tests.mutants.boards import FIXTURES
from tests.mutants.games import all_steps
from tests.mutants.steps import commands, transcript

HERE = Path(__file__).parent
COMPILER = ["g++", "-std=c++17", "-g", "-O0", "-w"]
BUILDS = {"plain": [], "sanitized": ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]}
VALGRIND = ["valgrind", "--quiet", "--leak-check=full", "--read-inline-info=no", "--vgdb=no"]
# AddressSanitizer reserves terabytes of addresses, so `ulimit` cannot limit its memory.
ASAN_OPTIONS = "symbolize=0:hard_rss_limit_mb=1024:detect_stack_use_after_return=1"

# Seconds of the processor, not of the clock, so that a busy machine cannot cause a hang.
SECONDS = 2
VALGRIND_SECONDS = 8
MEMORY_KB = 2_000_000
OUTPUT_BLOCKS = 40_000

VALGRIND_ERROR = re.compile(
    r"== ((?:Invalid|Mismatched|Conditional jump|Use of uninit|Syscall param|Source and dest"
    r"|Argument '|Jump to the invalid|.* (?:definitely|possibly) lost).*)((?:\n==\d+==    .*)*)"
)
SANITIZER_ERROR = re.compile(r"ERROR: (\w+Sanitizer: .*?)(?: on | in thread|:|$)", re.M)
UBSAN_ERROR = re.compile(r"(\w+\.\w+:\d+):\d+: runtime error: (.*)")


@dataclass(frozen=True)
class Verdict:
    difference: str | None  # the first step at which the model disagrees
    objections: list  # each begins with the name of its judge

    @property
    def is_faulty(self):
        return bool(self.difference or self.objections)

    @property
    def is_memory_mistake(self):
        return any(
            each.startswith("Python: IndexError") or not each.startswith("Python")
            for each in self.objections
        )


@dataclass(frozen=True)
class Run:
    status: int
    output: str
    errors: str

    @property
    def timed_out(self):
        return self.status in (-signal.SIGXCPU, -signal.SIGKILL)


def text_of(file):
    file.seek(0)
    return file.read().decode(errors="replace")


def run(command, text, seconds=SECONDS, memory=MEMORY_KB):
    limits = f"ulimit -c 0; ulimit -f {OUTPUT_BLOCKS}; ulimit -t {seconds}; ulimit -v {memory}"
    with TemporaryFile() as output, TemporaryFile() as errors, TemporaryDirectory() as folder:
        status = subprocess.run(
            ["sh", "-c", f'{limits}; exec "$@"', "sh", *command],
            cwd=folder,  # some boards write a log
            input=text.encode(),
            stdout=output,
            stderr=errors,
            env=os.environ | {"ASAN_OPTIONS": ASAN_OPTIONS},
        ).returncode
        return Run(status, text_of(output), text_of(errors))


def compiles(board, source):
    if board.is_cpp:
        command = [*COMPILER, "-fsyntax-only", "-I", FIXTURES / board.name, "-x", "c++", "-"]
        return subprocess.run(command, input=source.encode(), capture_output=True).returncode == 0
    try:
        compile(source, board.file, "exec")
    except SyntaxError:
        return False
    return True


def valgrind_objections(program, text, *options):
    errors = run([*VALGRIND, *options, program], text, VALGRIND_SECONDS).errors
    found = []
    for message, stack in VALGRIND_ERROR.findall(errors):
        place = re.search(r"\((?:tetris|driver)\.\w+:\d+\)", stack)
        what = "leak" if " lost" in message else message
        found.append(f"Valgrind: {what} {place[0] if place else ''}".rstrip())
    return list(dict.fromkeys(found))


def sanitizer_objections(program, text):
    errors = run([program], text, memory="unlimited").errors
    found = [f"UBSan: {message} ({place})" for place, message in UBSAN_ERROR.findall(errors)]
    return found + SANITIZER_ERROR.findall(errors)


class Judges:
    """For the mutants of one board. What they have in common is prepared once, in `folder`."""

    def __init__(self, board, folder):
        self.board = board
        self.steps = all_steps(board.extra_methods)
        self.commands = commands(self.steps)
        self.expected = transcript(self.steps)
        self.drivers = {build: folder / f"{board.name}-{build}.o" for build in BUILDS}
        if board.is_cpp:
            edition = ["-DHAS_DESTROY"] if "destroy" in board.extra_methods else []
            options = ["-c", "-fno-access-control", *edition, "-I", FIXTURES / board.name]
            for build, flags in BUILDS.items():
                files = [HERE / "driver.cpp", "-o", self.drivers[build]]
                subprocess.run([*COMPILER, *flags, *options, *files], check=True)

    def verdict(self, source):
        # The first error settles the matter, and Valgrind is slow.
        first_only = ["--exit-on-first-error=yes", "--error-exitcode=1"]
        plain, objections = self.examine(source, self.commands, *first_only)
        return Verdict(self.difference(plain), objections)

    def examine(self, source, text, *valgrind_options):
        """A plain run of the commands in `text`, and every objection to its use of memory."""
        with TemporaryDirectory() as scratch:
            file = self.board.write(Path(scratch), source) / self.board.file
            if not self.board.is_cpp:
                plain = run(self.python_command(file), text)
                return plain, sorted(set(re.findall(r"^Python: .*", plain.errors, re.M)))
            program, sanitized = self.build(file, "plain"), self.build(file, "sanitized")
            objections = valgrind_objections(program, text, *valgrind_options)
            return run([program], text), objections + sanitizer_objections(sanitized, text)

    def python_command(self, file):
        return [sys.executable, "-I", HERE / "driver.py", file, self.board.field_prefix]

    def build(self, file, build):
        program = file.with_name(build)
        files = [file, self.drivers[build], "-o", program]
        subprocess.run([*COMPILER, *BUILDS[build], *files], check=True)
        return program

    def difference(self, plain):
        ending = "it hangs" if plain.timed_out else f"it ends with status {plain.status}"
        lines = plain.output.split("\n")[:-1]  # the last is empty or unfinished
        for step, expected, actual in zip_longest(self.steps, self.expected, lines):
            if actual is None:
                return f"{step}: {ending}"
            if actual != expected:
                return f"{step}: expected {expected!s:.150}, got {actual:.150}"
        return ending if plain.status else None
