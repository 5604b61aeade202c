"""What the animated game shows, as lines of styled text."""

from textwrap import wrap

from tetris.files.styled import ASCII, Line, counted, line, visible
from tetris.game.app import BEST, CRAZY, MENU, RULE_SET, SPEED, App
from tetris.game.controls import figures
from tetris.game.engine import Game
from tetris.game.rules import PAUSE, Rules
from tetris.game.shapes import Shape, Square
from tetris.game.tiles import Look, Tile, beside, clipped, full_row, half_rows
from tetris.memory.diagram.characters import draw
from tetris.memory.diagram.window import Room

_PANEL, _MEMORY_PANEL = 24, 52
_MENU_SIZE = 46, 18
_SPAWN_ROWS = 3  # the least that is shown above a limit line
_DIAGRAM_FRAME = 9  # a diagram's lines that are not rows of cells
_ARROWS = {"left": "←", "right": "→", "up": "↑", "down": "↓"}
_ABOUT = {
    "falling-blocks": "10 by 20. Clear several rows at once, and keep under the line.",
    "easyx": "15 by 30. It speeds up with every 50 points.",
    "blocky": "11 by 15. No score and no preview: just rows.",
}


def _halved(rules: Rules, look: Look) -> bool:
    return look.unicode and rules.height >= max(look.rows, 24) and rules.limit is None


