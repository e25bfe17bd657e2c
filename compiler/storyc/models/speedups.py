"""Exact speed-ups for a transformer on a CPU. Answers stay in float32.

Lower precision would be faster still, but its rounding differs between machines and
flips tags, and a committed module must compile the same for the whole team.
"""

from __future__ import annotations

from typing import Any

import torch


def speed_up(model: Any) -> None:
    """Apply each speed-up that fits the model. It then serves one thread at a time."""
    if any(weights.device.type != "cpu" for weights in model.parameters()):
        return
    for module in model.modules():
        if type(module).__name__ == "DebertaV2Encoder" and module.position_buckets > 0:
            _narrow_positions(module)
        elif (
            isinstance(module, torch.nn.Linear) and torch.backends.mkldnn.is_available()
        ):
            _use_onednn(module)


def _narrow_positions(encoder: Any) -> None:
    """DeBERTa scores each word against 512 distances. A short line has only a few."""
    table = encoder.rel_embeddings.weight.detach()
    middle = len(table) // 2

    def narrow(_: Any, arguments: tuple[Any, ...]) -> None:
        span = min(arguments[0].shape[1], middle)
        rows = table[middle - span : middle + span]
        encoder.rel_embeddings.weight = torch.nn.Parameter(rows, requires_grad=False)
        for layer in encoder.layer:
            layer.attention.self.pos_ebd_size = span

    encoder.register_forward_pre_hook(narrow)


def _use_onednn(linear: Any) -> None:
    """torch's default matrix library leaves the wide registers of some CPUs idle."""

    def forward(inputs: Any) -> Any:
        product = torch.nn.functional.linear(
            inputs.to_mkldnn(), linear.weight, linear.bias
        )
        return product.to_dense()

    linear.forward = forward
