"""The pipeline: every step of `steps/`, each after those that it needs."""

from collections.abc import Iterable
from difflib import get_close_matches
from graphlib import TopologicalSorter
from importlib import import_module
from pkgutil import iter_modules
from typing import get_args

from code2text.errors import InputError
from code2text.pipeline import steps
from code2text.pipeline.step import Stage, Step


def in_order(declared: Iterable[Step]) -> dict[str, Step]:
    """Steps by name, in an order that respects their needs, and otherwise their stages."""
    by_name = {step.name: step for step in declared}
    sorter = TopologicalSorter({name: step.needs for name, step in by_name.items()})
    sorter.prepare()
    ordered: dict[str, Step] = {}
    ready: list[Step] = []
    while sorter.is_active():
        ready += [by_name[name] for name in sorter.get_ready()]
        step = min(ready, key=lambda step: (get_args(Stage).index(step.stage), step.name))
        ready.remove(step)
        ordered[step.name] = step
        sorter.done(step.name)
    return ordered


PIPELINE = in_order(
    step
    for module in iter_modules(steps.__path__, f"{steps.__name__}.")
    for step in import_module(module.name).STEPS
)


def find_step(name: str) -> Step:
    if name not in PIPELINE:
        close = get_close_matches(name, PIPELINE, n=1)
        hint = f"did you mean '{close[0]}'? " if close else ""
        raise InputError(f"no step is named '{name}': {hint}The steps are {', '.join(PIPELINE)}")
    return PIPELINE[name]
