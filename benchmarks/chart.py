"""A chart of the ratios."""

from __future__ import annotations

from pathlib import Path
from typing import Any


def draw(rows: list[dict[str, Any]], path: Path) -> None:
    """Draw a panel for each op: the speed-up against the matrix size, a line for each dtype."""
    from matplotlib.figure import Figure

    ops, dtypes, sizes = (list(dict.fromkeys(r[key] for r in rows)) for key in ("op", "dtype", "n"))
    lines = -(-len(ops) // 4)
    figure = Figure(figsize=(10, 2.2 * lines + 0.6), layout="constrained")
    panels = figure.subplots(lines, 4, sharey=True, squeeze=False).ravel()
    for op, panel in zip(ops, panels, strict=False):
        for dtype in dtypes:
            points = [(r["n"], r["ratio"]) for r in rows if (r["op"], r["dtype"]) == (op, dtype)]
            panel.loglog(*zip(*points, strict=True), marker="o", markersize=4, label=dtype)
        panel.axhline(1, color="grey", linewidth=1)
        panel.minorticks_off()
        panel.set_xticks(sizes, map(str, sizes))
        panel.set_yticks([1, 2, 5, 10, 20, 50], ["1", "2", "5", "10", "20", "50"])
        panel.grid(alpha=0.25)
        panel.set_title(op)
    for panel in panels[len(ops) :]:
        panel.remove()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="lower right", frameon=False)
    figure.supxlabel("matrix size n")
    figure.supylabel("fastest peer's time / Phi's time")
    figure.savefig(path, dpi=100)
