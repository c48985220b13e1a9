from xml.etree.ElementTree import fromstring

import pytest

from code2text.report.axes import Axis, Scale
from code2text.report.charts import Line, histogram, line_chart


@pytest.mark.parametrize(
    ("axis", "values", "labels"),
    [
        (Axis(format=".1%"), [0.62, 0.79], ["60%", "65%", "70%", "75%", "80%"]),
        (Axis(format=".1%"), [0.771, 0.789], ["77.0%", "77.5%", "78.0%", "78.5%", "79.0%"]),
        (Axis(format=",.0f", log=True), [5, 2400], ["1", "10", "100", "1,000", "10,000"]),
        (Axis(), [0, 0], ["0", "0.2"]),
    ],
)
def test_ticks_are_round_and_enclose_the_data(axis, values, labels):
    assert Scale(axis, values, 0, 100).labels == labels


def test_scales_are_linear_or_logarithmic():
    assert Scale(Axis(), [0, 1], 200, 0)(0.25) == 150
    assert Scale(Axis(log=True), [1, 100], 0, 200)(10) == 100


def test_bars_are_in_proportion():
    chart = histogram("t", [0, 0.5, 1], {"one": [10, 40]}, Axis(), Axis())
    low, high = (float(bar.get("height")) for bar in fromstring(chart.svg).iter("rect"))
    assert high == pytest.approx(4 * low)


def test_a_label_stays_text_and_a_single_point_can_be_drawn():
    label = '"><script>alert(1)</script>'
    svg = fromstring(line_chart(label, [Line(label, [(1, 1)])], Axis(label), Axis()).svg)
    assert svg.get("aria-label") == label
    assert svg.find(".//script") is None
    assert len(svg.findall(".//circle")) == 1
