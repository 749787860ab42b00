"""Generates tokens one at a time with a small transformer, and checks every step against NumPy.

Each token takes eleven launches for each layer, and one read. The same loop launches the same kernels either on a
batched pka queue or through CuPy.
"""

import argparse
import statistics
import time
from pathlib import Path
from typing import Any

import numpy as np
from model import HEAD, VOCABULARY, Floats, Weights, random_weights, reference_logits

THREADS = 256


class WithPka:
    def __init__(self, bundle: Path) -> None:
        import pka

        self.device = pka.Device()
        self.module = pka.Module(self.device, bundle)
        self.queue = pka.Queue(self.device, batched=True)
        self.upload = lambda array: pka.Buffer.from_numpy(self.device, array, queue=self.queue)
        self.download = lambda buffer: buffer.numpy(queue=self.queue)
        self.integer = int

    def kernel(self, name: str) -> Any:
        kernel, queue = self.module[name], self.queue
        return lambda blocks, *args: kernel(blocks, THREADS, *args, queue=queue)


class WithCupy:
    def __init__(self) -> None:
        import cupy  # type: ignore[import-not-found]

        source = Path(__file__).with_name("transformer.cu").read_text(encoding="utf-8")
        self.module = cupy.RawModule(code=source, options=("-std=c++17",))
        self.upload, self.download, self.integer = cupy.asarray, cupy.asnumpy, np.int32

    def kernel(self, name: str) -> Any:
        kernel = self.module.get_function(name)
        return lambda blocks, *args: kernel((blocks,), (THREADS,), args)


class Decoder:
    def __init__(self, library: WithPka | WithCupy, weights: Weights) -> None:
        length, self.width = weights.positions.shape
        self.library = library
        names = "embed", "normalize", "project", "remember", "attend", "activate", "add"
        self.kernels = [library.kernel(name) for name in names]
        self.tables = [library.upload(table) for table in (weights.tokens, weights.positions, weights.output)]
        self.layers = [
            [library.upload(array) for array in (*layer, np.zeros((length, 2 * self.width), np.float32))]
            for layer in weights.layers
        ]
        sizes = self.width, self.width, self.width, 4 * self.width, VOCABULARY
        self.vectors = [library.upload(np.zeros(size, np.float32)) for size in sizes]

    def logits(self, token_number: int, position_number: int) -> Floats:
        embed, normalize, project, remember, attend, activate, add = self.kernels
        tokens, positions, output = self.tables
        x, y, change, wide, logits = self.vectors
        token, position, width, wide_width = map(
            self.library.integer, (token_number, position_number, self.width, 4 * self.width)
        )
        blocks, heads, rows = -(-self.width // THREADS), self.width // HEAD, self.width // 8  # 8 rows to a block

        embed(blocks, x, tokens, positions, token, position, width)
        for to_qkv, from_attention, widen, narrow, cache in self.layers:
            normalize(blocks, y, x, width)
            project(3 * rows, wide, to_qkv, y, width)
            remember(2 * blocks, cache, wide, position, width)
            attend(heads, y, wide, cache, position, width)
            project(rows, change, from_attention, y, width)
            add(blocks, x, change, width)
            normalize(blocks, y, x, width)
            project(4 * rows, wide, widen, y, width)
            activate(4 * blocks, wide, wide_width)
            project(rows, change, narrow, wide, wide_width)
            add(blocks, x, change, width)
        normalize(blocks, y, x, width)
        project(VOCABULARY // 8, logits, output, y, width)
        result: Floats = self.library.download(logits)
        return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    way = parser.add_mutually_exclusive_group(required=True)
    way.add_argument("bundle", nargs="?", type=Path, help="what `pka build transformer.cu` wrote")
    way.add_argument("--cupy", action="store_true", help="use CuPy instead of pka")
    parser.add_argument("--width", type=int, default=128, help="a multiple of 128")
    parser.add_argument("--layers", type=int, default=12)
    parser.add_argument("--tokens", type=int, default=64)
    options = parser.parse_args()
    if options.width < 1 or options.width % 128 or options.layers < 1 or options.tokens < 1:
        parser.error("the width must be a positive multiple of 128, and there must be at least one layer and one token")

    weights = random_weights(options.width, options.layers, options.tokens)
    decoder = Decoder(WithCupy() if options.cupy else WithPka(options.bundle), weights)
    tokens, logits, seconds = [0], [], []
    for position in range(options.tokens):
        start = time.perf_counter()
        logits.append(decoder.logits(tokens[-1], position))
        tokens.append(int(logits[-1].argmax()))
        seconds.append(time.perf_counter() - start)

    error = np.abs(np.array(logits) - reference_logits(weights, tokens[:-1])).max()
    print(*tokens[1:])
    print(f"{options.tokens} tokens, error {error:.1e}, {1e6 * statistics.median(seconds):.2f} us a step")
    if not error < 1e-3:
        raise SystemExit("the logits are wrong")


if __name__ == "__main__":
    main()
