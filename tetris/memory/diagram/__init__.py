"""Memory diagrams: one layout, as text and as SVG.

A *scene* says what there is to show: `call_scene` for a whole call, `line_scene` for one line of
a student's source. `layout` fits either into a `Diagram`, which `characters` draws as text and
`diagram_svg` as SVG. `wrong_orders` turns a right diagram into what a classic mistake would leave.
"""

__all__: list[str] = []
