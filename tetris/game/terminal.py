"""The only part of the game that knows the time or the terminal."""

import locale
import os
import re
import signal
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import groupby, zip_longest
from typing import Any

from blessed import Terminal

from tetris.files.styled import Line, Span
from tetris.game.app import App
from tetris.game.engine import Falling
from tetris.game.screens import fits, frame
from tetris.game.shapes import COLOURS
from tetris.game.tiles import Look, length

_RESIZE_SECONDS = 0.2  # how often an idle game looks at the window's size
_ESCAPE_SECONDS = 0.1
_CTRL_Z = "\x1a"
_BURST = 200  # keys, before gravity and the screen get their turn
_NAMES = {f"KEY_{name.upper()}": name for name in ("left", "right", "up", "down", "enter")}
_NAMES |= {"KEY_KP_5": "5", "KEY_CENTER": "5", "KEY_BEGIN": "5", "KEY_BEG": "5"}
_UNFINISHED = re.compile(r"\x1b+(\[\[?[0-?]*[ -/]*|O[0-9;]*)?")


class _Keyboard:
    """Names the keys that are pressed, and swallows escape sequences that it does not know."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._sequence = ""
        self._since = 0.0

    def read(self, timeout: float) -> Iterator[str]:
        """Wait for a key, then give it and all that are queued behind it."""
        for _ in range(_BURST):
            try:
                key = self._terminal.inkey(timeout, esc_delay=0.02)
            except UnicodeDecodeError:  # a key in another encoding
                continue
            if not key:
                return
            timeout = 0
            # A sequence that blessed does not know comes a character at a time, and any of
            # those might be a game key: Ctrl-PageUp has two 5s in it.
            earlier = self._sequence if time.monotonic() - self._since < _ESCAPE_SECONDS else ""
            self._sequence = earlier + key if _UNFINISHED.fullmatch(earlier + key) else ""
            self._since = time.monotonic()
            if not earlier:
                yield _NAMES.get(key.name or "") or ("space" if key == " " else key.lower())


class _Display:
    """Rewrites only the lines that changed, in one write, so that nothing flickers."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._colour = not os.environ.get("NO_COLOR") and terminal.number_of_colors >= 8
        encodings = [sys.stdout.encoding]
        if os.name == "posix":
            encodings.append(locale.getencoding())
        self._unicode = all(name.lower().replace("-", "") == "utf8" for name in encodings)
        self._shown: list[Line] = []
        self._look: Look | None = None
        self._codes = cache(self._escape_codes)

    def look(self) -> Look:
        return Look(self._terminal.width, self._terminal.height, self._colour, self._unicode)

    def show(self, lines: list[Line], look: Look) -> None:
        terminal, parts = self._terminal, []
        if look != self._look:
            self._shown, self._look, parts = [], look, [str(terminal.clear)]
        for row, (old, new) in enumerate(zip_longest(self._shown, lines, fillvalue=list[Span]())):
            if old != new:
                parts.append(terminal.move_yx(row, 0) + self._painted(new))
                parts.append(terminal.clear_eol if length(new) < look.columns else "")
        self._shown = lines
        sys.stdout.write("".join(parts))
        sys.stdout.flush()

    def _painted(self, line: Line) -> str:
        painted = ""
        for style, spans in groupby(line, key=lambda span: span[1]):
            text, codes = "".join(text for text, _ in spans), self._codes(style)
            painted += codes + text + self._terminal.normal if codes else text
        return painted

    def _escape_codes(self, style: str) -> str:
        terminal: Any = self._terminal
        codes, paint = "", terminal.color
        for word in style.split():
            if word == "on":
                paint = terminal.on_color
            elif word not in COLOURS:
                codes += getattr(terminal, word)
            elif self._colour:
                of_256, of_8 = COLOURS[word]
                codes += paint(of_256 if terminal.number_of_colors >= 256 else of_8)
        return codes


@contextmanager
def _signals(stops: list[int]) -> Iterator[None]:
    """Turn the signals that would leave the terminal broken into an orderly exit or stop."""

    def handle(number: int, _: object) -> None:
        if signal.Signals(number).name == "SIGTSTP":
            stops.append(os.getpid())
        elif signal.Signals(number).name == "SIGCONT":  # we were stopped before we could stop
            stops.clear()
        else:
            sys.exit(128 + number)

    names = [
        name
        for name in ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGTSTP", "SIGCONT")
        if hasattr(signal, name)
    ]
    previous = {name: signal.signal(getattr(signal, name), handle) for name in names}
    try:
        yield
    finally:
        for name, handler in previous.items():
            signal.signal(getattr(signal, name), handler)


def can_animate() -> bool:
    return bool(
        sys.stdin and sys.stdin.isatty() and sys.stdout.isatty() and _terminal().move_yx(0, 0)
    )


@cache
def _terminal() -> Terminal:
    with warnings.catch_warnings(action="ignore"):  # an unknown $TERM gets our own message
        return Terminal()


def play(app: App) -> None:
    terminal = _terminal()
    stops: list[int] = []
    try:
        with _signals(stops):
            while not app.quitting:
                with terminal.fullscreen(), terminal.cbreak(), terminal.hidden_cursor():
                    _read_ctrl_z_as_a_key()
                    _loop(app, terminal, stops)
                app.paused = True
                if stops:  # now that the terminal is as we found it
                    _suspend(stops.pop())
                    stops.clear()
    finally:
        app.message = ""
        app.record_score()
        if app.message:
            with suppress(OSError):
                print(app.message)


def _read_ctrl_z_as_a_key() -> None:
    """As a signal it would stop a shell script around us at once, and the user's shell would take
    the terminal while we still have it. Leaving cbreak mode undoes this."""
    if sys.platform != "win32":
        import termios

        modes = termios.tcgetattr(sys.stdin)
        modes[-1][termios.VSUSP] = bytes([os.fpathconf(sys.stdin.fileno(), "PC_VDISABLE")])
        termios.tcsetattr(sys.stdin, termios.TCSANOW, modes)


def _suspend(target: int) -> None:
    handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
    os.kill(target, signal.SIGTSTP)
    signal.signal(signal.SIGTSTP, handler)


def _whole_job() -> int:
    """What the terminal itself would stop, for `os.kill`."""
    with suppress(OSError):
        if os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp():
            return 0
    return os.getpid()


def _loop(app: App, terminal: Terminal, stops: list[int]) -> None:
    keyboard, display = _Keyboard(terminal), _Display(terminal)
    shown, changed, then = None, True, time.monotonic()
    while not (app.quitting or stops):
        look = display.look()
        if changed or look != shown:
            display.show(frame(app, look), look)
            shown = look
        ticking = fits(app, look) and app.running
        wait = app.until_fall - (time.monotonic() - then) if ticking else _RESIZE_SECONDS
        piece = _falling(app)
        # Keys first: one pressed just before a landing belongs to the piece that lands.
        keys = list(keyboard.read(max(0, min(wait, _RESIZE_SECONDS))))
        for key in keys:
            _press(key, app, look, stops)
        now = time.monotonic()
        app.pass_time(now - then if ticking else 0)
        then = now
        changed = bool(keys) or piece is not _falling(app)


def _falling(app: App) -> Falling | None:
    return app.game.falling if app.game else None


def _press(key: str, app: App, look: Look, stops: list[int]) -> None:
    if key == _CTRL_Z and sys.platform != "win32":
        stops.append(_whole_job())
    elif not app.quitting and (key == "q" or fits(app, look)):
        app.press(key)
