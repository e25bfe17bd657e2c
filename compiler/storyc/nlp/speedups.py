"""Exact speed-ups for a transformer on a CPU. Answers stay in float32.

Lower precision would be faster still, but its rounding differs between machines and
flips tags, and a committed module must compile the same for the whole team.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import torch


def speed_up(model: Any) -> None:
    """Apply each speed-up that fits the model. It then serves one thread at a time."""
    if any(weights.device.type != "cpu" for weights in model.parameters()):
        return
    padding = _Padding()
    for module in model.modules():
        if type(module).__name__ == "DebertaV2Encoder" and module.position_buckets > 0:
            _narrow_positions(module)
            module.register_forward_pre_hook(padding.note)
        elif (
            isinstance(module, torch.nn.Linear) and torch.backends.mkldnn.is_available()
        ):
            _use_onednn(module, padding)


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


class _Padding:
    """Knows which tokens of a batch only fill it out. Nothing reads their vectors."""

    def __init__(self) -> None:
        self._real: Any = None

    def note(self, _: Any, arguments: tuple[Any, ...]) -> None:
        self._real = None if arguments[1].all() else arguments[1].bool()

    def skipped(self, layer: Callable[[Any], Any], inputs: Any) -> Any:
        if self._real is None or inputs.shape[:-1] != self._real.shape:
            return layer(inputs)
        rows = layer(inputs[self._real])
        outputs = rows.new_zeros(*self._real.shape, rows.shape[-1])
        outputs[self._real] = rows
        return outputs


def _use_onednn(linear: Any, padding: _Padding) -> None:
    """torch's default matrix library leaves the wide registers of some CPUs idle."""

    def forward(inputs: Any) -> Any:
        product = torch.nn.functional.linear(
            inputs.to_mkldnn(), linear.weight, linear.bias
        )
        return product.to_dense()

    linear.forward = partial(padding.skipped, forward)
