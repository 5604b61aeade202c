"""All that the page shows of one step of a script."""

from xml.etree.ElementTree import tostring

from tetris.board import Tetris
from tetris.errors import TetrisError
from tetris.files.templates import render
from tetris.memory.captions import call_captions
from tetris.memory.diagram import diagram_svg
from tetris.memory.diagram.call_scene import CallScene
from tetris.memory.diagram.layout import lay_out
from tetris.memory.diagram.legend import legend
from tetris.memory.diagram.svg import element
from tetris.memory.model.change import Change
from tetris.memory.stepper.slides import ACROSS, UP
from tetris.script.calls import Spelling
from tetris.script.lines import next_gap
from tetris.site.worker import moves
from tetris.site.worker.playing import PlayedScript
from tetris.site.worker.requests import Answer


def picture(script: PlayedScript, line: int, piece: str, rotation: int) -> Answer:
    """Of the step at the cursor's `line`, with a piece in hand."""
    number = script.step_at(line)
    traced, boards = script.traced(number)
    change, written = traced.change, script.steps[number].line
    # After a board is destroyed, play goes on with the latest one that lives.
    living = [n for n in range(number + 1) if boards.is_alive(script.steps[n].call.board)]
    played = script.traced(living[-1])[0].change if living and living[-1] < number else change
    board = boards[played.call.board]
    name = played.call.board.rstrip("′")  # a name that hides an outer one is typed without a prime
    spelling = Spelling.CPP if ";" in written.text or "}" in written.text else Spelling.PYTHON
    taken = script.words()
    return {
        "step": number,
        "count": f"Step {number} of {len(script.steps) - 1}",
        "call": call_captions.title(change.call, traced.written),
        "lastLine": next_gap(script.source, max(line, written.number)),
        "print": f"{board}\n" if board.width else "",
        "buttons": [each._asdict() for each in moves.buttons(board, name, taken, spelling)],
        **_field(board, played, name, piece, rotation, spelling),
        **_memory(change),
    }


def _field(
    board: Tetris, change: Change, name: str, piece: str, rotation: int, spelling: Spelling
) -> Answer:
    places, refusal = [], ""
    try:
        board.get_width()  # a destroyed board says so
        places = moves.landings(board, name, piece, rotation, spelling)
    except TetrisError as error:
        refusal = str(error)
    drawn = _as_html(moves.field(board, change, piece, places)) if board.width else ""
    return {"field": drawn, "whyNoLanding": refusal}


def _memory(change: Change) -> Answer:
    diagram = lay_out(CallScene(change), ACROSS, UP)
    metrics = diagram_svg.metrics_alone(diagram)
    lanes = {"count": len(diagram.lanes), "busy": list(diagram.busy)}
    return {
        "lanes": lanes | {"labels": metrics.labels, "pitch": metrics.pitch},
        "totals": call_captions.totals(change),
        "diagram": _as_html(diagram_svg.draw(diagram, metrics)),
        "legend": render("site/page/templates/legend.html.jinja", legend=legend([diagram])),
        "phases": render(
            "site/page/templates/phases.html.jinja", phases=call_captions.phases(change)
        ),
    }


def _as_html(drawing: diagram_svg.Drawing) -> str:
    """The style sheet scales it, by its own size. The words beside it tell what it shows."""
    parts, width, above, below = drawing
    box, size = (
        f"0 {-above} {width} {above + below}",
        f"--width:{width}px;--height:{above + below}px",
    )
    whole = element("svg", "dt", *parts, viewBox=box, style=size, **{"aria-hidden": "true"})
    return tostring(whole, encoding="unicode")
