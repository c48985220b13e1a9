"""Where a torch model runs, and in which precision."""

import torch

from code2text.errors import InputError


def pick_device(wanted: str, setting: str) -> torch.device:
    """`wanted` is auto, cpu or cuda, as given in `setting`."""
    if wanted == "cuda" and not torch.cuda.is_available():
        raise InputError(f"{setting} is cuda, but PyTorch sees no GPU: set it to auto")
    return torch.device("cuda" if wanted != "cpu" and torch.cuda.is_available() else "cpu")


def fast_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware has it. Emulated, it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32
