"""Plot the costs. Matplotlib is an extra, so this is imported only when a plot is asked for."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from math import ceil

from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import MaxNLocator, NullFormatter, StrMethodFormatter

from tetris.memory.cost.counting import Sample
from tetris.memory.cost.strategies import DOUBLING, EXACT_FIT, FIXED_GRID, Cost, label

# A colour, and the lengths of the dashes and gaps. No two lines differ by colour alone.
_USUAL_LOOKS = {
    EXACT_FIT: ("#0b7a34", ()),
    DOUBLING: ("#1d4ed8", (3.7, 1.6)),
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
_ACROSS = 4  # plots of each call's cost, side by side
_STEEPEST = 12  # beside a spike more times as high than this, an average would lie on the floor


class _Plot(Figure):
    """Jupyter shows a plain Figure only once pyplot has been started."""

    def _repr_png_(self) -> bytes:
        return picture(self, "png")


def picture(figure: Figure, file_format: str) -> bytes:
    file = BytesIO()
    figure.savefig(file, format=file_format, dpi=110)
    return file.getvalue()


def plot(table: Mapping[str, Cost], samples: Sequence[Sample], *, is_tower: bool) -> Figure:
    """Above, the totals of every strategy. Below, each call's cost under each but the grid."""
    strategies, more_looks = list(table)[:-1], iter(_MORE_LOOKS)
    looks = {strategy: _USUAL_LOOKS.get(strategy) or next(more_looks) for strategy in table}
    rows = ceil(len(strategies) / _ACROSS)
    figure = _Plot(figsize=(10, 4 + 3 * rows), layout="constrained")
    parts = figure.add_gridspec(2, height_ratios=[4, 3 * rows])
    above, below = figure.add_subfigure(parts[0]), figure.add_subfigure(parts[1])
    _draw_totals(above, table[FIXED_GRID], looks, samples, is_tower)
    below.suptitle("Cells copied by each call (spikes), and the running average (line)")
    for n, strategy in enumerate(strategies):
        axes = below.add_subplot(rows, min(_ACROSS, len(strategies)), n + 1)
        _draw_calls(axes, samples, n, looks[strategy][0], is_tower)
        axes.set_title(f"{strategy}: average {_averages(samples, n)[-1]:,.1f}", fontsize="medium")
    return figure


def _draw_totals(
    part: SubFigure,
    grid: Cost,
    looks: Mapping[str, tuple[str, tuple[float, ...]]],
    samples: Sequence[Sample],
    is_tower: bool,
) -> None:
    copying, holding = part.subplots(1, 2)
    steps = [sample.step for sample in samples]
    # The strategies are in the order of a sample's figures, and then comes the grid.
    for n, (strategy, (colour, dashes)) in enumerate(looks.items()):
        copied = [(*sample.copied, grid.cells_copied)[n] for sample in samples]
        held = [(*sample.held, grid.peak_cells)[n] for sample in samples]
        for axes, cells in ((copying, copied), (holding, held)):
            axes.plot(steps, cells, color=colour, dashes=dashes, linewidth=2, label=label(strategy))
    copying.set_title("Cells copied so far")
    holding.set_title("Cells held")
    is_logarithmic = is_tower and len(steps) > _FEWEST_ON_LOG_SCALES
    if is_logarithmic:
        copying.set_title("Cells copied so far (log scales; the grid copies none)")
    _mark_axes(copying, is_tower, is_logarithmic=is_logarithmic)
    _mark_axes(holding, is_tower)
    columns = len(looks) if len(looks) <= 4 else 3
    part.legend(handles=holding.lines, loc="outside lower center", ncols=columns, frameon=False)


def _averages(samples: Sequence[Sample], n: int) -> list[float]:
    return [sample.copied[n] / max(1, sample.step) for sample in samples]


def _draw_calls(axes: Axes, samples: Sequence[Sample], n: int, colour: str, is_tower: bool) -> None:
    steps, spikes = [each.step for each in samples], [each.spikes[n] for each in samples]
    averages = _averages(samples, n)
    thickness = max(1.5, min(8, 80 / len(steps)))
    axes.vlines(steps, 0, spikes, color=colour, alpha=0.5, linewidth=thickness)
    _mark_axes(axes, is_tower)
    axes.set_ylim(bottom=0)
    if max(spikes) > _STEEPEST * max(averages):
        axes = axes.twinx()
        axes.set_ylim(0, 2 * max(averages))
        axes.set_ylabel("average, on its own scale")
        axes.spines["top"].set_visible(False)
    axes.plot(steps, averages, color="black", linewidth=1.3)


def _mark_axes(axes: Axes, is_tower: bool, *, is_logarithmic: bool = False) -> None:
    if is_logarithmic:
        axes.set_xscale("log", nonpositive="mask")
        axes.set_yscale("log", nonpositive="mask")
    else:
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.update_datalim([(1, 1)])  # or it could be marked in fractions, all shown as 0
        axes.autoscale_view()
    axes.set_xlabel("upright I pieces in one column" if is_tower else "step")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axis.set_minor_formatter(NullFormatter())
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
