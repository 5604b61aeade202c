"""Which encoding a file was saved in. charset-normalizer guesses that."""

from collections.abc import Sequence
from typing import NamedTuple

UNICODE = ("ascii", "utf_8", "utf_16", "utf_32")  # the last two only with a byte-order mark
_UNMARKED = ("utf_16_le", "utf_16_be")
# Each further candidate can be mistaken for the others, so a kind of file has only those it needs.
OF_A_PRINT = ("cp1252", *UNICODE)  # a stray byte must stay one cell
OF_A_SCRIPT = (*OF_A_PRINT, *_UNMARKED)
OF_CODE = (*OF_A_PRINT, "cp1251", "cp932", "cp949", "gb18030", "big5")
OF_A_SHEET = (*OF_CODE, *_UNMARKED)
_MOST_CHAOS = 2  # on the library's scale, code stays under 1 and random bytes give about 3
_CODECS = {("ascii", False): "utf_8", ("utf_8", True): "utf_8_sig"}  # by whether there is a mark


class Encoding(NamedTuple):
    """How to turn a file's bytes into text."""

    name: str  # as Python's codecs know it
    gives_text: bool = True  # false if the result is rubbish, as a picture's would be


def encoding_of(start: bytes, candidates: Sequence[str] = OF_A_SCRIPT) -> Encoding:
    """The candidate that fits best. If none fits, the first."""
    from charset_normalizer import from_bytes  # late, so that only reading a file needs it

    best = from_bytes(start, cp_isolation=list(candidates), threshold=_MOST_CHAOS).best()
    if best is None:
        return Encoding(candidates[0], gives_text=False)
    return Encoding(_CODECS.get((best.encoding, best.bom), best.encoding))
