"""The plain reference: the state of one block, on which each statement acts for all of its active threads at once."""

import math

import numpy as np

VARIABLES = 4
LOCALS = 4
COUNTERS = 8  # the start of `out`, for atomics; each thread's own result follows
WORD = 2**32 - 1


class Block:
    """Values are arrays with an element for each thread. They hold 32 bits in a uint64, so that products fit."""

    def __init__(self, shape, index, out):
        self.size = math.prod(shape)
        self.out = out
        t = np.arange(self.size, dtype=np.uint64)
        self.names = {
            "t": t,
            "lane": t % 32,
            "warp": t // 32,
            "threadIdx.x": t % shape[0],
            "threadIdx.y": t // shape[0] % shape[1],
            "blockIdx.x": self.constant(index),
            "id": t + index * self.size,
        }
        self.names |= {f"v{i}": (self.names["id"] * (2 * i + 1) * 0x9E3779B1 + i) & WORD for i in range(VARIABLES)}
        self.locals = np.zeros((self.size, LOCALS), dtype=np.uint64)
        self.shared = t.copy()
        self.alive = np.ones(self.size, dtype=bool)

    def constant(self, value):
        return np.full(self.size, value, dtype=np.uint64)

    def assign(self, name, values, active):
        self.names[name] = np.where(active, values & WORD, self.names[name])

    def record(self, values, active):
        places = COUNTERS + self.names["id"][active]
        self.out[places] = (self.out[places] * 31 + values[active]) & WORD

    def ballot(self, votes):
        """For each thread, the lanes of its warp that voted."""
        masks = np.zeros((self.size + 31) // 32, dtype=np.uint64)
        np.bitwise_or.at(masks, self.names["warp"][votes], np.uint64(1) << self.names["lane"][votes])
        return masks[self.names["warp"]]

    def from_lane(self, values, lanes, active):
        """Each thread's value from a lane of its warp, or its own if that lane is not active."""
        present = (self.ballot(active) >> lanes & 1) != 0
        return values[np.where(present, self.names["warp"] * 32 + lanes, self.names["t"])]
