"""Plot the costs. Matplotlib is an extra, so this is imported only when a plot is asked for."""

from collections.abc import Mapping, Sequence
from io import BytesIO

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter, StrMethodFormatter

from tetris.memory.cost.counting import Sample
from tetris.memory.cost.strategies import DOUBLING, EXACT_FIT, FIXED_GRID, Cost, label

# A colour, and the lengths of the dashes and gaps. No two lines differ by colour alone.
_USUAL_LOOKS = {
    EXACT_FIT: ("#0b7a34", ()),
    DOUBLING.name: ("#1d4ed8", (3.7, 1.6)),
    FIXED_GRID: ("#60666d", (1, 1.65)),
}
_MORE_LOOKS = (
    ("#c2410c", (6, 1.5, 1, 1.5)),
    ("#a21caf", (2, 1)),
    ("#0ea5e9", (5, 3)),
    ("#a16207", (4, 1.5, 1, 1.5, 1, 1.5)),
    ("#be123c", (2, 4)),
    ("#1c2024", (7, 1.5, 3, 1.5)),
)
_FEWEST_ON_LOG_SCALES = 20  # steps; with fewer, such a scale has hardly a number on it


class _Plot(Figure):
    """Jupyter shows a plain Figure only once pyplot has been started."""

    def _repr_png_(self) -> bytes:
        return picture(self, "png")


def picture(figure: Figure, file_format: str) -> bytes:
    file = BytesIO()
    figure.savefig(file, format=file_format, dpi=110)
    return file.getvalue()


def plot(table: Mapping[str, Cost], samples: Sequence[Sample], *, is_tower: bool) -> Figure:
    figure = _Plot(figsize=(10, 4), layout="constrained")
    copying, holding = figure.subplots(1, 2)
    steps = [sample.step for sample in samples]
    grid, more_looks = table[FIXED_GRID], iter(_MORE_LOOKS)
    for n, strategy in enumerate(table):  # in the order of a sample's figures, and then the grid
        colour, dashes = _USUAL_LOOKS.get(strategy) or next(more_looks)
        copied = [(*sample.copied, grid.cells_copied)[n] for sample in samples]
        held = [(*sample.held, grid.peak_cells)[n] for sample in samples]
        for axes, cells in ((copying, copied), (holding, held)):
            axes.plot(steps, cells, color=colour, dashes=dashes, linewidth=2, label=label(strategy))
    copying.set_title("Cells copied so far")
    holding.set_title("Cells held")
    for axes in (copying, holding):
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
        if is_tower and axes is copying and len(steps) > _FEWEST_ON_LOG_SCALES:
            axes.set_xscale("log", nonpositive="mask")
            axes.set_yscale("log", nonpositive="mask")
            axes.set_title("Cells copied so far (log scales; the grid copies none)")
        else:  # an axis that does not reach 1 would be marked in fractions, all shown as 0
            axes.update_datalim([(1, 1)])
            axes.autoscale_view()
        axes.set_xlabel("upright I pieces in one column" if is_tower else "step")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
            axis.set_minor_formatter(NullFormatter())
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    columns = len(table) if len(table) <= 4 else 3
    figure.legend(handles=holding.lines, loc="outside lower center", ncols=columns, frameon=False)
    return figure
