"""What the page can ask of the board worker."""

from itertools import islice

from tetris.compare.outputs import Options, compare_sources
from tetris.errors import FormatError
from tetris.files.reader import Source, given_bytes
from tetris.files.styled import shortened
from tetris.files.templates import render
from tetris.homework.assignment import Assignment
from tetris.homework.runner.file_choice.main_file import defines_class
from tetris.memory.diagram.panels import sheet, titled
from tetris.memory.script_trace import TracedBoards, traced_calls
from tetris.memory.stepper.page import script_page
from tetris.script.lines import ScriptError
from tetris.site.worker.picture import picture
from tetris.site.worker.playing import PlayedScript, in_page_words
from tetris.site.worker.requests import Answer, File, in_bulk

_SHOWN = 1_000  # lines of a file, and characters of each
_PASTED_CLASS = (
    "This is a class, not a script, so the address does not keep it. "
    "Its file goes under Check my class."
)


class BoardRequests:
    """Each takes the text of the script, and perhaps the `line` that the cursor is in."""

    def __init__(self, assignment: Assignment) -> None:
        self._board_class = assignment.board_class

    def look(self, script: str, line: int, piece: str, rotation: int) -> Answer:
        """A script with an error has a picture too, if any call comes before that."""
        played = PlayedScript(script, self._board_class)
        found: Answer = {"output": played.output}
        if played.steps:
            found["picture"] = picture(played, line, piece, rotation)
        if (error := played.error) and defines_class(script):
            found["isClass"] = True
            found["error"] = {"message": _PASTED_CLASS}
        elif isinstance(error, ScriptError):
            message = in_page_words(error.cause)
            found["error"] = {"line": error.line, "column": error.column, "message": message}
        elif error:
            found["error"] = {"message": in_page_words(str(error))}
        return found

    def lecture(self, script: str) -> Answer:
        """The page of `tetris trace`."""
        played = self._sound(script)
        trace = traced_calls(played.source, TracedBoards(self._board_class))
        return in_bulk(script_page(played.source, trace))

    def diagram(self, script: str, step: int) -> str:
        """The picture of `tetris trace --step`."""
        traced, _ = PlayedScript(script, self._board_class).traced(step)
        return sheet(titled([(step, traced)]))

    def text_of(self, file: File) -> str:
        """A script, however it was saved. A class is refused, since the address would carry it."""
        source = given_bytes(file["bytes"], file["name"])
        text = "".join(f"{line}\n" for line in source.lines())
        if defines_class(text):
            raise FormatError(
                f"{file['name']} is a class, not a script. Drop it under Check my class."
            )
        return text

    def start_of(self, file: File) -> str:
        """Of an output, to show in its box."""
        lines = [shortened(line, _SHOWN) for line in islice(_as_output(file).lines(), _SHOWN + 1)]
        return "\n".join(lines[:_SHOWN] + ["…"] if len(lines) > _SHOWN else lines)

    def output(self, script: str) -> str:
        """What `tetris run` prints."""
        return self._sound(script).output

    def compare(self, expected: File, actual: File, **flags: bool) -> str:
        """The report of `tetris compare`."""
        result = compare_sources(_as_output(expected), _as_output(actual), Options(**flags))
        return render("site/page/templates/comparison.html.jinja", lines=result.styled_lines)

    def _sound(self, script: str) -> PlayedScript:
        played = PlayedScript(script, self._board_class)
        played.require_sound()
        return played


def _as_output(file: File) -> Source:
    return given_bytes(file["bytes"], file["name"], is_output=True)
