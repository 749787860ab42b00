"""A transformer with seeded random weights, and its output according to NumPy."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

VOCABULARY = 256
HEAD = 32


@dataclass
class Weights:
    tokens: Floats
    positions: Floats
    layers: list[list[Floats]]  # for each: to query, key and value; from attention; to the wide layer; and back
    output: Floats


def random_weights(width: int, layers: int, length: int) -> Weights:
    random = np.random.default_rng(1)

    def matrix(rows: int, columns: int, scale: float = 0) -> Floats:
        values = random.random((rows, columns), np.float32)
        values -= 0.5
        values *= scale or (12 / columns) ** 0.5
        return values

    shapes = [(3 * width, width), (width, width), (4 * width, width), (width, 4 * width)]
    stack = [[matrix(*shape) for shape in shapes] for _ in range(layers)]
    return Weights(matrix(VOCABULARY, width, 4), matrix(length, width, 4), stack, matrix(VOCABULARY, width))


def reference_logits(weights: Weights, tokens: list[int]) -> Floats:
    """Computes all positions at once, with no cache."""

    def normalized(x: Floats) -> Floats:
        scaled: Floats = x / np.sqrt((x * x).mean(axis=1, keepdims=True) + 1e-5)
        return scaled

    length = len(tokens)
    x = weights.tokens[tokens] + weights.positions[:length]
    for to_qkv, from_attention, widen, narrow in weights.layers:
        query, key, value = (normalized(x) @ to_qkv.T).reshape(length, 3, -1, HEAD).transpose(1, 2, 0, 3)
        scores = np.where(np.tri(length, dtype=bool), query @ key.transpose(0, 2, 1) / HEAD**0.5, -np.inf)
        shares = np.exp(scores - scores.max(axis=2, keepdims=True))
        attended = (shares / shares.sum(axis=2, keepdims=True)) @ value
        x = x + attended.transpose(1, 0, 2).reshape(length, -1) @ from_attention.T
        wide = normalized(x) @ widen.T
        x = x + (wide / (1 + np.exp(-wide))) @ narrow.T
    return normalized(x) @ weights.output.T
