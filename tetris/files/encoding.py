"""Which encoding a file was saved in. charset-normalizer works that out."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

_UNICODE = ("utf_32", "utf_16", "utf_8")  # the first two only with a byte-order mark
WESTERN = ("cp1252", "latin_1")  # any bytes at all can be read as Latin-1
UNMARKED_UTF_16 = ("utf_16_le", "utf_16_be")
_MOST_CHAOS = 2  # on the library's scale, code stays under 1 and random bytes give about 3


class Encoding(NamedTuple):
    """How to turn a file's bytes into text."""

    name: str  # as Python's codecs know it
    gives_text: bool = True  # false if the result is rubbish, as a picture's would be


def encoding_of(start: bytes, usual: Sequence[str] = WESTERN, rare: Sequence[str] = ()) -> Encoding:
    """The first that fits of: Unicode, the one that the file declares, `usual` and `rare`."""
    # Late, so that only reading a file needs it installed.
    from charset_normalizer import from_bytes
    from charset_normalizer.utils import any_specified_encoding

    order = [*_UNICODE, any_specified_encoding(start) or "utf_8", *usual]
    matches = from_bytes(
        start, cp_isolation=[*order, *rare], threshold=inf, preemptive_behaviour=False
    )
    fitting = [each for match in matches for each in (match, *match.submatch)]
    # The library ranks them by language, which misleads it on a line or two of code.
    rank = {name: order.index(name) for name in order}
    best = min(fitting, key=lambda m: (m.chaos >= _MOST_CHAOS, rank.get(m.encoding, len(order))))
    name = best.encoding
    if name == "utf_8" and best.bom:
        name = "utf_8_sig"
    elif name == "latin_1":  # as browsers do, so that one stray byte spoils no curly quote
        name = "cp1252"
    return Encoding(name, best.chaos < _MOST_CHAOS)
