"""The compiler's warnings that often point at a mistake."""

import re
from typing import NamedTuple

# What we ask for. g++ 11 and clang++ know them all.
FLAGS = (
    *("-Wreturn-type", "-Wparentheses", "-Wunused-value", "-Wempty-body", "-Wsequence-point"),
    *("-Wmisleading-indentation", "-Wtautological-compare", "-Waddress"),
)
_NO_RETURN = "return-type"
# By a warning's option, the words that make it serious. The rest of them are often matters
# of style, so they are offered only for a call that goes wrong.
_SERIOUS = {
    _NO_RETURN: "",
    "parentheses": "assignment|comparisons like",
    "logical-op-parentheses": "$^",
    "unused-value": "",
    "unused-comparison": "",
    "empty-body": "'if'|if statement|loop",
    "sequence-point": "",
    "unsequenced": "",
    "misleading-indentation": "",
    "tautological-compare": "",
    "address": "string literal",
    "string-compare": "",
    "multichar": "",
    "div-by-zero": "",
    "division-by-zero": "",
    "return-local-addr": "",
    "return-stack-address": "",
    "dangling-gsl": "",
    "sizeof-array-argument": "",
}
_WARNING = re.compile(r"^([^:\n]+):(\d+):\d+: warning: (.*) \[-W([\w-]+)=?\]$", re.MULTILINE)


class Said(NamedTuple):
    """One warning."""

    file: str
    line: int
    message: str
    option: str

    @property
    def is_serious(self) -> bool:
        return bool(re.search(_SERIOUS[self.option], self.message))

    @property
    def is_about_return(self) -> bool:
        return self.option == _NO_RETURN

    @property
    def is_about_order(self) -> bool:
        return self.option in ("sequence-point", "unsequenced")


def warnings_in(said: str) -> list[Said]:
    plain = said.replace("‘", "'").replace("’", "'")
    # g++ ends this sentence in a second message.
    plain = plain.replace("does not guard...", "does not guard all that is indented under it")
    found = [Said(file, int(line), *rest) for file, line, *rest in _WARNING.findall(plain)]
    return [each for each in dict.fromkeys(found) if each.option in _SERIOUS]
