"""What a reader needs first: how much to use, what it gains, and whether to release it."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from code2text.evaluation.recommendation import SweepResult
from code2text.release.masking import mask_count
from code2text.report.blocks import Block, Card, Cards, Section
from code2text.report.figures import GROUPS, gain_tone, percent, points, points_range, shown_groups
from code2text.report.sections.classifier import Trained, group_scores
from code2text.report.sections.style import revealing

_HOW_MUCH = "How much synthetic text to use"
_BASELINES = {"oversampled": "oversampling", "items": "the notice's items"}


def verdict_section(
    corpus: pl.DataFrame,
    leaves: int,
    sweep: SweepResult | None,
    trained: Sequence[Trained],
    privacy: Mapping[str, Any] | None,
    min_count: int,
) -> Section:
    pair = _with_and_without(trained)
    cards = _advice(sweep) if sweep else [_advice_without_sweep(pair)]
    blocks: list[Block] = [Cards([*cards, _fitness(corpus, leaves, privacy)])]
    if sweep:
        blocks += _sweep_gains(sweep, min_count)
    if pair and not (len(blocks) > 1 and pair[0].model == "report"):
        blocks += _trained_gains(*pair, min_count)
    return Section("Verdict", blocks)


def _with_and_without(trained: Sequence[Trained]) -> tuple[Trained, Trained] | None:
    """The strongest kind of model that was trained both ways."""
    found = {(one.model, bool(one.synthetic_rows)): one for one in trained}
    for model in ("best", "report"):
        if (model, False) in found and (model, True) in found:
            return found[model, False], found[model, True]
    return None


def _advice(sweep: SweepResult) -> list[Card]:
    cards = []
    for series in sorted(sweep.advice):
        added = series == "added"
        label = _HOW_MUCH if added else f"If the training set must stay at {sweep.plan.size:,} rows"
        point = sweep.advised(series)
        if not point:
            note = f"No amount improved the {sweep.zone} within the allowed loss, on validation."
            cards.append(Card(label, "Add none" if added else "α = 0", note))
            continue
        wanted, groups = point.training_set, point.test.groups
        if added:
            value = f"Add {wanted.other_rows:,} texts"
            note = f"{100 * wanted.share:g}% of the {wanted.corpus} corpus, with all real rows."
        else:
            value = f"α = {wanted.share:g}"
            note = f"That share from the {wanted.corpus} corpus, the rest real."
        if any(groups[name].gain.low > 0 for name in ("all", sweep.zone) if name in groups):
            cards.append(Card(label, value, note))
        else:
            doubt = "The test rows do not confirm a gain: it may be noise."
            cards.append(Card(label, value, f"{note} {doubt}", "doubt"))
    return cards or [Card(_HOW_MUCH, "Not measured", "The corpus is too small.")]


def _advice_without_sweep(pair: tuple[Trained, Trained] | None) -> Card:
    label, hint = _HOW_MUCH, "Set sweep.enabled to try other amounts."
    if not pair or not pair[0].val or not pair[1].val:
        return Card(label, "Not measured", "Set sweep.enabled to measure it.")
    gain = pair[1].val.overall.top1 - pair[0].val.overall.top1
    value = f"Add all {pair[1].synthetic_rows:,} texts" if gain > 0 else "No gain overall"
    return Card(label, value, f"The whole corpus gives {points(gain)} points on validation. {hint}")


def _fitness(corpus: pl.DataFrame, leaves: int, privacy: Mapping[str, Any] | None) -> Card:
    label = "Is the corpus fit to release?"
    if corpus.is_empty():
        return Card(label, "No", "No text passed the gates.", "bad")
    codes = corpus["code"].n_unique()
    note = f"{corpus.height:,} texts passed every gate, for {codes:,} of {leaves:,} codes."
    if exposed := [name for name, found in (privacy or {}).items() if revealing(found)]:
        attack = f"An attack beats chance on {', '.join(exposed)}: see Style and privacy."
        return Card(label, "Look before releasing", f"{note} {attack}", "doubt")
    limits = "The gates are not differential privacy, and do not vouch for the codes."
    if codes < leaves:
        return Card(label, "Yes, but some codes have no text", f"{note} {limits}", "doubt")
    return Card(label, "Yes", f"{note} {limits}", "good")


def _sweep_gains(sweep: SweepResult, min_count: int) -> list[Block]:
    point = sweep.advised("added") or sweep.advised("mixed")
    if not point:
        return []
    cards, shown = [], shown_groups(point.test.groups, min_count)
    for group in shown:
        top1, gain = point.test.groups[group].top1.value, point.test.groups[group].gain
        note = f"{percent(top1 - gain.value)} → {percent(top1)}\ngain of {points_range(gain)}"
        cards.append(Card(GROUPS[group], f"{points(gain.value)} points", note, gain_tone(gain)))
    rivals, zone = [], sweep.zone if sweep.zone in shown else "all"
    for name, groups in sweep.over_baselines.items():
        rival, gain = _BASELINES[sweep.point(name).training_set.series], groups[zone].gain
        rivals.append(f"{rival}, {points(gain.value)} ({points_range(gain)})")
    title = f"Test top-1 gained by Insee's model with {point.training_set.name}"
    caption = "Ranges are paired 95% intervals."
    if rivals:
        caption += f" {GROUPS[zone]} gain over {'; over '.join(rivals)}."
    return [Cards(cards, title, caption)] if cards else []


def _trained_gains(real: Trained, both: Trained, min_count: int) -> list[Block]:
    cards = []
    for group, label in GROUPS.items():
        before, after = (group_scores(one.test, group, min_count) for one in (real, both))
        if before and after:
            rows = mask_count(after.rows, min_count)
            note = f"{percent(before.top1)} → {percent(after.top1)}\non {rows} rows"
            cards.append(Card(label, f"{points(after.top1 - before.top1)} points", note))
    title = f"Test top-1 gained by {both.model_name} with the whole corpus, in one training"
    return [Cards(cards, title)] if cards else []
