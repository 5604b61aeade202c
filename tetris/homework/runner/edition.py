"""Which methods a submission owes. The course has had two editions."""

from typing import NamedTuple

from tetris.homework.assignment import Edition
from tetris.homework.runner.program import Program
from tetris.script.calls import COURSE_METHODS, Call, Method

_ALWAYS = frozenset({Method.NEW, *COURSE_METHODS} - {Method.PRINT, Method.CLEAR, Method.DESTROY})
_CPP_NAMES: dict[str, str] = {Method.COPY: "the copy constructor", Method.ASSIGN: "operator="}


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
        if self.destructor and call.method == Method.DESTROY:
            return call._replace(method=Method.DESTRUCTOR)
        return call

    def spoken(self, method: str) -> str:
        names: dict[str, str] = {Method.NEW: "the constructor"} | (_CPP_NAMES if self.cpp else {})
        return (
            "the destructor"
            if self.destructor and method == Method.DESTROY
            else names.get(method, method)
        )


def edition_of(program: Program, ending: Edition | None = None) -> Duties:
    offered = program.methods
    if not program.cpp:
        optional = offered & {Method.PRINT, Method.CLEAR, Method.DESTROY, Method.COPY}
        required = {
            Edition.DESTROY: {Method.DESTROY},
            Edition.DESTRUCTOR: {Method.CLEAR, Method.COPY},
        }
        owed = required[ending] if ending else {Method.CLEAR} & offered or {Method.DESTROY}
        return Duties(_ALWAYS | optional | owed, offered, False)
    if ending is Edition.DESTROY or (ending is None and not _has_destructor(program)):
        return Duties(_ALWAYS | {Method.DESTROY}, offered, True)
    offered = (
        offered | {Method.DESTROY} if Method.DESTRUCTOR in offered else offered - {Method.DESTROY}
    )
    return Duties(
        _ALWAYS | {Method.CLEAR, Method.DESTROY, Method.COPY, Method.ASSIGN},
        offered,
        True,
        destructor=True,
    )


def _has_destructor(program: Program) -> bool:
    offered = program.methods
    if (Method.DESTROY in offered) != (Method.CLEAR in offered) or not {
        Method.NEW,
        Method.DESTRUCTOR,
    } <= offered:
        return Method.CLEAR in offered
    # Either name can be a mere helper, so see whether the destructor does the freeing.
    program.driver.begin()
    last = list(
        program.driver.play([Call(Method.NEW, (2,), "t"), Call(Method.DESTRUCTOR, (), "t")])
    )[-1]
    if last.after is None:  # it crashed, so go by the names
        return Method.CLEAR in offered
    return len(last.lost) < len(last.before["t"].arrays())
