"""A slide's address, such as `4-copy&free-first`, spelt as the page spells it after its `#`."""

import re
from typing import NamedTuple

from tetris.errors import FormatError, quoted
from tetris.memory.diagram.wrong_orders import Order
from tetris.memory.stepper.slides import CallSlides, Slide

_ADDRESS = re.compile(r"#?([-+]?[0-9]{1,18})(?:-([\w-]+))?((?:&[\w-]+)*)")
_SETTINGS = ("predict", "cpp", "python", "no-code")  # these change no picture
_LISTED = 20


class Address(NamedTuple):
    """A step, and perhaps one of its slides, in the right order or a wrong one."""

    step: int
    name: str = ""
    order: Order = Order.RIGHT

    @property
    def is_whole_step(self) -> bool:
        return not self.name and self.order is Order.RIGHT

    def __str__(self) -> str:
        order = "" if self.order is Order.RIGHT else f"&{self.order}"
        return f"{self.step}{'-' if self.name else ''}{self.name}{order}"


def read_address(typed: str) -> Address:
    if found := _ADDRESS.fullmatch(typed.strip().lower()):
        orders = [word for word in found[3].split("&")[1:] if word not in _SETTINGS]
        if len(orders) <= 1 and set(orders) <= set(Order):
            return Address(int(found[1]), found[2] or "", *map(Order, orders))
    wrong = ", ".join(f"&{order}" for order in Order if order is not Order.RIGHT)
    raise FormatError(
        f"cannot read the step {quoted(typed)}: write a number such as 4, or a phase such as "
        f"4-copy, and then perhaps one of {wrong}"
    )


def slide_at(address: Address, call: CallSlides) -> Slide:
    """With no name, it is the last slide, as on the page."""
    runs = {Order.RIGHT: [call.quiz.slide] if call.quiz else [], **call.wrong_orders}
    runs[Order.RIGHT] += call.slides
    found = {
        Address(address.step, slide.name, order): slide
        for order, slides in runs.items()
        for slide in slides
    }
    if not address.name and address.order in runs:
        return runs[address.order][-1]
    if address not in found:
        known = ", ".join(map(str, list(found)[:_LISTED]))
        more = " and more" if len(found) > _LISTED else ""
        raise FormatError(f"there is no {address}; step {address.step} has {known}{more}")
    return found[address]
