"""Whether a compile error is surely the student's. Only then does it score 0.

Code that one compiler refuses may be right for the one that its author used, or for the grader's.
"""

import re

from tetris.homework.runner.cpp import tool_output
from tetris.homework.runner.index import Sources

# g++ forgives much that Clang refuses, and has a larger library. But not these.
_SURE_ERRORS = re.compile(
    r"""expected\ | extraneous\ | unterminated\ | missing\ terminating | unexpected\ character
    | (use\ of\ undeclared\ identifier|unknown\ type\ name)\ '[^_]
    | no\ member\ named\ .*\ in\ '(?!std) | redefinition\ of\ ' | duplicate\ member
    | out-of-line\ definition | class\ member\ cannot\ be\ redeclared | invalid\ preprocessing
    | too\ (few|many)\ arguments\ to\ function | function\ definition\ is\ not\ allowed
    | subscripted\ value\ is\ not | member\ reference\ (base\ )?type | called\ object\ type
    | expression\ is\ not\ assignable | cannot\ delete\ expression | indirection\ requires
    | '(break|continue|case)'\ statement\ not\ in | invalid\ use\ of\ 'this' | duplicate\ case
    | reference\ to\ non-static\ member\ function | definition\ of\ implicitly\ declared
    """,
    re.VERBOSE,
)
_SYSTEMS_HEADER = re.compile(r'\s*#\s*include\s*[<"](unistd\.h|fcntl\.h|signal\.h|sys/|bits/|ext/)')
_UNKNOWN_NAME = ("use of undeclared identifier", "unknown type name")
# What Visual Studio knows with no header of its own.
_MICROSOFTS = re.compile(
    r"""\b( __(int\d+|forceinline|declspec|cdecl|debugbreak|assume)
    | _(ASSERTE?|Crt\w+|msize|countof) | (mem|str|\w*print|\w*scan)\w*_s )\b""",
    re.VERBOSE,
)
_LIBRARYS_OVERLOAD = re.compile(r"(?m)^/.*note: candidate")
# In Shift-JIS, Big5 and GBK, a letter can end in the byte of a backslash.
_MAY_END_A_LETTER = re.compile(r"""[\udc80-\udcff]\\["']""")


def doubt_about(said: str, verbatim: Sources, *, is_clang: bool) -> str:
    """Why another compiler may take the code that this one refuses, if one may."""
    _, source = tool_output.first_error(said, verbatim)
    text = source.text if source else ""
    first = said.partition("error: ")[2].partition("error: ")[0]  # with its notes
    if name := _MICROSOFTS.search(text.partition("//")[0]):
        return f"it needs `{name[1]}`, which this compiler lacks; use only standard C++"
    if _MAY_END_A_LETTER.search(text):
        return "the compiler may misread the letters in a string; save the file as UTF-8"
    if _LIBRARYS_OVERLOAD.search(first):  # as `std::exception("text")` is only Visual Studio's
        return "another compiler's library may take this call, but not this one's; mend it"
    if is_clang and not _is_sure(said, verbatim):
        return (
            "Clang refuses this code, but g++ may take it, since it forgives more and has a "
            "larger library. Mend the error, or run `tetris check` with g++"
        )
    return ""


def _is_sure(said: str, sources: Sources) -> bool:
    """For Clang's errors."""
    if tool_output.has_duplicates(said):
        return True
    if missing := tool_output.undefined_symbols(said):  # C's functions have plain names
        return any(re.search(r"\(|::", name) and not name.startswith("std::") for name in missing)
    _, *errors = re.split(r"(?m)^(.*?)\berror: ", said)
    if not errors:
        return False
    place, first = errors[:2]
    if first.startswith(_UNKNOWN_NAME):  # its notes only suggest other names
        lines = (text for file in sources.values() for text in file)
        may_be_known = any(map(_SYSTEMS_HEADER.match, lines))
        return not (place.startswith("/") or may_be_known) and bool(_SURE_ERRORS.match(first))
    if re.search(r"(?m)^/", f"{place}\n{first}"):
        return False  # a header of the library, or one of ours, has a part in it
    if re.search(r"\b(long|size_t|u?int64_t)\b", first):
        return False  # on Linux, two of these may be one type
    return bool(_SURE_ERRORS.match(first))
