"""Which methods a submission owes. The course has had two editions."""

from typing import NamedTuple

from tetris.calls import ASSIGN, COPY, METHODS, NEW, Call
from tetris.check.submission import Program

_ALWAYS = frozenset({NEW, *METHODS} - {"print", "clear", "destroy"})


class Edition(NamedTuple):
    wanted: frozenset[str]
    offered: frozenset[str]
    remark: str = ""
    ending: str = "destroy"  # what the driver does where a game says destroy


def edition_of(program: Program, methods: list[str]) -> Edition:
    offered = frozenset(ASSIGN if method == "assign" else method for method in methods)
    if not program.cpp:
        optional = offered & {"print", "clear", "destroy", COPY}
        return Edition(_ALWAYS | optional | ({"clear"} & offered or {"destroy"}), offered)
    if not _has_destructor(program, offered):
        return Edition(_ALWAYS | {"destroy"}, offered, "Edition: destroy().")
    return Edition(
        _ALWAYS | {"clear", "destroy", COPY, ASSIGN},
        offered | {"destroy"} if "destructor" in offered else offered - {"destroy"},
        "Edition: a destructor, clear(), copying and assignment.",
        ending="destructor",
    )


def _has_destructor(program: Program, offered: frozenset[str]) -> bool:
    if ("destroy" in offered) != ("clear" in offered):
        return "clear" in offered
    # Either name can be a mere helper, so see whether the destructor does the freeing.
    calls = [Call(NEW, (2,), "t"), Call("add_piece", ("O", 0, 0), "t"), Call("destructor", (), "t")]
    replies = program.driver.play(calls) if NEW in offered else []
    states = [reply for reply in replies if "boards" in reply]
    if len(states) < len(calls):  # it crashed first, so go by the names
        return "clear" in offered
    return bool(states[-1]["fields_freed"])
