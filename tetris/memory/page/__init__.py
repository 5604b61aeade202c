"""The stepper: one HTML file that works offline, with slides for each call of a trace.

`by_phase` or `by_line` makes the slides, `painter` draws them, and `stepper` fills in the page.
"""

__all__: list[str] = []
