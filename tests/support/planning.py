"""Quotas and prompts on the bundled example."""

from code2text.generation.drafter import Drafter
from code2text.generation.plan import Quota
from code2text.generation.settings import GenerationSettings
from tests.support.gating import example_gates


def quota(code="01.11", texts=10, examples=()):
    return Quota(example_gates().notice.context(code), texts, list(examples))


def drafter(language="en", seed=0, **settings):
    return Drafter(GenerationSettings(**settings), language, seed)
