"""The scripts that the page starts from, in the assignment's language and with its pieces."""

from tetris.homework.assignment import Assignment, Language
from tetris.script.calls import Call, Method, Spelling

_WIDTH, _DROPS = 6, 5
EXAMPLE = """\
# The course's worked example.
from tetris import Tetris

t = Tetris(6)
t.add_piece("O", 0, 1)
t.add_piece("I", 90, 2)
t.add_piece("I", 0, 4)
t.add_piece("O", 0, 3)
t.add_piece("O", 0, 0)
print("five pieces:")
print(t)
assert t.remove_full_rows() == 1
print("after the full row goes:")
print(t)
"""
_EXAMPLE_IN_CPP = """\
// The course's worked example.
Tetris t(6);
t.add_piece('O', 0, 1);
t.add_piece('I', 90, 2);
t.add_piece('I', 0, 4);
t.add_piece('O', 0, 3);
t.add_piece('O', 0, 0);
cout << "five pieces:" << endl;
t.print();
assert(t.remove_full_rows() == 1);
cout << "after the full row goes:" << endl;
t.print();
"""


def empty_script(assignment: Assignment) -> str:
    return _script([], assignment)


def example_script(assignment: Assignment) -> str:
    """The worked example if the assignment has its pieces, or else a few drops of its own."""
    if {"I", "O"} <= set(assignment.pieces) - dict(assignment.pictures).keys():
        return _EXAMPLE_IN_CPP if assignment.language is Language.CPP else EXAMPLE
    board, calls = assignment.board_class(_WIDTH), []
    for piece in (assignment.pieces * _DROPS)[:_DROPS]:
        _, rotation, column = min((board.landing_row(piece, *m), *m) for m in board.moves(piece))
        board.add_piece(piece, rotation, column)
        calls.append(Call(Method.ADD_PIECE, (piece, rotation, column), "t"))
    return _script(calls, assignment)


def _script(calls: list[Call], assignment: Assignment) -> str:
    spelling = Spelling.CPP if assignment.language is Language.CPP else Spelling.PYTHON
    whole = [Call(Method.NEW, (_WIDTH,), "t"), *calls]
    return "".join(f"{call.statement(spelling)}\n" for call in whole)
