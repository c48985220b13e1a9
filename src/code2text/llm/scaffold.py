"""A small model cannot keep to JSON, so we write the JSON and it only fills in the strings."""

import random
import re
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer
from transformers.utils import logging as transformers_logging

from code2text.device import fast_dtype, pick_device
from code2text.errors import InputError
from code2text.hashing import stable_seed
from code2text.llm.packing import Branch, PackedSequence
from code2text.llm.parsing import select_texts
from code2text.llm.request import Answer, Failure, Request

_NO_START = re.compile(r"[ -/:-@\[-`{-~]")  # a space or ASCII punctuation
_TOP_K = 40
_REPEAT_PENALTY = 2.0  # Logits. Strings are written side by side, and would all start alike.
_MIN_P = 0.05  # Of the likeliest token: below it, a small model mostly writes noise.


@dataclass
class _Slot:
    """One string of an answer, while it is written."""

    request: Request
    cue: list[int]
    choices: dict[tuple[int, ...], str]
    rng: random.Random
    starts: list[int]
    """First tokens to steer away from. The slots of a list share it."""
    tokens: list[int] = field(default_factory=list)
    text: str | None = None


class Scaffold:
    def __init__(self, name: str, device: str) -> None:
        self._tokenizer, self._model = _load(name, device)
        self._context = self._model.config.get_text_config().max_position_embeddings
        pieces = self._tokenizer.batch_decode([[token] for token in range(len(self._tokenizer))])
        closing = {token for token, piece in enumerate(pieces) if '"' in piece or "\n" in piece}
        self._closing = closing | set(self._tokenizer.all_special_ids)
        self._never = torch.tensor([token for token, piece in enumerate(pieces) if "\\" in piece])
        self._never_first = torch.tensor(
            sorted(self._closing | {n for n, piece in enumerate(pieces) if _NO_START.match(piece)})
        )

    def answer(self, requests: list[Request]) -> list[Answer]:
        prompts = [self._prompt(request) for request in requests]
        slots = [self._slots(request) for request in requests]
        fitting = [
            index
            for index, (prompt, request) in enumerate(zip(prompts, requests, strict=True))
            if len(prompt) + request.max_chars <= self._context
        ]
        answers = [Answer(failure=Failure.TOO_LONG)] * len(requests)
        if fitting:
            self._write([prompts[index] for index in fitting], [slots[index] for index in fitting])
        for index in fitting:
            texts = select_texts(requests[index], [slot.text for slot in slots[index]])
            read, written = len(prompts[index]), sum(len(slot.tokens) for slot in slots[index])
            answers[index] = Answer.of(texts, read, written)
        return answers

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False))

    def _prompt(self, request: Request) -> list[int]:
        chat = self._tokenizer.apply_chat_template(
            request.messages, add_generation_prompt=True, tokenize=False, enable_thinking=False
        )
        return self._encode(chat)

    def _slots(self, request: Request) -> list[_Slot]:
        if request.questions:
            # Each is recalled just before its answer: a small model loses count in a list.
            cues = [
                (self._encode(f'"{question}" -> "'), self._encode(question)[:1])
                for question in request.questions
            ]
        else:
            # Asked to imitate examples, it copies them; told that it wrote them, it adds one.
            opening = "".join(['{"texts": [', *(f'"{text}", ' for text in request.examples), '"'])
            starts = [token for text in request.examples for token in self._encode(text)[:1]]
            cues = [(self._encode(opening), starts)] * request.count
        choices = {(*self._encode(c), *self._encode('"')): c for c in request.choices}
        return [
            _Slot(request, cue, choices, random.Random(stable_seed(request.seed, n)), starts)
            for n, (cue, starts) in enumerate(cues)
        ]

    @torch.inference_mode()
    def _write(self, prompts: list[list[int]], slots: list[list[_Slot]]) -> None:
        sequence = PackedSequence(self._model)
        root = sequence.fork()
        shared = _common_start(prompts)
        if shared:
            (root,), _ = sequence.extend([root], [shared])
        branches: list[Branch] = []
        for prompt, own in zip(prompts, slots, strict=True):
            # The cues often start alike too; their last token stays, to get each slot's logits.
            common = _common_start([slot.cue[:-1] for slot in own])
            stem = sequence.fork(root)
            if rest := [*prompt[len(shared) :], *common]:
                (stem,), _ = sequence.extend([stem], [rest])
            for slot in own:
                slot.cue = slot.cue[len(common) :]
                branches.append(sequence.fork(stem))
        writing = [slot for own in slots for slot in own]
        feed = [slot.cue for slot in writing]
        while writing:
            branches, logits = sequence.extend(branches, feed)
            logits[:, self._never] = -torch.inf
            for slot, row in zip(writing, logits, strict=True):
                self._advance(slot, row)
            branches = [b for b, slot in zip(branches, writing, strict=True) if slot.text is None]
            writing = [slot for slot in writing if slot.text is None]
            feed = [slot.tokens[-1:] for slot in writing]

    def _advance(self, slot: _Slot, logits: torch.Tensor) -> None:
        """Add a token; `text` is set once the string is over, to "" if it ran too long."""
        depth = len(slot.tokens)
        if slot.choices:
            allowed = torch.tensor(sorted({choice[depth] for choice in slot.choices}))
            slot.tokens.append(token := int(allowed[_sample(logits[allowed], slot)]))
            slot.choices = {ids: text for ids, text in slot.choices.items() if ids[depth] == token}
            if len(slot.choices) == 1:
                (slot.text,) = slot.choices.values()
            return
        if not depth:
            logits[self._never_first] = -torch.inf
            for start in slot.starts:
                logits[start] -= _REPEAT_PENALTY
        slot.tokens.append(token := _sample(logits, slot))
        if not depth:
            slot.starts.append(token)
        text = self._tokenizer.decode(slot.tokens, skip_special_tokens=True)
        if token in self._closing:
            slot.text = text.partition('"')[0].partition("\n")[0]
        elif max(len(text), depth // 3) > slot.request.max_chars:
            slot.text = ""


def _common_start(runs: list[list[int]]) -> list[int]:
    same = takewhile(lambda tokens: len(set(tokens)) == 1, zip(*runs, strict=False))
    return [tokens[0] for tokens in same]


def _sample(logits: torch.Tensor, slot: _Slot) -> int:
    best = logits.topk(min(_TOP_K, len(logits)))
    if slot.request.temperature == 0:
        return int(best.indices[0])
    weights = ((best.values - best.values[0]) / slot.request.temperature).exp()
    return int(slot.rng.choices(best.indices.tolist(), (weights * (weights >= _MIN_P)).tolist())[0])


def _load(name: str, device: str) -> tuple[Any, Any]:
    transformers_logging.disable_progress_bar()
    place = pick_device(device, "llm.device")
    try:
        tokenizer = AutoTokenizer.from_pretrained(name)
        model: Any = AutoModelForCausalLM.from_pretrained(
            name, dtype=fast_dtype(place), use_safetensors=True
        )
    except (OSError, ValueError) as error:
        raise InputError(
            f"llm.model: cannot load {name} from Hugging Face or a folder "
            f"({type(error).__name__}). If a server has this model, set llm.url"
        ) from None
    layers = set(getattr(model.config.get_text_config(), "layer_types", None) or ())
    if not tokenizer.chat_template or layers - {"full_attention", "sliding_attention"}:
        raise InputError(
            f"llm.model: only chat models with plain attention run locally, which {name} is not. "
            "Serve it and set llm.url"
        )
    return tokenizer, model.to(place).eval()
