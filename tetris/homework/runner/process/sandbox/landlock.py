"""Give up all rights but a few, and become a command: landlock.py SCRATCH READABLE... -- COMMAND...

Landlock is a part of Linux that needs no install and no privilege. It guards the contents of
files. A filter of system calls guards what it does not: sockets, and a file's mode and dates.

This starts before each of a student's processes, so it imports as little as it can.
"""

import ctypes
import errno
import os
import signal
import stat
import struct
import sys

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # system calls, on every processor
_ASK_FOR_VERSION, _PATH_BENEATH = 1, 1
_GUARDS_TRUNCATION, _GUARDS_SIGNALS = 3, 6  # Landlock's versions in Linux 6.2 and 6.12
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_FOLDER = 1, 2, 4, 8
_EVERY_RIGHT = 2**15 - 1
_OWN_SIGNALS_ONLY = 2
_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
_ADOPT_ORPHANS, _NO_NEW_PRIVILEGES = 36, 38  # options of prctl
_CAPABILITIES_VERSION = 0x20080522
_ALLOW, _FAIL_WITH = 0x7FFF0000, 0x00050000  # what libseccomp can do with a system call
_REFUSED_CALLS = (
    "socket socketpair io_uring_setup",
    "chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat",
    "setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr",
    "setsid setpgid",  # so that ending the process group ends them all
)
_NEWER_CALLS = (452, 463, 466, 469)  # fchmodat2 and its like, whose names libseccomp may not know
_CALLS_THAT_SIGNAL = "kill tkill rt_sigqueueinfo rt_tgsigqueueinfo pidfd_send_signal"


def confine(scratch: str, readable: list[str], version: int) -> None:
    """This process and all that it starts. There is no way back."""
    if version < _GUARDS_TRUNCATION:
        raise OSError("it needs Linux 6.2 or later")
    for option in (_ADOPT_ORPHANS, _NO_NEW_PRIVILEGES):
        _call("prctl", option, 1, 0, 0, 0)
    _filter_system_calls(refuses_signals=version < _GUARDS_SIGNALS)
    guarded = struct.pack("QQQ", _EVERY_RIGHT, 0, _OWN_SIGNALS_ONLY * (version >= _GUARDS_SIGNALS))
    rules = _call("syscall", _CREATE_RULESET, guarded, len(guarded), 0)
    _allow(rules, scratch, _EVERY_RIGHT)
    for path in readable:
        _allow(rules, path, _EXECUTE | _READ_FILE | _READ_FOLDER)
    for path in _DEVICES:
        _allow(rules, path, _READ_FILE | _WRITE_FILE)
    _call("syscall", _RESTRICT_SELF, rules, 0)
    _call("capset", struct.pack("Ii", _CAPABILITIES_VERSION, 0), bytes(24))  # root's powers go


def _allow(rules: int, path: str, rights: int) -> None:
    opened = os.open(path, os.O_PATH)
    if not stat.S_ISDIR(os.fstat(opened).st_mode):
        rights &= ~_READ_FOLDER
    _call("syscall", _ADD_RULE, rules, _PATH_BENEATH, struct.pack("=Qi", rights, opened), 0)


def _filter_system_calls(*, refuses_signals: bool) -> None:
    library = ctypes.CDLL("libseccomp.so.2")  # it knows each processor's numbers for them
    library.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(library.seccomp_init(_ALLOW))
    names = " ".join([*_REFUSED_CALLS, _CALLS_THAT_SIGNAL * refuses_signals]).split()
    numbers = [library.seccomp_syscall_resolve_name(name.encode()) for name in names]
    refusal = _FAIL_WITH | errno.EPERM
    failures = [library.seccomp_rule_add(rules, refusal, n, 0) for n in (*numbers, *_NEWER_CALLS)]
    if any(failures) or library.seccomp_load(rules):
        raise OSError("system calls cannot be filtered")


def _call(function: str, *arguments: int | bytes) -> int:
    """One of the C library's. A failure raises."""
    words = [each if isinstance(each, bytes) else ctypes.c_long(each) for each in arguments]
    result: int = ctypes.CDLL(None, use_errno=True)[function](*words)
    if result < 0:
        raise OSError(f"the kernel refuses it ({os.strerror(ctypes.get_errno())})")
    return result


def main(arguments: list[str]) -> None:
    end = arguments.index("--")
    (scratch, *readable), command = arguments[:end], arguments[end + 1 :]
    try:
        confine(scratch, readable, _call("syscall", _CREATE_RULESET, 0, 0, _ASK_FOR_VERSION))
    except OSError as error:
        sys.exit(f"landlock: {error}")
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores them, and would pass that on
        signal.signal(number, signal.SIG_DFL)
    os.execv(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
