"""From data to pixels: round ticks on linear and logarithmic axes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Axis:
    label: str = ""
    format: str = "g"
    log: bool = False
    ticks: Sequence[float] = ()  # by default, round values that enclose the data
    span: Sequence[float] = ()  # values to enclose as well, such as zero


class Scale:
    def __init__(self, axis: Axis, values: Sequence[float], start: float, end: float) -> None:
        values = [*values, *axis.ticks, *axis.span]
        low, high = min(values), max(values)
        self.ticks = axis.ticks or (_decades if axis.log else _round_ticks)(low, high)
        self.labels = [format(tick, axis.format) for tick in self.ticks]
        if all(label.endswith(".0%") for label in self.labels):
            self.labels = [label.replace(".0%", "%") for label in self.labels]
        self._warp = math.log if axis.log else float
        self._low = self._warp(min(low, *self.ticks))
        self._span = self._warp(max(high, *self.ticks)) - self._low
        self._start, self._length = start, end - start

    def __call__(self, value: float) -> float:
        share = (self._warp(value) - self._low) / self._span if self._span else 0.5
        return round(self._start + share * self._length, 1)


def _decades(low: float, high: float) -> list[float]:
    return [10.0**n for n in range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)]


def _round_ticks(low: float, high: float) -> list[float]:
    rough = (high - low or abs(high) or 1) / 5
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough * 0.999)
    first, last = math.floor(round(low / step, 6)), math.ceil(round(high / step, 6))
    return [n * step for n in range(first, max(last, first + 1) + 1)]