def needed(app: App, look: Look) -> tuple[int, int]:
    """The least columns and rows for the current screen."""
    rules = app.rules
    if not app.game:
        return _MENU_SIZE
    if _halved(rules, look):
        return rules.width + 4 + _PANEL, max(_MENU_SIZE[1], rules.height // 2 + 1)
    shown = rules.height if rules.limit is None else rules.limit + _SPAWN_ROWS
    return 2 * rules.width + 4 + _PANEL, max(_MENU_SIZE[1], shown + 1)


def fits(app: App, look: Look) -> bool:
    columns, rows = needed(app, look)
    return look.columns >= columns and look.rows >= rows


def frame(app: App, look: Look) -> list[Line]:
    if not fits(app, look):
        columns, rows = needed(app, look)
        words = f"Paused: the window is too small. Make it {columns}x{rows}, or press q to quit."
        lines = [line(text) for text in wrap(words, max(1, look.columns))]
    elif app.game:
        lines = _game(app, app.game, look)
    else:
        lines = beside([], _scores(app) if app.show_scores else _menu(app, look))
    lines = [clipped(each, look.columns) for each in lines[: look.rows]]
    if look.unicode:
        return lines
    return [[(text.translate(ASCII), style) for text, style in each] for each in lines]


def _paragraph(text: str, width: int, style: str = "") -> list[Line]:
    return [line(part, style) for part in wrap(visible(text), width)]


def _menu(app: App, look: Look) -> list[Line]:
    towers = {"cyan": 2, "yellow": 1, "magenta": 3, "green": 2, "orange": 1}
    tiles = {(x, y): Tile(c, True) for x, (c, top) in enumerate(towers.items()) for y in range(top)}
    logo = [full_row(tiles, row, len(towers), look, "  ") for row in (2, 1, 0)]
    title = [line(), line("DYNAMIC TETRIS", "bold"), line("every column exactly its size", "dim")]
    values = {RULE_SET: app.rules.name, SPEED: str(app.speed), CRAZY: "on" if app.crazy else "off"}
    items = []
    for item in MENU:
        value = f"< {values[item]} >" if item in values else ""
        text = f"{'>' if item == app.choice else ' '} {item:13}"
        style = "bold" if item == app.choice else ""
        items.append(line(text + value, style) if app.offers(item) else line(f"{text}-", "dim"))
    about = _paragraph(_ABOUT[app.rules.name], 42, "dim")
    help_text = line("Arrows choose, Enter selects, q quits")
    blocks = [beside(logo, title), items, [help_text], about, _paragraph(app.message, 42)]
    return [each for block in blocks for each in (line(), *block)]


def _scores(app: App) -> list[Line]:
    rules, best = app.rules, app.best.get(app.rules.name, [])
    lines = [line(), line(f"{BEST}: < {rules.name} >", "bold"), line()]

    def row(place: str, score: object, rows: object, speed: object, date: str) -> str:
        points = f"{score!s:>8}" if rules.points else ""
        pace = f"{speed!s:>7}" if len(rules.speeds) > 1 else ""
        return f"{place:>3}{points}{rows!s:>6}{pace}{date:>12}"

    if best:
        lines.append(line(row("", "Score", "Rows", "Speed", "Date"), "dim"))
    else:
        lines += _paragraph(app.message or "None yet: finish a game.", 42)
    for place, entry in enumerate(best, 1):
        text = row(f"{place}.", entry.score, entry.rows, entry.speed, entry.date[:10])
        if entry.crazy:
            text += "  crazy"
        lines.append(line(visible(text)))
    return [*lines, line(), line("Left and Right choose, Enter goes back")]


def _game(app: App, game: Game, look: Look) -> list[Line]:
    well = _well(game, app.rules, look)
    room = look.columns - len(well[-1][0][0]) - 2
    stats = [line(f"{name:6}{value:>7,}") for name, value in _figures(game)]
    preview, keys, notice = _preview(game, look), _keys(app.rules, look), _notice(app, game)
    if app.show_memory and room >= _MEMORY_PANEL:
        half = (len(keys) + 1) // 2
        controls = notice or beside(keys[:half], keys[half:], gap=1)
        strip = beside(preview, stats, controls[:5])
        strip += [line()] * (5 - len(strip))
        return beside(well, strip + _memory(game, room, look.rows - len(strip)))
    panel = [*stats, line(), *(notice or keys)]
    if preview:
        panel = [*preview, line(), *panel]
    if app.show_memory:
        hint = f"The memory view needs {look.columns - room + _MEMORY_PANEL} columns."
        panel += _paragraph(hint, _PANEL, "dim")
    return beside(well, [line(app.rules.name, "bold"), line(), *panel])


def _figures(game: Game) -> list[tuple[str, int]]:
    return [*figures(game), ("Rows", game.rows_removed)]


def _tiles(game: Game) -> dict[Square, Tile]:
    shapes = game.shapes_in_play
    colours = {shape.letter: shape.colour for shape in shapes}
    if len(colours) < len(shapes):  # one letter for all: a square cannot know its shape
        colours = dict.fromkeys(colours, "grey")
    tiles = {
        (x, y): Tile(colours[cell])
        for x, column in enumerate(game.board.columns())
        for y, cell in enumerate(column)
        if cell != " "
    }
    if game.falling:
        tiles |= dict.fromkeys(game.falling.squares, Tile(game.falling.shape.colour, True))
    return tiles


def _empty_square(row: int, rules: Rules) -> str:
    if rules.limit is None or row < rules.limit:
        return " ·"
    return "__" if row == rules.limit else "  "


def _well(game: Game, rules: Rules, look: Look) -> list[Line]:
    tiles = _tiles(game)
    if _halved(rules, look):
        if not look.colour:
            tiles = dict.fromkeys(tiles, Tile(""))
        rows = [half_rows(tiles, row, rules.width) for row in range(rules.height - 1, 0, -2)]
    else:
        rows = [
            full_row(tiles, row, rules.width, look, _empty_square(row, rules))
            for row in reversed(range(min(rules.height, look.rows - 1)))
        ]
    floor = "─" * sum(len(text) for text, _ in rows[0])
    return [*([("│", ""), *row, ("│", "")] for row in rows), line(f"└{floor}┘")]


def _size(shape: Shape) -> tuple[range, range]:
    columns, rows = zip(*shape.orientations[0], strict=True)
    return range(min(columns), max(columns) + 1), range(min(rows), max(rows) + 1)


def _preview(game: Game, look: Look) -> list[Line]:
    """As large as the largest shape, so that nothing beside it moves."""
    if not (shape := game.next_shape):
        return []
    columns, rows = _size(shape)
    width, height = (max(len(_size(each)[axis]) for each in game.shapes_in_play) for axis in (0, 1))
    tiles = {(x - columns[0], y): Tile(shape.colour, True) for x, y in shape.orientations[0]}
    return [
        line("Next"),
        *(full_row(tiles, rows[-1] - n, width, look, "  ") for n in range(height)),
    ]


def _keys(rules: Rules, look: Look) -> list[Line]:
    named = {**rules.keys, PAUSE: (*rules.keys.get(PAUSE, ()), "p")[:1]}
    named |= {"memory": ("m",), "quit": ("q",)}
    arrows = _ARROWS if look.unicode else dict(zip(_ARROWS, "<>^v", strict=True))
    labels = {
        action: " ".join(arrows.get(key, key) for key in keys) for action, keys in named.items()
    }
    width = max(map(len, labels.values()))
    return [[(f"{label:{width}} ", "bold"), (action, "dim")] for action, label in labels.items()]


def _notice(app: App, game: Game) -> list[Line]:
    if app.running:
        return []
    title, first = ("GAME OVER", "Enter: play again") if game.over else ("PAUSED", "p: go on")
    choices = [line(first), line("b: menu   q: quit")]
    return [line(f" {title} ", "bold reverse"), *choices, *_paragraph(app.message, _PANEL)]


def _memory(game: Game, width: int, height: int) -> list[Line]:
    if not game.last_lock:
        return _paragraph("Memory: when a piece locks, its new arrays appear here.", width, "dim")
    steps = game.last_lock
    place, clear = steps
    heading = (
        f"Last lock: {sum(len(step.allocated) for step in steps)} allocated, "
        f"{sum(len(step.freed) for step in steps)} freed, "
        f"{counted(sum(step.cells_copied for step in steps), 'cell')} copied"
    )
    rows = max(3, height - 1 - _DIAGRAM_FRAME)
    lines, note = draw((clear if clear.freed else place).change, width, Room(rows, rows))
    diagram = [*lines, line(note, "dim")]  # even if empty, so that `data` keeps its place
    return [line(heading, "bold"), *[line()] * (height - 1 - len(diagram)), *diagram]
