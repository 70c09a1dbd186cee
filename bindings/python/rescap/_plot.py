"""Pictures of a result. This is the only module that needs matplotlib."""

import numpy as np

from ._capacity import Capacity
from ._curve import Curve
from ._tasks import Score

try:
    from matplotlib import pyplot
    from matplotlib.axes import Axes
    from matplotlib.ticker import MaxNLocator
except ImportError as error:
    raise ImportError("plot() needs matplotlib: pip install matplotlib") from error

_ROWS_DRAWN = 100


def _draw_lags(axes: Axes, curve: Curve, sign: int, name: str) -> None:
    lags = sign * np.array(curve.index)
    (line,) = axes.plot(lags, curve.values, ".-", markersize=4, label=f"{name} {curve}")
    if curve.errors is not None:
        low, high = curve.values - curve.errors, curve.values + curve.errors
        axes.fill_between(lags, low, high, color=line.get_color(), alpha=0.25, linewidth=0)


def _draw_terms(axes: Axes, capacity: Capacity, delays: range) -> None:
    """Bars by a target's longest delay, stacked by its degree."""
    bars: dict[int, list[float]] = {}
    for term in capacity.terms:
        bars.setdefault(term.degree, [0] * len(delays))[term.delay] += term.capacity
    bottom = np.zeros(len(delays))
    for degree, heights in sorted(bars.items()):
        label = f"degree {degree}: {sum(heights):.3g}"
        axes.bar(delays, heights, bottom=bottom, color=f"C{(degree - 1) % 10}", label=label)
        bottom += heights
    if bottom.max() > 0:  # the axis ends with the last bar that can be seen
        last = np.flatnonzero(bottom > bottom.max() / 1000)[-1]
        axes.set(xlim=(-1, last + 1), ylim=(0, 1.05 * bottom.max()))


def _draw_stretches(axes: Axes, stretches: Curve, pooled: float) -> None:
    """An inset with the totals of consecutive stretches, beside the pooled one."""
    inset = axes.inset_axes((0.66, 0.25, 0.31, 0.25))
    inset.errorbar(np.array(stretches.index) + 1, stretches.values, stretches.errors, fmt="o-")
    inset.axhline(pooled, color="gray", linestyle="--")
    inset.set_title("drift: total by stretch (dashed: pooled)", fontsize="x-small", loc="right")
    inset.tick_params(labelsize="x-small")
    inset.xaxis.set_major_locator(MaxNLocator(integer=True))


def _or_new(axes: Axes | None) -> Axes:
    return axes or pyplot.figure(figsize=(6.4, 4), layout="constrained").add_subplot()


def plot_score(score: Score, axes: Axes | None) -> Axes:
    axes = _or_new(axes)
    rows = np.flatnonzero(score.tested == 1)[:_ROWS_DRAWN]
    axes.plot(rows, score.target[rows], color="black", label="target")
    axes.plot(rows, score.prediction[rows], label="readout")
    axes.set(xlabel="row", ylabel=score.name, title=str(score))
    axes.legend(frameon=False)
    return axes


def plot_map(capacity: Capacity, axes: Axes | None) -> Axes:
    terms = [term for term in capacity.terms if term.degree]
    if not terms:
        raise ValueError("only an IPC that lists some targets has a map")
    cells = np.zeros((max(t.degree for t in terms), max(t.delay for t in terms) + 1))
    for term in terms:
        cells[term.degree - 1, term.delay] += term.capacity
    axes = _or_new(axes)
    extent = -0.5, cells.shape[1] - 0.5, 0.5, cells.shape[0] + 0.5
    shown = np.where(cells > 0, cells, np.nan)
    image = axes.imshow(shown, origin="lower", aspect="auto", extent=extent, vmin=0)
    axes.figure.colorbar(image, label="capacity")
    axes.set(xlabel="longest delay", ylabel="degree")
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_locator(MaxNLocator(integer=True))
    return axes


def plot(capacity: Capacity, axes: Axes | None) -> Axes:
    axes = _or_new(axes)
    curve, rank = capacity._main, capacity.rank
    if capacity.kind == "memory":
        _draw_lags(axes, curve, 1, "memory")
        if capacity.forecast and capacity.forecast.index:
            _draw_lags(axes, capacity.forecast, -1, "forecast")
        if capacity.chance is not None:
            axes.axhline(capacity.chance, color="gray", linestyle=":", label="chance")
        axes.set(xlabel="lag", title=f"Memory {curve}, rank {rank}")
    elif capacity.kind == "ipc":
        _draw_terms(axes, capacity, range(max(len(capacity.by_delay or ()), 1)))
        axes.set(xlabel="longest delay", title=f"IPC {curve}, rank {rank}")
    else:
        axes.bar(curve.index, curve.values, yerr=curve.errors)
        axes.set(xlabel="target", title=f"Capacity {curve}, rank {rank}")
    if capacity.by_block:
        _draw_stretches(axes, capacity.by_block, curve.total)
    axes.set_ylabel("capacity")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if axes.get_legend_handles_labels()[0]:
        axes.legend(frameon=False, loc="upper right" if capacity.by_block else "best")
    return axes
