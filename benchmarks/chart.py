"""A chart of the ratios."""

from __future__ import annotations

from pathlib import Path

from benchmarks.tables import Row, title

_TICKS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000]


def draw(rows: list[Row], path: Path) -> None:
    """Draw a panel for each op: the speed-up against the matrix size, a line for each dtype."""
    from matplotlib.figure import Figure

    rows = sorted((row for row in rows if row["ratio"]), key=lambda row: row["dtype"])
    if not rows:
        return
    ordered = sorted(rows, key=lambda row: (row["m"] * row["n"], row["count"]))
    titles, dtypes = (list(dict.fromkeys(map(key, rows))) for key in (title, lambda r: r["dtype"]))
    sizes, ratios = list(dict.fromkeys(r["size"] for r in ordered)), [r["ratio"] for r in rows]
    lines = -(-len(titles) // 4)
    figure = Figure(figsize=(10, 2.2 * lines + 0.6), layout="constrained")
    panels = figure.subplots(lines, 4, sharey=True, squeeze=False).ravel()
    for name, panel in zip(titles, panels, strict=False):
        for dtype in dtypes:
            own = [row for row in ordered if (title(row), row["dtype"]) == (name, dtype)]
            points = [sizes.index(row["size"]) for row in own], [row["ratio"] for row in own]
            panel.plot(*points, marker="o", markersize=4, label=dtype)
        panel.axhline(1, color="grey", linewidth=1)
        panel.set_yscale("log")
        panel.minorticks_off()
        panel.set_xticks(range(len(sizes)), sizes, rotation=90 * (len("".join(sizes)) > 14))
        panel.set_yticks(_TICKS, map(str, _TICKS))
        panel.set_ylim(min(0.5, min(ratios) / 1.3), 1.3 * max(5, *ratios))
        panel.grid(alpha=0.25)
        panel.set_title(name)
    for panel in panels[len(titles) :]:
        panel.remove()
    figure.legend(*panels[0].get_legend_handles_labels(), loc="lower right", frameon=False)
    figure.supxlabel("matrix size n")
    figure.supylabel("fastest peer's time / Phi's time")
    figure.savefig(path, dpi=100)
