"""`code2text train`: a classifier from real rows, and synthetic ones if there are any."""

from enum import StrEnum
from typing import Annotated

import typer

from code2text.cli.options import ConfigOption, SetOption, file_config


class Model(StrEnum):
    REPORT = "report"
    BEST = "best"


def command(
    notice: Annotated[str, typer.Option(help="The nomenclature's notice.")],
    real: Annotated[str, typer.Option(help="The real coded texts to learn from.")],
    out: Annotated[str, typer.Option(help="The model's folder. It is confidential.")],
    val: Annotated[
        str | None, typer.Option(help="Other real coded texts, to stop and calibrate on.")
    ] = None,
    synthetic: Annotated[
        list[str] | None, typer.Option(help="A synthetic corpus. May be repeated.")
    ] = None,
    model: Annotated[Model, typer.Option(help="The report's model, or the best.")] = Model.BEST,
    config: ConfigOption = None,
    overrides: SetOption = None,
) -> None:
    """Train a classifier."""
    import polars as pl

    from code2text.classifier.language import likeliest_stop_words
    from code2text.classifier.saved import check_model_folder, save_classifier
    from code2text.classifier.scoreboard import scoreboard
    from code2text.classifier.training import train_classifier
    from code2text.corpus.read import read_coded
    from code2text.evaluation.metrics import evaluate
    from code2text.notice.read import read_notice
    from code2text.stopwords import stop_words

    settings = file_config(config, overrides)
    check_model_folder(out)
    nomenclature = read_notice(notice, settings.notice)
    rows = read_coded(real, nomenclature, settings.real).rows
    held_out = read_coded(val, nomenclature, settings.real).rows if val else None
    layout = settings.real.for_corpus()
    corpora = [read_coded(uri, nomenclature, layout).rows for uri in synthetic or ()]
    told = "language" in settings.model_fields_set
    stops = stop_words(settings.language) if told else likeliest_stop_words(rows["text"])
    classifier = train_classifier(
        model.value,
        nomenclature,
        rows,
        held_out,
        pl.concat(corpora) if corpora else None,
        settings.train,
        settings.train.seed,
        settings.stop_words or stops,
    )
    save_classifier(classifier, out)
    added = sum(corpus.height for corpus in corpora)
    print(f"{out}: the {model} model, from {rows.height:,} real and {added:,} synthetic rows")
    if held_out is not None:
        codes = classifier.codes
        scores = evaluate(
            classifier.predict_proba, codes, held_out, rows, nomenclature, settings.evaluation
        )
        print(*scoreboard("Top-1 on validation", {model: scores}), sep="\n")
