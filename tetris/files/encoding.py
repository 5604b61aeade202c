"""Which encoding a file was saved in. charset-normalizer guesses that."""

from collections.abc import Sequence
from math import inf

UNICODE = ("ascii", "utf_8", "utf_16", "utf_32")  # the last two only with a byte-order mark
# Only for files that hold prose. The library can mistake a short text in UTF-8 for one of these.
ANY_LANGUAGE = (*UNICODE, "cp1252", "cp1251", "cp932", "cp949", "gb18030", "big5")
_CODECS = {("ascii", False): "utf_8", ("utf_8", True): "utf_8_sig"}  # by whether there is a mark


def encoding_of(start: bytes, candidates: Sequence[str] = UNICODE, default: str = "cp1252") -> str:
    """The candidate that fits best. There is no threshold, since code looks chaotic to it."""
    from charset_normalizer import from_bytes  # late, so that only reading a file needs it

    best = from_bytes(start, cp_isolation=list(candidates), threshold=inf).best()
    if best is None:
        return default
    return _CODECS.get((best.encoding, best.bom), best.encoding)
