"""A table of texts with the classifier's answers beside them."""

import polars as pl

from code2text.classifier.model import Classifier


def add_predictions(
    classifier: Classifier, table: pl.DataFrame, text_column: str, top: int = 3
) -> pl.DataFrame:
    """Adds `predicted_code` and `confidence`, then `predicted_code_2`, `confidence_2`...

    A text with no letter or digit gets nulls: the commonest code would only look like an answer.
    A column of the table that bears one of these names is kept, with `input_` before its name.
    """
    texts = table[text_column].cast(pl.String)
    ids, probabilities = classifier.predict_top(texts, top)
    codes = pl.Series(classifier.codes)
    answers = {}
    for rank in range(ids.shape[1]):
        suffix = f"_{rank + 1}" if rank else ""
        answers[f"predicted_code{suffix}"] = codes.gather(ids[:, rank])
        answers[f"confidence{suffix}"] = pl.Series(probabilities[:, rank])
    for name in answers.keys() & set(table.columns):
        free = name
        while free in table.columns:
            free = f"input_{free}"
        table = table.rename({name: free})
    worded = texts.str.contains(r"[\p{L}\p{N}]")
    return table.hstack(pl.DataFrame(answers).select(pl.when(worded).then(pl.all())))
