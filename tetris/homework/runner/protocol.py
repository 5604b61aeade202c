"""What the C++ and the Python driver are told, and what they answer.

A line holds commands, each ending in `;`. The next line is sent when all are answered.

    game N                        forget all boards, and number arrays from N
    record N                      report up to N moments, line by line
    METHOD BOARD PIECE A B        one call, on a board's number
    put BOARD C WIDTH H:HEX ...   set the fields, after the constructor if C is 1

The answers are lines of JSON:

    {"started": true}                     before any of the student's code runs
    {"statement": place}                  Python: which top-level statement is running
    {"methods": "add_piece ..."}          when the class is ready
    {"at": place, "boards", "loose"}      a moment; without the last two if nothing changed
    {"cut": true}                         no more moments follow
    {"fault": kind, "detail", "at", ...}  the fields of a Fault
    {"result", "boards", "lost"}          a call or a `put` has returned
    {"end": status}                       it has not, and the rest of the line is dropped
    {"machine": text}                     a limit of the machine stops the driver

A board and an array are lists of the fields of a Snapshot and a Array. A place is a list of
frames, innermost first: addresses in C++, "line:file" in Python.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from tetris.memory.model.kinds import Kind
from tetris.memory.model.outcome import Access, Fault, Loose
from tetris.memory.model.snapshot import Array, Snapshot, Status
from tetris.script.calls import Call, Method

MOST_BOARDS, MOST_COLUMNS, MOST_CELLS = 64, 1000, 4000
_STATUS = {status.value: status for status in Status}


def call_command(call: Call, slots: Mapping[str, int]) -> str:
    method, args, name = call
    if method == Method.ADD_PIECE:
        return f"{method} {slots[name]} {args[0]} {args[1] % 360} {args[2]};"
    number = slots[call.original] if call.original else args[0] if args else 0
    return f"{'assign' if method == Method.ASSIGN else method} {slots[name]} - {number} 0;"


def put_command(slot: int, heights: Sequence[int], arrays: Sequence[str], construct: bool) -> str:
    columns = (f"{h}:{a.encode('latin-1').hex()}" for h, a in zip(heights, arrays, strict=True))
    return f"put {slot} {construct:d} {len(heights)} {' '.join(columns)};"


def block(raw: list[Any]) -> Array:
    identity, size, capacity, cells, status, site = raw
    return Array(identity, size, capacity, cells, _STATUS[status], site)


def snapshot(raw: list[Any]) -> Snapshot:
    width, heights_array, data_array, heights, columns, footprint = raw
    return Snapshot(
        width,
        heights_array and block(heights_array),
        data_array and block(data_array),
        {int(column): height for column, height in heights.items()},
        {int(column): block(array) for column, array in columns.items()},
        footprint,
    )


def loose(raw: list[Any]) -> Loose:
    array, numbers, pointers, name = raw
    return Loose(
        block(array),
        None if numbers is None else tuple(numbers),
        None if pointers is None else tuple([each and block(each) for each in pointers]),
        name,
    )


def fault(reply: Mapping[str, Any]) -> Fault:
    return Fault(
        Kind(reply["fault"]),
        reply["detail"],
        tuple(reply["at"]),
        reply.get("cause", ""),
        Access(reply["access"]) if "access" in reply else None,
        reply.get("array"),
        reply.get("index"),
    )
