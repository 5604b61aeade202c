"""The stepper: one HTML file that works offline, with slides for each call of a trace.

`by_phase` or `by_line` makes the slides, `painter` draws them into a `pool`, and `page` puts it all
together.
By phase, a call also gets its `code`, its `quiz`, and `what_if` its phases came in a wrong order.
`stills` draws one slide, found by its `address`, without the page.
"""

__all__: list[str] = []
