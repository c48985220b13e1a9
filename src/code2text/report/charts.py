"""Line charts and histograms as inline SVG. Colours come from the page's style sheet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, tostring

from markupsafe import Markup

from code2text.report.axes import Axis, Scale
from code2text.report.blocks import Chart

_LEFT, _RIGHT, _TOP, _BOTTOM = 46, 16, 10, 42
_HEIGHT = 230
_MOST_DOTS = 20
_COLOURS = 6
_COLOUR_OF_CORPUS = {"naive": 0, "retext": 1, "aligned": 2}
PURPLE, GREY = 3, 4

Points = Sequence[tuple[float, float]]


@dataclass(frozen=True)
class Line:
    label: str
    points: Points
    band: Points = ()  # low and high at each point
    colour: int | None = None  # by default, its position in the chart
    dashed: bool = False


def corpus_line(name: str, points: Points, band: Points = ()) -> Line:
    """A corpus keeps its colour from one chart to the next."""
    return Line(f"{name} corpus", points, band, _COLOUR_OF_CORPUS.get(name, 5))


def line_chart(
    title: str, lines: Sequence[Line], x: Axis, y: Axis, mark: float | None = None, width: int = 340
) -> Chart:
    """`mark` draws a vertical rule at that x."""
    xs = [point[0] for line in lines for point in line.points]
    ys = [point[1] for line in lines for point in line.points]
    ys += [end for line in lines for ends in line.band for end in ends]
    svg, across, up = _frame(title, x, xs, y, ys, width)
    if mark is not None:
        _add(svg, "line", "mark", x1=across(mark), x2=across(mark), y1=_TOP, y2=_HEIGHT - _BOTTOM)
    legend = []
    for position, line in enumerate(lines):
        colour = (position if line.colour is None else line.colour) % _COLOURS
        style = f"c{colour} dashed" if line.dashed else f"c{colour}"
        group = _add(svg, "g", style)
        if line.band:
            edges = [
                (across(at), ends) for (at, _), ends in zip(line.points, line.band, strict=True)
            ]
            outline = [f"{at},{up(low)}" for at, (low, _) in edges]
            outline += [f"{at},{up(high)}" for at, (_, high) in reversed(edges)]
            _add(group, "polygon", "band", points=" ".join(outline))
        _add(group, "polyline", "", points=" ".join(f"{across(a)},{up(b)}" for a, b in line.points))
        for a, b in line.points if len(line.points) <= _MOST_DOTS and not line.dashed else ():
            dot = _add(group, "circle", "", cx=across(a), cy=up(b), r=2.6)
            _add(dot, "title", "").text = f"{line.label}, {a:{x.format}}: {b:.4g}"
        legend.append((style, line.label))
    return _chart(title, svg, legend)


def histogram(
    title: str, edges: Sequence[float], series: Mapping[str, Sequence[float]], x: Axis, y: Axis
) -> Chart:
    """In each bin, one bar per series, side by side."""
    heights = [0.0, *(height for values in series.values() for height in values)]
    svg, across, up = _frame(title, x, edges, y, heights, 340)
    for position, values in enumerate(series.values()):
        group = _add(svg, "g", f"c{position % _COLOURS}")
        for low, high, height in zip(edges[:-1], edges[1:], values, strict=True):
            width = (across(high) - across(low) - 1.5) / len(series)
            left = across(low) + 0.75 + position * width
            size = {"width": round(width, 1), "height": round(up(0) - up(height), 1)}
            _add(group, "rect", "", x=round(left, 1), y=up(height), **size)
    return _chart(title, svg, [(f"c{i % _COLOURS}", label) for i, label in enumerate(series)])


def _frame(
    title: str, x: Axis, xs: Sequence[float], y: Axis, ys: Sequence[float], width: int
) -> tuple[Element, Scale, Scale]:
    svg = Element("svg", {"viewBox": f"0 0 {width} {_HEIGHT}", "role": "img", "aria-label": title})
    right, floor = width - _RIGHT, _HEIGHT - _BOTTOM
    across, up = Scale(x, xs, _LEFT, right), Scale(y, ys, floor, _TOP)
    for tick, label in zip(up.ticks, up.labels, strict=True):
        _add(svg, "line", "rule", x1=_LEFT, x2=right, y1=up(tick), y2=up(tick))
        _add(svg, "text", "end", x=_LEFT - 7, y=up(tick) + 4).text = label
    for tick, label in zip(across.ticks, across.labels, strict=True):
        _add(svg, "text", "", x=across(tick), y=floor + 17).text = label
    _add(svg, "text", "", x=(_LEFT + right) / 2, y=_HEIGHT - 6).text = x.label
    return svg, across, up


def _add(parent: Element, tag: str, style: str, **attributes: float | str) -> Element:
    named = {name: str(value) for name, value in attributes.items()}
    return SubElement(parent, tag, named | ({"class": style} if style else {}))


def _chart(title: str, svg: Element, legend: list[tuple[str, str]]) -> Chart:
    # ElementTree has escaped every text and attribute.
    return Chart(title, Markup(tostring(svg, encoding="unicode")), legend)
