"""The real game in a pseudo-terminal, read through pyte."""

import fcntl
import os
import select
import struct
import subprocess
import sys
import termios
import time

import pyte


class PtyGame:
    def __init__(self, home, *flags, program=("-m", "tetris"), shell=None, **environment):
        self.master, self.slave = os.openpty()
        self.screen = pyte.Screen(80, 24)
        self.stream = pyte.ByteStream(self.screen)
        self.output = b""
        self.resize(80, 24)
        self.modes = termios.tcgetattr(self.slave)
        env = {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "HOME": str(home)} | environment
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.slave)
        command = shell or [sys.executable, *program, "play", *flags]
        control = (lambda: os.login_tty(0)) if shell else None  # job control needs it
        self.process = subprocess.Popen(command, env=env, preexec_fn=control, **streams)

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def read(self, seconds=0.02):
        while select.select([self.master], [], [], seconds)[0]:
            chunk = os.read(self.master, 2**16)
            self.output += chunk
            self.stream.feed(chunk)
            seconds = 0

    def press(self, keys, until=None):
        os.write(self.master, keys.encode())
        return self.wait_for(until) if until else None

    def wait_for(self, words):
        deadline = time.monotonic() + 20
        while words not in self.text:
            assert time.monotonic() < deadline, self.text
            self.read()
        return self.text

    def finish(self):
        """The exit status, and whether the terminal is as it was."""
        deadline = time.monotonic() + 20
        while self.process.poll() is None:
            assert time.monotonic() < deadline, self.text
            self.read()
        self.read(0)
        left_its_screen = self.output.rfind(b"\x1b[?1049l") > self.output.rfind(b"\x1b[?1049h")
        same_modes = termios.tcgetattr(self.slave) == self.modes
        return (
            self.process.returncode,
            left_its_screen and same_modes and not self.screen.cursor.hidden,
        )

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.master)
        os.close(self.slave)
