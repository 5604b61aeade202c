"""The code that students start from. It declares everything and solves nothing."""

from textwrap import indent

from tetris.homework.assignment import Assignment, Edition, Language
from tetris.homework.kit.stages import heading, label, scenes, stages
from tetris.homework.kit.template import filled
from tetris.script.calls import GIVE_NUMBERS, WIDTH_CHANGES, Call, Method, Spelling


def methods(assignment: Assignment) -> list[tuple[str, str, str]]:
    """Each method as C++ and as Python declare it, and what it must do."""
    widths = {
        "add": "Add an empty column on the {}.",
        "remove": "Remove the column on the {}, with its squares.",
    }
    found = [
        ("Tetris(int w)", "__init__(self, width)", "Make an empty board of this width."),
        ("int get_width() const", "get_width(self)", "The number of columns."),
        ("int get_max_height() const", "get_max_height(self)", "The height of the tallest column."),
        (
            "int count_squares() const",
            "count_squares(self)",
            "The number of cells that are not air.",
        ),
        (
            "void add_piece(char piece, int rotation, int position)",
            "add_piece(self, piece, rotation, position)",
            "Drop a piece, turned clockwise, with its leftmost square in column `position`.",
        ),
        (
            "int remove_full_rows()",
            "remove_full_rows(self)",
            "Remove each row that has a square in every column, and return how many went.",
        ),
        *(
            (
                f"void {name}()",
                f"{name}(self)",
                widths[name.split("_")[0]].format(name.split("_")[1]),
            )
            for name in WIDTH_CHANGES
        ),
    ]
    if assignment.edition is not Edition.DESTRUCTOR:
        return [
            *found,
            ("void destroy()", "destroy(self)", "Free every array. The board is not used again."),
        ]
    found += [
        ("void clear()", "clear(self)", "Free every column, and keep the width."),
        (
            "Tetris(const Tetris& other)",
            "copy(self)",
            "Make a board with the same squares that shares no array.",
        ),
    ]
    if assignment.language is Language.PYTHON:
        return found
    return [
        *found,
        (
            "Tetris& operator=(const Tetris& other)",
            "",
            "Free this board's arrays, and become a copy. `t = t` must be safe.",
        ),
        ("~Tetris()", "", "Free every array."),
    ]


def starter_files(assignment: Assignment) -> dict[str, str]:
    if assignment.language is Language.PYTHON:
        return {"tetris.py": _python_class(assignment), "main.py": _program(assignment, cpp=False)}
    declarations = [f"  // {what}\n  {cpp};" for cpp, _, what in methods(assignment)]
    stubs = [_cpp_stub(cpp) for cpp, _, _ in methods(assignment)]
    return {
        "tetris.h": filled("tetris.h", methods="\n\n".join(declarations)),
        "tetris.cpp": '#include "tetris.h"\n\n' + "\n".join(stubs),
        "main.cpp": _program(assignment, cpp=True),
    }


def _cpp_stub(declaration: str) -> str:
    returned, _, rest = declaration.partition(" ")
    if "(" in returned:
        returned, rest = "", declaration
    start = " : width(0), heights(nullptr), data(nullptr)" * rest.startswith("Tetris")
    ending = {"int": "  return -1;\n", "Tetris&": "  return *this;\n"}.get(returned, "")
    return f"{returned} Tetris::{rest}{start} {{\n  // TODO\n{ending}}}\n".lstrip()


def _python_class(assignment: Assignment) -> str:
    unset = "self.width = 0  # TODO: all three\n        self.heights = []\n        self.data = []"
    stubs = [
        f'    def {python}:\n        """{what}"""\n        '
        + (unset if python.startswith("__init__") else "raise NotImplementedError")
        for _, python, what in methods(assignment)
    ]
    return filled("tetris.py.in", methods="\n\n".join(stubs))


def _program(assignment: Assignment, *, cpp: bool) -> str:
    functions = []
    for number, stage in enumerate(stages(assignment), 1):
        blocks = [_scene(scene, assignment, cpp) for scene in scenes(stage)]
        if cpp:
            body = [f'std::cout << "{heading(number, stage)}" << std::endl;']
            body += [f"{{\n{indent(block, '  ')}\n}}" for block in blocks]
            functions.append(
                f"void stage_{number}() {{\n" + indent("\n".join(body), "  ") + "\n}\n"
            )
        else:
            body = [f'print("{heading(number, stage)}")', *blocks]
            functions.append(
                f"def stage_{number}():\n" + indent("\n\n".join(body), "    ") + "\n\n"
            )
    names = ", ".join(f"stage_{number}" for number in range(1, len(functions) + 1))
    template = "main.cpp" if cpp else "main.py.in"
    return filled(template, stages="\n".join(functions), names=names, count=len(functions))


def _scene(calls: list[Call], assignment: Assignment, cpp: bool) -> str:
    def statement(call: Call) -> str:
        if call.method not in GIVE_NUMBERS:
            return call.statement(Spelling.CPP if cpp else Spelling.PYTHON)
        if cpp:
            return f'std::cout << "{label(call)}" << {call.statement()} << std::endl;'
        return f'print("{label(call).strip()}", {call.statement()})'

    ending = [] if assignment.edition is Edition.DESTRUCTOR else [Call(Method.DESTROY, (), "t")]
    return "\n".join(map(statement, calls + ending))
