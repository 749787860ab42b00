"""The two samples of batched queues, each against the same program on plain CUDA. Every run checks its own result.

Run it with PYTHONPATH=build/release/python. It needs CuPy.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
from pathlib import Path

import pka

GENERATE = [sys.executable, "-B", Path(__file__).resolve().parents[3] / "samples/transformer/generate.py"]


def seconds_for_a_step(command):
    done = subprocess.run(
        command, env=os.environ | {"PKA_DEVICE": "cuda"}, stdout=subprocess.PIPE, text=True, check=True
    )
    return float(re.search(r"([\d.]+) us a step", done.stdout)[1]) / 1e6


def comparisons(folder):
    """Yields the work, its baseline, the least speed over that, and the two commands."""
    for side, limit in (64, 2), (2048, 1):
        commands = [[folder / name, str(side)] for name in ("conjugate_gradient_cuda", "conjugate_gradient")]
        yield f"Conjugate gradients in Fortran, {side}x{side}: an iteration", "plain CUDA", limit, commands
    for width, layers, limit in (128, 12, 2), (4096, 2, 1):
        size = [f"--width={width}", f"--layers={layers}"]
        commands = [[*GENERATE, way, *size] for way in ("--cupy", folder / "transformer.pka")]
        yield f"Transformer from Python, {layers} layers of width {width}: a token", "CuPy", limit, commands


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the samples were built")
    parser.add_argument("--json", type=Path, default=os.devnull, help="append each row to this file")
    parser.add_argument("--effort", type=float, default=1, help="multiplies the number of runs")
    options = parser.parse_args()
    rounds = max(1, round(5 * options.effort))
    for work, baseline, limit, commands in comparisons(options.folder):
        theirs, ours = zip(*(map(seconds_for_a_step, commands) for _ in range(rounds)), strict=True)
        speeds = [before / after for before, after in zip(theirs, ours, strict=True)]
        speed = statistics.median(speeds)
        row = {"group": "samples", "work": work, "machine": pka.Device("cuda").name, "kind": "speed", "rounds": rounds}
        row |= {"value": speed, "limit": limit, "met": speed >= limit}
        row |= {"uncertainty": (max(speeds) - min(speeds)) / 2 / speed, "baseline": baseline}
        row |= {"baseline_seconds": statistics.median(theirs), "pka_seconds": statistics.median(ours)}
        print(f"{work:70}{speed:7.3f} x {baseline}  >= {limit} {'ok' if row['met'] else 'MISSED'}", flush=True)
        with options.json.open("a") as file:
            print(json.dumps(row), file=file)


if __name__ == "__main__":
    main()
