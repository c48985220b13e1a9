"""An audit in plain sentences, for the terminal and the report."""

from collections.abc import Iterator

from code2text.audit.result import Audit


def findings(audit: Audit) -> Iterator[str]:
    """They give shares rather than small counts of real rows, which a release must mask."""
    tail, rows = audit.tail, audit.rows["train"]
    zones = ", ".join(f"{z.zone} {z.codes:,} ({z.rows / rows:.0%} of rows)" for z in tail.zones)
    yield f"Codes: {zones}; {len(tail.codes_without_example):,} without an example."
    for spike in audit.lengths.spikes:
        yield (
            f"{spike.share:.0%} of texts have exactly {spike.length} characters: a form probably "
            "cut them (see cleaning.truncated_lengths)."
        )
    twins = audit.duplicates
    yield (
        f"{twins.exact / rows:.0%} of training rows repeat another and {twins.near / rows:.0%} "
        f"nearly do; {twins.rows_under_several_codes / rows:.1%} have a text that lies under "
        "several codes."
    )
    for overlap in audit.overlaps:
        effect = ""
        if overlap.exact_share and overlap.inflation is not None:
            effect = (
                f": accuracy is {overlap.accuracy:.3f}, against {overlap.accuracy_unseen:.3f} on "
                f"unseen texts ({100 * overlap.inflation:+.1f} points)"
            )
        yield (
            f"{overlap.exact_share:.0%} of {overlap.split} rows repeat a training text "
            f"({overlap.near_share:.0%} with near duplicates){effect}."
        )
    if labels := audit.doubtful_labels:
        yield (
            f"Of {labels.checked:,} labels checked, {labels.doubtful / labels.checked:.1%} are "
            f"doubtful; a classifier contests {labels.contested / labels.checked:.1%} more."
        )
    if short := [size for size in audit.test_sizes if not size.enough]:
        needs = ", ".join(f"{size.zone} needs {size.rows_needed:,} rows" for size in short)
        yield f"The test set is too small for ±{100 * audit.margin:g} points: {needs}."
    elif audit.test_sizes:
        yield f"The test set gives ±{100 * audit.margin:g} points or better in every zone."
    if curve := audit.learning_curve:
        gain = 100 * curve.gain_from_doubling
        yield f"Twice the real rows would add about {gain:.1f} points of accuracy."
    if not labels:
        yield "There are too few rows to check labels or draw a learning curve."
