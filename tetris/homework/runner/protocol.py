"""What the C++ and the Python driver are told, and what they answer.

A line holds commands, each ending in `;`. The next line is sent when all are answered.

    game N                        forget all boards, and number arrays from N
    record N                      report up to N moments, line by line
    steps N                       stop each call at its Nth step; with 0, do not
    guess ORIGIN BYTE             C++: put this byte in what that origin leaves unset
    changed 0                     Python: say whether any game has changed a global
    METHOD BOARD PIECE A B        one call, on a board's number
    put BOARD C N WIDTH :HEX ...  set the fields: if C is 1, after the constructor; if N, by new[]

The answers are lines of JSON:

    {"started": true}                       before any of the student's code runs
    {"statement": frame}                    Python: which top-level statement is running
    {"methods": "add_piece ..."}            when the class is ready
    {"at": site, "boards", "unattached"}    a moment; without the last two if nothing changed
    {"start": true, "boards", ...}          C++: memory as a recorded call begins
    {"passes": site}                        C++: code that runs on the way to the next moment
    {"truncated": true}                     no more moments follow
    {"mistake": kind, "cause", "at", ...}   the code is caught making a mistake
    {"mistake": kind, "repeat": true, ...}  C++: a moment with another mistake of a kind told
    {"result", "boards", "leaks", "steps"}  a call or a `put` has returned
    {"changed": true}                       Python: the answer to that command
    {"end": status}                         it has not, and the rest of the line is dropped
    {"machine": text}                       a limit of the machine stops the driver

Boards and arrays travel as lists, for speed; the functions below name their entries. A site is
a list of the stack's frames, innermost first: addresses in C++, "line:file" in Python.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from tetris.memory.model.mistake import Cause, Kind, Mistake, Variety
from tetris.memory.model.snapshot import Array, Site, Snapshot, Status
from tetris.script.calls import Call, Method

# Both drivers take their limits from here. A wrong board can be of any size, and a reply cannot.
MOST_BOARDS, MOST_COLUMNS, MOST_CELLS = 64, 1000, 4000
MOST_RECORDED_BYTES = 2**21  # of one call's moments
MEMORY_BYTES = 512 * 2**20
# An *origin* is the site that declared or allocated a value, or else one of these two.
FIELDS, STRAYS = 1, 2  # the board's own fields; whatever lies outside the live arrays
# Of a hang in Python. Which limit stops it, steps or seconds, varies by version and machine.
RUNS_ON = "it runs on and on, and has to be stopped"

_STATUS = {status.value: status for status in Status}
_ASSIGN = "assign"  # `=` would not do as a name in C++


def word_for(method: str) -> str:
    return _ASSIGN if method == Method.ASSIGN else method


def method_of(word: str) -> Method:
    return Method.ASSIGN if word == _ASSIGN else Method(word)


def call_command(call: Call, slots: Mapping[str, int]) -> str:
    method, args, name = call
    if not args:
        return f"{method} {slots[name]} - 0 0;"
    if method == Method.ADD_PIECE:
        piece, rotation, column = args
        return f"{method} {slots[name]} {piece} {rotation % 360} {column};"
    number = slots[call.original] if call.original else args[0]
    return f"{word_for(method)} {slots[name]} - {number} 0;"


def put_command(slot: int, columns: Sequence[str], construct: bool, by_new: bool) -> str:
    cells = " ".join(f":{each.encode('latin-1').hex()}" for each in columns)
    return f"put {slot} {construct:d} {by_new:d} {len(columns)} {cells};"


def frames_of(site: Site) -> tuple[Site, ...]:
    """An array's site is one frame by itself."""
    if isinstance(site, tuple):
        return site
    return (site,) if site else ()


def array_from(raw: list[Any]) -> Array:
    identity, size, capacity, cells, status, site = raw
    return Array(identity, size, capacity, cells, _STATUS[status], site)


def array_as_sent(array: Array | None) -> Sequence[Any] | None:
    return array and array[:6]


def snapshot_from(raw: list[Any]) -> Snapshot:
    width, heights_array, data_array, heights, columns, footprint = raw
    return Snapshot(
        width,
        heights_array and array_from(heights_array),
        data_array and array_from(data_array),
        {int(column): height for column, height in heights.items()},
        {int(column): array_from(array) for column, array in columns.items()},
        footprint,
    )


def snapshot_as_sent(board: Snapshot) -> Sequence[Any]:
    return (
        board.width,
        array_as_sent(board.heights_array),
        array_as_sent(board.data_array),
        board.heights,
        {column: array_as_sent(array) for column, array in board.columns.items()},
        board.footprint,
    )


def unattached_from(raw: list[Any]) -> Array:
    """No board says what it holds, so it is read in each way that it can be."""
    array, numbers, pointers, name = raw
    return array_from(array)._replace(
        numbers=None if numbers is None else tuple(numbers),
        pointers=None if pointers is None else tuple([p and array_from(p) for p in pointers]),
        name=name,
    )


def mistake_from(reply: Mapping[str, Any], most_steps: int = 0) -> Mistake:
    detail = reply["detail"]
    if reply["cause"] == Cause.STEPS:
        detail = f"it has not returned after {most_steps:,} steps" if most_steps else RUNS_ON
    return Mistake(
        Kind(reply["mistake"]),
        detail,
        array=reply.get("array"),
        site=tuple(reply["at"]),
        cause=Cause(reply["cause"]),
        exception=reply.get("exception", ""),
        offset=reply.get("offset", 0),
        origin=reply.get("origin"),
        variety=Variety.NOT_FROM_NEW if "freed with delete[]," in detail else Variety.PLAIN,
    )
