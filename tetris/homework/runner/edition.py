"""Which methods a submission owes. The course has had two editions."""

from typing import NamedTuple

from tetris.homework.assignment import Edition
from tetris.homework.runner.program import Program
from tetris.script.calls import ASSIGN, COPY, METHODS, NEW, Call

_ALWAYS = frozenset({NEW, *METHODS} - {"print", "clear", "destroy"})
_CPP_NAMES = {COPY: "the copy constructor", ASSIGN: "operator="}


class Duties(NamedTuple):
    wanted: frozenset[str]
    offered: frozenset[str]
    cpp: bool
    destructor: bool = False  # it is what the driver calls where a game says destroy

    @property
    def remark(self) -> str:
        if self.destructor:
            return "Edition: a destructor, clear(), copying and assignment."
        return "Edition: destroy()." if self.cpp else ""

    def as_sent(self, call: Call) -> Call:
        if self.destructor and call.method == "destroy":
            return call._replace(method="destructor")
        return call

    def spoken(self, method: str) -> str:
        names = {NEW: "the constructor"} | (_CPP_NAMES if self.cpp else {})
        return (
            "the destructor"
            if self.destructor and method == "destroy"
            else names.get(method, method)
        )


def edition_of(program: Program, ending: Edition | None = None) -> Duties:
    offered = program.methods
    if not program.cpp:
        optional = offered & {"print", "clear", "destroy", COPY}
        required = {Edition.DESTROY: {"destroy"}, Edition.DESTRUCTOR: {"clear", COPY}}
        owed = required[ending] if ending else {"clear"} & offered or {"destroy"}
        return Duties(_ALWAYS | optional | owed, offered, False)
    if ending is Edition.DESTROY or (ending is None and not _has_destructor(program)):
        return Duties(_ALWAYS | {"destroy"}, offered, True)
    offered = offered | {"destroy"} if "destructor" in offered else offered - {"destroy"}
    return Duties(_ALWAYS | {"clear", "destroy", COPY, ASSIGN}, offered, True, destructor=True)


def _has_destructor(program: Program) -> bool:
    offered = program.methods
    if ("destroy" in offered) != ("clear" in offered) or not {NEW, "destructor"} <= offered:
        return "clear" in offered
    # Either name can be a mere helper, so see whether the destructor does the freeing.
    program.driver.begin()
    last = list(program.driver.play([Call(NEW, (2,), "t"), Call("destructor", (), "t")]))[-1]
    if last.after is None:  # it crashed, so go by the names
        return "clear" in offered
    return len(last.lost) < len(last.before["t"].arrays())
