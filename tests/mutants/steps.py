"""Calls on named boards: what a driver is told to do, and what the model says it must print."""

from copy import deepcopy
from typing import NamedTuple

from tests.model import Model


class Step(NamedTuple):
    """Besides a class's own methods there are `new`, `copy`, `assign` and `destroy`."""

    board: str
    method: str
    arguments: tuple = ()
    put_right: bool = False

    def __str__(self):
        return " ".join(map(str, (self.board, self.method, *self.arguments)))


def play(step, models):
    """Makes the call on the models, and gives its result."""
    model = models.get(step.board)
    match step.method:
        case "new":
            models[step.board] = Model(*step.arguments)
        case "copy" | "assign":
            models[step.board] = deepcopy(models[step.arguments[0]])
        case "destroy":
            del models[step.board]
        case "clear":
            model.squares.clear()
        case "get_width":
            return model.width
        case "get_max_height":
            return model.height()
        case "count_squares":
            return len(model.squares)
        case "print":
            return repr(model.printed())
        case _:
            return getattr(model, step.method)(*step.arguments)
    return None


def picture(model):
    return f"{model.width}" + "".join(f" {len(cells)}[{cells}]" for cells in model.columns())


def transcript(steps):
    """A line for each step, with its result and then every board that is alive."""
    models = {}
    lines = []
    for step in steps:
        result = play(step, models)
        boards = "".join(f" {name}: {picture(models[name])}" for name in sorted(models))
        lines.append(f"{'-' if result is None else result}{boards}")
    return lines


def commands(steps):
    """A driver's input. For a step that is put right, it has the right board and no call."""
    models = {}
    lines = []
    for step in steps:
        play(step, models)
        if not step.put_right:
            lines.append(str(step))
        elif model := models.get(step.board):
            # The bar keeps an empty column from vanishing between the spaces.
            columns = ["|" + cells.replace(" ", ".") for cells in model.columns()]
            lines.append(str(Step(step.board, "overwrite", (model.width, *columns))))
        else:
            lines.append(str(Step(step.board, "abandon")))
    return "".join(line + "\n" for line in lines)


def tidily_ended(steps):
    """The steps, and then the end of every board that is still alive."""
    last_methods = {step.board: step.method for step in steps}
    alive = [name for name, method in last_methods.items() if method != "destroy"]
    return steps + [Step(name, "destroy") for name in alive]
