import pytest
import torch
from transformers import LlamaConfig, LlamaForCausalLM

from code2text.errors import InputError
from code2text.llm.client import run_with_llm
from code2text.llm.packing import PackedSequence
from code2text.llm.request import Failure
from code2text.llm.settings import LLMSettings
from tests.support.asking import request


@torch.inference_mode()
def test_packed_branches_get_the_logits_of_separate_sequences():
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 4}
    config = LlamaConfig(vocab_size=50, num_hidden_layers=2, initializer_range=0.5, **sizes)
    model = LlamaForCausalLM(config).eval()
    packed = PackedSequence(model)
    (root,), _ = packed.extend([packed.fork()], [[1, 2, 3]])
    (a, b), _ = packed.extend([packed.fork(root), packed.fork(root)], [[4, 5], [6]])
    leaves, _ = packed.extend([packed.fork(a), packed.fork(a), packed.fork(b)], [[7], [8, 9], [7]])
    _, logits = packed.extend(leaves[1:], [[10], [11]])
    for row, alone in zip(logits, [[1, 2, 3, 4, 5, 8, 9, 10], [1, 2, 3, 6, 7, 11]], strict=True):
        assert torch.allclose(row, model(torch.tensor([alone])).logits[0, -1], atol=1e-3)


def test_a_real_small_model_fills_lists_and_choices_and_refuses_a_long_prompt():
    def saying(content, **options):
        return request(messages=[{"role": "user", "content": content}], **options)

    requests = [
        saying("List fruits.", count=4, examples=("apple", "pear"), max_chars=40, temperature=0.7),
        saying(
            "Give the capital of each country.",
            count=2,
            questions=("France", "Japan"),
            choices=("Tokyo", "Paris", "Paris, Texas"),
            temperature=0,
        ),
        saying("word " * 9000),
    ]
    settings = LLMSettings(model="HuggingFaceTB/SmolLM2-135M-Instruct")
    (fruits, capitals, long), _ = run_with_llm(settings, lambda llm: llm.ask_all(requests, "calls"))
    assert len(set(fruits.texts)) >= 3
    assert all(len(text) <= 45 and '"' not in text for text in fruits.texts)
    assert capitals.texts == ("Paris", "Tokyo")
    assert long.failure is Failure.TOO_LONG


def test_a_model_that_cannot_be_loaded_names_the_setting(tmp_path):
    with pytest.raises(InputError, match=r"llm\.model: cannot load"):
        run_with_llm(LLMSettings(model=str(tmp_path)), lambda llm: llm.ask(request()))
