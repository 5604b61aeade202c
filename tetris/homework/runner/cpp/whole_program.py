"""Build a whole C++ test program against a thin tetris.h, which hands each call to us."""

from pathlib import Path

from tetris.errors import FormatError
from tetris.homework.runner.cpp import tool_output
from tetris.homework.runner.cpp.installed import InstalledToolchain
from tetris.homework.runner.cpp.locator import Locator
from tetris.homework.runner.cpp.source import quick_scan
from tetris.homework.runner.cpp.source.includes import included, with_includes_resolved
from tetris.homework.runner.cpp.toolchain import NATIVE, Toolchain
from tetris.homework.runner.files import (
    CPP_HEADERS,
    Files,
    is_named_tetris,
    leads_out,
    nearby,
    suffix,
    write_sources,
)
from tetris.homework.runner.index import Sources
from tetris.homework.runner.process.pipe import OUTPUT_FILE, Launch, Pipe

_THIN = NATIVE / "thin"


class WholeProgram:
    """A `main.cpp`, built in `folder`. thin/bridge.cpp describes its requests and their answers."""

    def __init__(self, name: str, lines: list[str], beside: Path | None, folder: Path) -> None:
        """`beside` is the folder of its headers, if it has one."""
        self._name, self._lines, self._folder, self._work = name, lines, folder, folder / "work"
        sources = _headers_in(beside) if beside else {}
        sources |= {name: lines, "tetris.h": (_THIN / "tetris.h").read_text().splitlines()}
        resolved = with_includes_resolved(sources)
        # Only what it includes, since the other headers may be anyone's.
        write_sources(self._work, {each: resolved[each] for each in included(name, resolved)})
        toolchain = InstalledToolchain(folder)
        self._build(toolchain)
        (folder / "program").chmod(0o700)  # under Landlock, the linker may not
        self._locator = Locator(toolchain, "program", {name: lines})

    def _build(self, toolchain: Toolchain) -> None:
        const = "" if quick_scan.defines_print_without_const("\n".join(self._lines)) else "const"
        print_flag = f"-DTETRIS_PRINT_IS_CONST={const}"
        bridge = str(_THIN / "bridge.cpp")
        toolchain.must("compile our part", print_flag, "-std=gnu++11", "-c", bridge)
        flags = [*toolchain.flags, *toolchain.link_flags]
        unit = ["-x", "c++", str(self._work / self._name), "-x", "none", "bridge.o"]
        dialect, said = toolchain.in_any_dialect([print_flag, *flags, *unit, "-o", "program"])
        if dialect is None:
            toolchain.require_linker()
            shown, _ = tool_output.first_error(tool_output.in_their_terms(said, self._work), {})
            raise FormatError(f"{self._name} does not compile:\n{shown}")

    def start(self, chatter: int) -> Pipe:
        command = [str(self._folder / "program")]
        return Launch(command, self._work, {}, chatter, native=True, keeps_output=True).connect()

    def output(self) -> str:
        """What it has printed."""
        file = self._folder / OUTPUT_FILE
        is_plain = file.is_file() and not file.is_symlink()  # the program can replace it
        return file.read_bytes().decode(errors="replace") if is_plain else ""

    def line_numbers(self, addresses: list[int]) -> dict[int, int]:
        """A call that comes from a header is put down to the first line."""
        found = self._locator.locate(addresses)
        return {each: source.line if (source := found[each]) else 1 for each in addresses}

    def boards_declared(self, address: int) -> list[str]:
        """The names of the boards that the line at an address declares."""
        return quick_scan.boards_declared(self._lines[self.line_numbers([address])[address] - 1])


def _headers_in(folder: Path) -> Sources:
    """Without the class's own, for which ours stands in."""
    headers = [name for name in nearby(folder) if suffix(name) in CPP_HEADERS]
    own = [name for name in headers if not is_named_tetris(name) and not leads_out(folder, name)]
    return Files(folder, own).sources
