"""Time and tokens, by step."""

from collections.abc import Sequence
from dataclasses import dataclass

from code2text.report.blocks import Cell, Section, Table
from code2text.report.figures import MISSING, duration


@dataclass(frozen=True)
class Cost:
    step: str
    shards: int
    seconds: float
    reused: bool  # from an earlier run, whose time and tokens these are
    calls: int
    prompt_tokens: int
    completion_tokens: int


def cost_section(costs: Sequence[Cost]) -> Section:
    longest = max(cost.seconds for cost in costs) or 1
    llm = any(cost.calls for cost in costs)
    rows: list[list[Cell | str]] = []
    for cost in costs:
        usage = (cost.calls, cost.prompt_tokens, cost.completion_tokens) if llm else ()
        rows.append(
            [
                Cell(cost.step, "reused from an earlier run" if cost.reused else ""),
                str(cost.shards),
                Cell(duration(cost.seconds), bar=cost.seconds / longest),
                *(f"{count:,}" if count else MISSING for count in usage),
            ]
        )
    header = ["Step", "Shards", "Time", *(["LLM calls", "Tokens read", "Tokens written"] * llm)]
    total = duration(sum(cost.seconds for cost in costs))
    caption = f"{total} in all. Times add up the shards, which a cluster runs side by side."
    return Section("Cost", [Table("Time and tokens by step", header, rows, caption)])
