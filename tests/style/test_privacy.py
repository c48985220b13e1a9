import numpy as np
import polars as pl
import pytest

from code2text.style.privacy import closest_record, copy_rates, index_texts, membership_inference
from tests.support.invented_texts import invented
from tests.support.vector_servers import WordEncoder

TRAIN, HELD_OUT, FRESH = invented(600, 1), invented(600, 2), invented(600, 3)


def rows(*texts):
    return pl.DataFrame({"code": "A", "text": texts})


def test_copy_rates():
    drafts = rows("VENTE de pâtisseries !", "vente de patisserie", "taxi", None)
    assert copy_rates(drafts, index_texts(rows("Vente de pâtisseries"))) == {
        "exact": 0.25,
        "near": 0.5,
    }


@pytest.mark.parametrize("encoder", [None, WordEncoder()])
def test_membership_auc_runs_from_avoidance_to_copying(encoder):
    def auc(synthetic):
        return membership_inference(TRAIN, HELD_OUT, synthetic, encoder).auc

    assert auc(TRAIN) == pytest.approx(1, abs=0.01)
    assert auc(FRESH) == pytest.approx(0.5, abs=0.04)
    assert auc(HELD_OUT) == pytest.approx(0, abs=0.01)


def test_a_reordering_escapes_the_edit_attack_more_than_the_embedding_one():
    reordered = TRAIN.with_columns(pl.col("text").str.split(" ").list.reverse().list.join(" "))
    assert membership_inference(TRAIN, HELD_OUT, reordered).auc < 0.85
    assert membership_inference(TRAIN, HELD_OUT, reordered, WordEncoder()).auc > 0.99


def test_phrases_that_everyone_writes_are_not_taken_for_a_leak():
    common = invented(400, 4)

    def flow(size, seed):
        drawn = common[np.random.default_rng(seed).integers(400, size=size // 2)]
        return pl.concat([drawn, invented(size // 2, seed)])

    # The generator knows the common phrases, and has never seen the training set.
    result = membership_inference(flow(1600, 5), flow(400, 6), common)
    assert abs(result.auc - 0.5) < result.margin


def test_the_closest_record_is_sought_among_equally_many_rows():
    assert closest_record(invented(6000, 1), HELD_OUT, FRESH).closer_to_train == pytest.approx(
        0.5, abs=0.07
    )
    assert closest_record(TRAIN, HELD_OUT, TRAIN).closer_to_train > 0.99


def test_distances_on_known_texts():
    record = closest_record(rows("abcd"), rows("wxyz"), rows("ABCE"))
    assert (record.train["p50"], record.held_out["p50"], record.closer_to_train) == (0.25, 1, 1)
    assert closest_record(rows("abcd"), rows("abcd"), rows("abce")).closer_to_train == 0.5
