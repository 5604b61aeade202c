"""Plot the costs. Matplotlib is an extra, so only `--plot` imports this."""

from io import BytesIO

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from tetris.memory.costs import Costs
from tetris.memory.strategies import Strategy

_LINES = (("#0b7a34", "-"), ("#1d4ed8", "--"), ("#60666d", ":"))


def plot(costs: Costs, file_format: str, *, logarithmic: bool) -> bytes:
    figure = Figure(figsize=(10, 4), layout="constrained")
    copying, holding = figure.subplots(1, 2)
    steps = [sample.step for sample in costs.samples]
    grid = costs.table()[Strategy.FIXED_GRID]
    for n, (label, (colour, dashes)) in enumerate(zip(Strategy, _LINES, strict=True)):
        copied = [(*sample.copied, grid.cells_copied)[n] for sample in costs.samples]
        held = [(*sample.held, grid.peak_cells)[n] for sample in costs.samples]
        copying.plot(steps, copied, dashes, color=colour, linewidth=2)
        holding.plot(steps, held, dashes, color=colour, linewidth=2, label=label.value)
    copying.set_title("Cells copied so far")
    holding.set_title("Cells held")
    for axes in (copying, holding):
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
        if logarithmic and axes is copying:
            axes.set_xscale("log", nonpositive="mask")
            axes.set_yscale("log", nonpositive="mask")
            axes.set_title("Cells copied so far (log scales; the grid copies none)")
        axes.set_xlabel("upright I pieces in one column" if logarithmic else "step")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    picture = BytesIO()
    figure.savefig(picture, format=file_format, dpi=110)
    return picture.getvalue()
