"""The one model of memory: plain values, and functions of them. Nothing here reads or runs code.

array       what a pointer that is not null leads to
label       where an array hangs in a board: `heights`, `data` or `data[3]`
snapshot    a board's three fields as plain values; it can hold a wrong board
change      what two snapshots prove about the call between them
phase       one of the five steps of a reallocation
outcome     all that was seen of one call of a student's class
mistake     one thing that is wrong in a call, or in the board that it leaves
spare       of a cell: above its column's height. It is a mistake unless the board has a `growth`
leak        an array that no board points to any more, and that was not freed
site        a place in a student's code, in terms that only their player can look up

A call can also be recorded line by line:

moment      memory just after a line has done something, as the player reports it
event       one thing that a line did: allocate, write, repoint or free
frame       a moment, with its line of source and its events
recording   the frames of one call

The public face keeps three names of its own. `tetris.memory.Array` is only a label and a size.
A mistake is a `Problem` when `audit` gives it, and one of the `faults` in a trace's JSON.
"""

__all__: list[str] = []
