"""Results as Markdown tables."""

from collections.abc import Iterable, Mapping, Sequence

from benchmarks.speed.plan import Result

HEADINGS = ("", "Kindred", "Baseline", "Ratio", "Target", "Details")


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _times(ratio: float) -> str:
    return f"{ratio:.2f}×" if ratio >= 1 else f"{1 / ratio:.2f}× faster"


def _verdict(target: str, met: bool | None) -> str:
    return f"{target}: {'met' if met else 'MISSED'}"


def _target(result: Result) -> str:
    if result.target is None:
        return ""
    if result.baseline is None:
        return _verdict(f"{_figure(result.target)} {result.unit}", result.met)
    return _verdict(f"{result.target:g}×" if result.target >= 1 else f"{1 / result.target:g}× faster", result.met)


def line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def heading(names: Sequence[str] = HEADINGS) -> str:
    return f"{line(names)}\n{'|---' * len(names)}|"


def row(result: Result) -> str:
    cells = [
        result.name,
        f"{_figure(result.value)} {result.unit}",
        f"{_figure(result.baseline)} {result.unit}, {result.against}" if result.baseline else "",
        _times(result.ratio) if result.ratio else "",
        _target(result),
        ", ".join(f"{name} {_figure(value)}" for name, value in result.details.items()),
    ]
    return line(cells)


def growth(results: Mapping[str, Sequence[Result]]) -> str:
    """How much slower each request and build is at the large size than at the medium one."""
    medium = {result.name: result.value for result in results["medium"]}
    lines = [heading(("", "Large over medium", "Target"))]
    for result in results["large"]:
        if result.growth:
            ratio = result.value / medium[result.name]
            lines.append(line([result.name, f"{ratio:.2f}×", _verdict(f"{result.growth:g}×", ratio <= result.growth)]))
    return "\n".join(lines)
