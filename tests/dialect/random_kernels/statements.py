"""Random statements that have no races. Each is its CUDA text and a function that runs it on a reference Block.

The function takes the block and its active threads, and returns those that go on to the next statement.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from expressions import condition, count_ones, expression
from reference import LOCALS, VARIABLES, WORD

OWN = ("t", "lane", "id", "threadIdx.x", "threadIdx.y", *(f"v{i}" for i in range(VARIABLES)))


class Statement(NamedTuple):
    text: str
    run: Callable


@dataclass(frozen=True)
class Place:
    """What is known about the threads that reach a place in the kernel."""

    depth: int = 0
    whole_block: bool = True  # all that have not returned reach it
    lanes: str | None = "~0u"  # an expression for the lanes that reach it together, unless they have returned
    block_names: tuple = ("blockIdx.x",)  # values that are the same for a whole block
    counters: tuple = ()
    jumps: list | None = None  # in a loop that allows jumps, where `continue` notes its threads

    @property
    def names(self):
        return OWN + self.counters


def simple(text, action):
    def run(block, active):
        action(block, active)
        return active

    return Statement(text, run)


def assignment(random, text, value):
    """`value` takes the block and its active threads."""
    variable = f"v{random.randrange(VARIABLES)}"
    return simple(
        text.replace("RESULT", variable + " +="),
        lambda block, active: block.assign(variable, block.names[variable] + value(block, active), active),
    )


def arithmetic(random, place):
    value = expression(random, place.names, 3)
    return assignment(random, f"RESULT {value.text};", lambda block, _: value.value(block))


def store(random, place):
    value = expression(random, place.names)
    return simple(f"record(out, id, {value.text});", lambda block, active: block.record(value.value(block), active))


def store_local(random, place):
    index, value = expression(random, place.names, 1), expression(random, place.names)

    def action(block, active):
        block.locals[block.names["t"][active], index.value(block)[active] % LOCALS] = value.value(block)[active]

    return simple(f"own[{index.text} % {LOCALS}] = {value.text};", action)


def atomic(random, place):
    # Each pair of counters has one operation, so the order does not matter.
    operations = [
        ("atomicAdd", np.add),
        ("atomicMax", np.maximum),
        ("atomicXor", np.bitwise_xor),
        ("atomicOr", np.bitwise_or),
    ]
    pair = random.randrange(len(operations))
    function, combine = operations[pair]
    value = expression(random, place.names)

    def action(block, active):
        combine.at(block.out, 2 * pair + block.names["v1"][active] % 2, value.value(block)[active])
        block.out &= WORD

    return simple(f"{function}(out + {2 * pair} + v1 % 2, {value.text});", action)


def early_return(random, place):
    test = condition(random, random.choice((place.names, ("warp",))), 5)

    def run(block, active):
        block.alive &= ~(active & test.value(block))
        return active & block.alive

    return Statement(f"if ({test.text}) return;", run)


def jump(random, place):
    test = condition(random, place.block_names if place.whole_block else place.names, 3)
    word = random.choice(("break", "continue"))

    def run(block, active):
        leaving = active & test.value(block)
        if word == "continue":
            place.jumps.append(leaving)
        return active & ~leaving

    return Statement(f"if ({test.text}) {word};", run)


def shuffle(random, place):
    value, amount = expression(random, place.names, 1), random.randrange(1, 32)
    function, operand, source = random.choice(
        (
            ("__shfl_sync", "v2 % 32", lambda names: names["v2"] % 32),
            ("__shfl_sync", amount, lambda names: 0 * names["lane"] + amount),
            ("__shfl_xor_sync", amount, lambda names: names["lane"] ^ amount),
            (
                "__shfl_up_sync",
                amount,
                lambda names: names["lane"] - amount * (names["lane"] >= amount).astype(np.uint64),
            ),
            (
                "__shfl_down_sync",
                amount,
                lambda names: names["lane"] + amount * (names["lane"] + amount < 32).astype(np.uint64),
            ),
        )
    )
    source_text = {
        "__shfl_sync": operand,
        "__shfl_xor_sync": f"lane ^ {amount}",
        "__shfl_up_sync": f"lane >= {amount} ? lane - {amount} : lane",
        "__shfl_down_sync": f"lane + {amount} < 32 ? lane + {amount} : lane",
    }[function]
    # What a lane that takes no part gives is undefined, so it is not used.
    text = (
        f"{{ const unsigned mine = {value.text}, present = __ballot_sync({place.lanes}, 1), "
        f"got = {function}(present, mine, {operand}); RESULT present >> ({source_text}) & 1 ? got : mine; }}"
    )
    return assignment(
        random, text, lambda block, active: block.from_lane(value.value(block), source(block.names), active)
    )


def vote(random, place):
    test = condition(random, place.names, random.choice((2, 30)))
    text, result = random.choice(
        (
            ("__ballot_sync({}, {})", lambda mask: mask),
            ("__popc(__ballot_sync({}, {}))", count_ones),
            ("__any_sync({}, {})", lambda mask: (mask != 0).astype(np.uint64)),
        )
    )
    return assignment(
        random,
        f"RESULT {text.format(place.lanes, test.text)};",
        lambda block, active: result(block.ballot(active & test.value(block))),
    )


def exchange_in_warp(random, place):
    value, flip = expression(random, place.names, 1), random.randrange(1, 32)

    def result(block, active):
        block.shared[active] = value.value(block)[active]
        return block.from_lane(block.shared, block.names["lane"] ^ flip, active)

    text = (
        f"{{ const unsigned present = __ballot_sync({place.lanes}, 1); cells[t] = {value.text}; __syncwarp(present); "
        f"RESULT cells[present >> (lane ^ {flip}) & 1 ? t ^ {flip} : t]; __syncwarp(present); }}"
    )
    return assignment(random, text, result)


def exchange_in_block(random, place):
    value, index = expression(random, place.names, 1), expression(random, place.names, 1)

    def result(block, active):
        block.shared[active] = value.value(block)[active]
        return block.shared[index.value(block) % block.size]

    text = f"cells[t] = {value.text}; __syncthreads(); RESULT cells[{index.text} % threads]; __syncthreads();"
    return assignment(random, text, result)


def count_in_block(random, place):
    test = condition(random, place.names)
    return assignment(
        random,
        f"RESULT __syncthreads_count({test.text});",
        lambda block, active: block.constant(np.sum(active & test.value(block))),
    )


def choose_inner(random, place):
    """The names that may decide a branch or a loop, and what is then known inside it."""
    inner = replace(place, depth=place.depth + 1)
    kind = random.choice(("block", "warp", "lane", "lane", "alone"))
    if kind == "block":
        return place.block_names, inner
    inner = replace(inner, whole_block=False, jumps=None if place.whole_block else place.jumps)
    if kind == "warp":
        return ("warp", *place.block_names), inner
    return place.names, replace(inner, lanes=f"m{inner.depth}" if kind == "lane" and place.lanes else None)


def branch(random, place):
    names, inner = choose_inner(random, place)
    test, mask = condition(random, names), f"m{inner.depth}"
    has_mask = inner.lanes == mask
    taken = sequence(random, inner)
    other = sequence(random, replace(inner, lanes=f"({place.lanes} & ~{mask})") if has_mask else inner, shortest=0)

    def run(block, active):
        chosen = test.value(block)
        return taken.run(block, active & chosen) | other.run(block, active & ~chosen)

    prefix = f"const unsigned {mask} = __ballot_sync({place.lanes}, {test.text}); " if has_mask else ""
    return Statement(f"if ({prefix}{test.text}) {{\n{taken.text}}} else {{\n{other.text}}}", run)


def loop(random, place):
    names, inner = choose_inner(random, place)
    counter, mask, bound = f"i{inner.depth}", f"m{inner.depth}", expression(random, names, 1)
    continued = []
    # A jump must not leave others waiting: either the whole block takes it, or the loop has no cooperation.
    may_jump = inner.whole_block or not inner.lanes
    inner = replace(inner, counters=(*inner.counters, counter), jumps=continued if may_jump else None)
    if inner.whole_block:
        inner = replace(inner, block_names=(*inner.block_names, counter))
    body = sequence(random, inner)

    def run(block, active):
        rounds, running = bound.value(block) % 5, active
        for turn in range(4):
            block.names[counter] = block.constant(turn)
            running = np.logical_or.reduce([body.run(block, running & (turn < rounds)), *continued])
            continued.clear()
        return active & block.alive

    start, test = f"{counter} = 0, n = {bound.text} % 5", f"{counter} < n"
    if inner.lanes == mask:
        start, test = f"{start}, {mask} = {place.lanes}", f"{mask} = __ballot_sync({mask}, {test}), {test}"
    return Statement(f"for (unsigned {start}; {test}; ++{counter}) {{\n{body.text}}}", run)


def sequence(random, place, shortest=1, longest=3):
    kinds = [arithmetic, arithmetic, arithmetic, store, store_local, atomic]
    kinds += [early_return] if random.random() < 0.5 else []
    kinds += [branch, branch, loop, loop] if place.depth < 3 - random.randrange(2) else []
    kinds += [shuffle, shuffle, vote, exchange_in_warp] if place.lanes else []
    kinds += [exchange_in_block, exchange_in_block, count_in_block] if place.whole_block else []
    kinds += [jump, jump] if place.jumps is not None else []
    parts = [random.choice(kinds)(random, place) for _ in range(random.randint(shortest, longest))]

    def run(block, active):
        for part in parts:
            active = part.run(block, active)
        return active

    return Statement("".join(part.text + "\n" for part in parts), run)
