"""Random expressions of type unsigned. Each is its CUDA text and a function that computes it for a reference Block."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from reference import LOCALS, WORD


class Expression(NamedTuple):
    text: str
    value: Callable


def signed(x, kind=np.int32):
    return x.astype(kind).astype(np.int64)


def count_ones(x):
    return sum(x >> bit & 1 for bit in range(32))


def as_float(x):
    return x.astype(np.float32)


def small(x):
    return (x & 255) + 1


OPERATIONS = {
    "({0} + {1})": lambda a, b: a + b,
    "({0} - {1})": lambda a, b: a - b,
    "({0} * {1})": lambda a, b: a * b,
    "({0} & {1})": lambda a, b: a & b,
    "({0} | {1})": lambda a, b: a | b,
    "({0} ^ {1})": lambda a, b: a ^ b,
    "({0} << {1} % 32)": lambda a, b: a << b % 32,
    "({0} >> {1} % 32)": lambda a, b: a >> b % 32,
    "unsigned(int({0}) >> {1} % 32)": lambda a, b: signed(a) >> signed(b % 32),
    "({0} / (({1} & 255) + 1))": lambda a, b: a // small(b),
    "({0} % (({1} & 255) + 1))": lambda a, b: a % small(b),
    "unsigned(int({0}) % int(({1} & 255) + 1))": lambda a, b: np.fmod(signed(a), signed(small(b))),
    "min({0}, {1})": np.minimum,
    "unsigned(max(int({0}), int({1})))": lambda a, b: np.maximum(signed(a), signed(b)),
    "unsigned(int({0}) < int({1}))": lambda a, b: signed(a) < signed(b),
    "({0} % 3 == 0 ? {1} : 7u)": lambda a, b: np.where(a % 3 == 0, b, 7),
    "unsigned((signed char)({0}) * (short)({1}))": lambda a, b: signed(a, np.int8) * signed(b, np.int16),
    "unsigned((unsigned char)({0} + {1}))": lambda a, b: (a + b) & 255,
    "__umulhi({0}, {1})": lambda a, b: a * b >> 32,
    "unsigned(((1ull * {0} << 20) + {1}) / 1000003)": lambda a, b: ((a << 20) + b) // 1000003,
    "unsigned(__popc({0} ^ {1}))": lambda a, b: count_ones(a ^ b),
    "__float_as_uint(float({0}) / float({1} | 1))": lambda a, b: (as_float(a) / as_float(b | 1)).view(np.uint32),
    "unsigned(sqrtf(float({0} ^ {1})))": lambda a, b: np.sqrt(as_float(a ^ b)),
    "unsigned(in[({0} + {1}) % 4096])": lambda a, b: (a + b) % 4096,
}


def name(text):
    return Expression(text, lambda block: block.names[text])


def leaf(random, names):
    kind = random.random()
    if kind < 0.65:
        return name(random.choice(names))
    if kind < 0.75 and "id" in names:
        stride, start = random.choice((1, 1, 2, 3)), random.randrange(100)
        return Expression(f"unsigned(in[{stride} * id + {start}])", lambda block: stride * block.names["id"] + start)
    if kind < 0.8 and "v0" in names:
        return Expression(
            f"own[v0 % {LOCALS}]", lambda block: block.locals[block.names["t"], block.names["v0"] % LOCALS]
        )
    number = random.choice((1, 2, 3, 5, 31, 255, 2**31, WORD, random.getrandbits(32)))
    return Expression(f"{number}u", lambda block: block.constant(number))


def expression(random, names, depth=2):
    if depth == 0 or random.random() < 0.25:
        return leaf(random, names)
    text, compute = random.choice(list(OPERATIONS.items()))
    left, right = expression(random, names, depth - 1), expression(random, names, depth - 1)
    return Expression(
        text.format(left.text, right.text),
        lambda block: compute(left.value(block), right.value(block)).astype(np.uint64) & WORD,
    )


def condition(random, names, one_in=2):
    """True for about one value in `one_in`."""
    mixed, other = expression(random, names, 1), name(random.choice(names))
    return Expression(
        f"(({mixed.text} + {other.text}) * 2654435761u >> 20) % {one_in} == 0",
        lambda block: (((mixed.value(block) + other.value(block)) * 2654435761 & WORD) >> 20) % one_in == 0,
    )
