"""The records of `batched`, as Markdown."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from statistics import geometric_mean
from typing import Any

Row = dict[str, Any]
LEGEND = (
    "Times are in µs: ~ is scaled up from a slice, and * leaves out a way that was far behind at a "
    "quarter of the size. The ratio is the fastest peer's time over Phi's."
)
_MATMUL_SIZE = 16  # its mean covers only tiny matrices


def title(row: Row) -> str:
    """Name the op, and how it was called if that is not the usual way."""
    layout = row["layout"] if row["layout"] != "plain" else None
    return ", ".join(filter(None, [row["op"], layout, row["columns"] and f"k = {row['columns']}"]))


def has_failed(row: Row) -> bool:
    """Tell whether Phi raised, or gave a wrong result."""
    return "Phi" not in row["seconds"]


def heading(libraries: Collection[str], checked: bool) -> str:
    """Return the top of the table of every case."""
    names = [*libraries, "ratio", *["checked ratio"] * checked, "over floor"]
    return _cells("op", "dtype", "batch", *names) + "\n|---|---|---|" + "--:|" * len(names)


def line(row: Row, libraries: Collection[str], checked: bool) -> str:
    """Return one case's line."""
    ratios = [row["ratio"], *[row["checked_ratio"]] * checked]
    return _cells(
        title(row),
        row["dtype"],
        _batch(row),
        *(_time(row, name) for name in libraries),
        *(f"{ratio:.2f}" if ratio else "-" for ratio in ratios),
        "-" if has_failed(row) else f"{row['seconds']['Phi'] / row['floor']:,.1f}",
    )


def summary(rows: list[Row]) -> str:
    """Return the ratios by op and size, and the cases in which Phi failed."""
    parts = ["Geometric means over the dtypes:", _ratios(rows, "ratio")]
    if any(row["checked_ratio"] for row in rows):
        parts += ["Against only the peers that check for failure:", _ratios(rows, "checked_ratio")]
    failures = [f"{title(row)}, {row['dtype']}, {_batch(row)}" for row in rows if has_failed(row)]
    if failures:
        parts += ["PHI FAILED, and the means leave out:", "\n".join(f"- {f}" for f in failures)]
    return "\n\n".join(parts)


def _ratios(rows: list[Row], key: str) -> str:
    ordered = sorted(rows, key=lambda row: (row["m"] * row["n"], row["count"]))
    sizes = list(dict.fromkeys(row["size"] for row in ordered))
    groups: dict[str, list[Row]] = {}
    for row in rows:
        name = title(row).replace(row["op"], f"`{row['op']}`", 1)
        groups.setdefault(name + ", complex" * ("complex" in row["dtype"]), []).append(row)
    lines = [_cells("op", *sizes, "mean", "least")]
    lines.append("|---|" + "--:|" * (len(sizes) + 2))
    for name, group in (*groups.items(), ("all", rows)):
        known = [row for row in group if row[key]]
        means = [_mean(row[key] for row in known if row["size"] == size) for size in sizes]
        counted = [row for row in known if row["op"] != "matmul" or row["n"] <= _MATMUL_SIZE]
        mean = f"**{_mean(row[key] for row in counted)}**" if counted else "-"
        if known:
            lines.append(_cells(name, *means, mean, f"{min(row[key] for row in known):.2f}"))
    if any(row["op"] == "matmul" and row["n"] > _MATMUL_SIZE for row in rows):
        lines.append(f"\nThe mean takes `matmul` only for n ≤ {_MATMUL_SIZE}.")
    return "\n".join(lines)


def _mean(ratios: Iterable[float]) -> str:
    values = list(ratios)
    if not values:
        return "-"
    mean = geometric_mean(values)
    return f"{mean:,.{0 if mean >= 9.95 else 1 if mean >= 0.995 else 2}f}"


def _time(row: Row, name: str) -> str:
    def names(key: str) -> bool:
        return any(label.split()[0] == name for label in row[key])

    if name in row["seconds"]:
        return f"{row['seconds'][name] * 1e6:,.0f}" + "~" * names("scaled") + "*" * names("skipped")
    return "FAILED" if names("errors") else "*" if names("skipped") else "-"


def _batch(row: Row) -> str:
    shape = f"{row['n']}²" if row["m"] == row["n"] else f"{row['m']}x{row['n']}"
    return f"{row['count']:,} x {shape}"


def _cells(*texts: str) -> str:
    return f"| {' | '.join(texts)} |"
