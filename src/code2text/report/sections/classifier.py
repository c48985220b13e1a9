"""The trained classifiers, with and without synthetic text."""

from collections.abc import Sequence

from pydantic import BaseModel

from code2text.evaluation.metrics import Evaluation, Scores, require_same_rows
from code2text.evaluation.ranks import LEAF
from code2text.release.masking import is_masked, mask_count
from code2text.report.axes import Axis
from code2text.report.blocks import Block, Charts, Section, Table
from code2text.report.charts import GREY, Line, line_chart
from code2text.report.figures import GROUPS, MISSING, percent

_METRICS = {
    "top1": "Top-1",
    "top3": "Top-3",
    "top5": "Top-5",
    "macro_recall": "Macro recall",
    "confident_share": "Confident",
    "confident_accuracy": "Right when confident",
    "calibration_error": "Calibration error",
}


class Trained(BaseModel):
    model: str
    synthetic_rows: int
    val: Evaluation | None
    test: Evaluation

    @property
    def model_name(self) -> str:
        # "The report's model" would be taken for this page's.
        return "Insee's model" if self.model == "report" else "the best model"

    @property
    def name(self) -> str:
        rows = "real + synthetic" if self.synthetic_rows else "real"
        return f"{self.model_name.removeprefix('the ').capitalize()}, {rows} rows"


def group_scores(evaluation: Evaluation, group: str, min_count: int) -> Scores | None:
    """None for a group that is empty, or too small to be shown."""
    scores = evaluation.at(texts="unseen") if group == "unseen" else evaluation.at(group)
    return scores if scores and not is_masked(scores.rows, min_count) else None


def classifier_section(trained: Sequence[Trained], threshold: float, min_count: int) -> Section:
    require_same_rows([one.test for one in trained])
    first = trained[0].test
    rows = []
    for one in trained:
        groups = (group_scores(one.test, group, min_count) for group in GROUPS)
        rows.append([one.name, *(percent(scores.top1 if scores else None) for scores in groups)])
    sizes = (group_scores(first, group, 1) for group in GROUPS)
    rows.append(["Test rows", *(mask_count(s.rows if s else 0, min_count) for s in sizes)])
    caption = (
        f"Unseen texts equal no real training text. A prediction is confident over {threshold:g}. "
        f"The test set's seal is {first.seal}."
    )
    blocks: list[Block] = [Table("Test top-1", ["Classifier", *GROUPS.values()], rows, caption)]
    if not is_masked(first.overall.rows, min_count):
        blocks.append(_confidence(trained, threshold, min_count))
    return Section("Classifiers", [*blocks, *(_all_metrics(one, min_count) for one in trained)])


def _confidence(trained: Sequence[Trained], threshold: float, min_count: int) -> Charts:
    shares, reliability = [], []
    for one in trained:
        bins = [b for b in one.test.confidence if b.rows >= min_count]
        middles = [((b.low + b.high) / 2, b) for b in bins]
        shares.append(Line(one.name, [(x, b.rows / one.test.overall.rows) for x, b in middles]))
        reliability.append(Line(one.name, [(x, b.right / b.rows) for x, b in middles]))
    reliability.append(Line("perfect calibration", [(0, 0), (1, 1)], colour=GREY, dashed=True))
    x, y = Axis("confidence of the prediction", span=(0, 1)), Axis(format=".1%", span=(0, 1))
    charts = [
        line_chart(title, lines, x, y, threshold, width=540)
        for title, lines in (("Share of predictions", shares), ("Their accuracy", reliability))
    ]
    return Charts(charts, f"Bins of under {min_count} test rows are left out.")


def _all_metrics(one: Trained, min_count: int) -> Table:
    rows = []
    for scores in one.test.scores:
        hidden = is_masked(scores.rows, min_count)
        level = "leaves" if scores.level == LEAF else f"level {scores.level}"
        zone = "all zones" if scores.zone == "all" else scores.zone
        figures = [MISSING if hidden else percent(getattr(scores, key)) for key in _METRICS]
        label = f"{level}, {zone}, {scores.texts} texts"
        rows.append([label, mask_count(scores.rows, min_count), *figures])
    header = ["Group of test rows", "Rows", *_METRICS.values()]
    return Table(f"Every metric: {one.name}", header, rows, folded=True)
