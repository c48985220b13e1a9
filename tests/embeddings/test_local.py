import numpy as np
import pytest

from code2text.embeddings.encoder import load_encoder
from code2text.embeddings.settings import EmbeddingSettings
from code2text.errors import InputError


def test_the_fast_path_gives_the_library_s_vectors_in_order():
    from sentence_transformers import SentenceTransformer

    settings = EmbeddingSettings()
    texts = ["Boulangerie", "très " * 300, "面包店", *(f"vente de {'vin ' * n}" for n in range(20))]
    encoder = load_encoder(settings)
    vectors = encoder.encode(texts)
    plain = SentenceTransformer(settings.model, local_files_only=True)
    assert (vectors * plain.encode(texts, normalize_embeddings=True)).sum(axis=1).min() > 0.99
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert vectors.dtype == np.float32
    assert encoder.encode([]).shape == (0, 384)


def test_a_folder_without_a_model_names_the_setting(tmp_path):
    with pytest.raises(InputError, match=r"embeddings\.model"):
        load_encoder(EmbeddingSettings(model=str(tmp_path)))
