"""Which methods a class owes and which it has, given its language and the course's edition."""

from collections.abc import Mapping
from typing import NamedTuple

from tetris.script.calls import QUERIES, WIDTH_CHANGES, Call, Method, Spelling

ALWAYS_OWED = frozenset(
    {Method.NEW, Method.ADD_PIECE, Method.REMOVE_FULL_ROWS, *WIDTH_CHANGES, *QUERIES}
)


class RequiredMethods(NamedTuple):
    """What games may ask of a class, and how reports speak of it."""

    wanted: frozenset[Method]
    offered: frozenset[Method]
    spelling: Spelling  # of the scripts in its reports
    names: Mapping[str, str] = {}  # of the methods that the language does not call by name
    remark: str = ""
    ends_by_destructor: bool = False  # it is what runs where a game says destroy
    assigns_by_copy: bool = False  # the language has no assignment of its own

    def as_sent(self, call: Call) -> Call:
        if self.ends_by_destructor and call.method == Method.DESTROY:
            return call._replace(method=Method.DESTRUCTOR)
        return call

    def as_written(self, method: Method) -> Method:
        """The one that runs where a game names `method`."""
        return Method(self.as_sent(Call(method)).method)

    def spoken(self, method: str) -> str:
        if method == Method.NEW:
            return "the constructor"
        if self.ends_by_destructor and method == Method.DESTROY:
            return "the destructor"
        return self.names.get(method, method)
