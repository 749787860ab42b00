"""JAX's arrays."""

import os
import unittest

import builds
import numpy as np
import pka

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
jax, jnp = builds.require("jax", "jax.numpy")
N = 1 << 26


@jax.jit
def add_slowly(x):
    """Adds 128, in many passes over the memory."""
    return jax.lax.fori_loop(0, 128, lambda _, x: x + 1, x)


class Jax(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.device = pka.Device("cuda")
        module = pka.Module(cls.device, builds.nvcc_image("ptx"))
        cls.saxpy, cls.append = module["saxpy"], module["appendSlowly"]
        cls.add = module["addFloats"]
        cls.zeros = jnp.zeros(N, jnp.float32)

    def test_a_launch_follows_the_work_that_makes_its_array(self):
        x = self.zeros
        for turn, queue in enumerate([None, pka.Queue(self.device), pka.Queue.from_native(self.device, 0)], 1):
            y = pka.Buffer.from_numpy(self.device, np.ones(4, np.float32))
            x = add_slowly(x)
            self.saxpy(1, 4, 4, 2.0, x, y, queue=queue)
            self.assertEqual(y.numpy().tolist(), [256 * turn + 1] * 4)

    def test_an_array_becomes_a_buffer(self):
        x = add_slowly(self.zeros)
        buffer = pka.Buffer.wrap(x)
        self.assertEqual(buffer[-2:].numpy().tolist(), [128, 128])
        self.assertEqual(buffer.pointer, x.unsafe_buffer_pointer())
        halves = pka.Buffer.wrap(jnp.asarray(np.ones(2, jnp.bfloat16)))
        self.assertEqual((halves.dtype, halves.numpy().astype(float).tolist()), (jnp.bfloat16, [1, 1]))

    def test_a_buffer_becomes_an_array(self):
        for _ in range(2):  # the first turn may wait for a compiler
            buffer = pka.Buffer.from_numpy(self.device, np.ones(1, np.int32))
            self.append(1, 1, buffer, 2)
            array, address = jnp.from_dlpack(buffer), buffer.pointer
            buffer.close()
            self.assertEqual((array + 100).tolist(), [112])
            self.assertEqual(array.unsafe_buffer_pointer(), address)

    def test_an_array_is_typed_and_read_only(self):
        array, out = jnp.ones(4, jnp.float32), np.ones(4, np.float32)
        self.add(1, 4, out, array)
        for value in array, pka.Buffer.wrap(array):
            self.assertRaisesRegex(ValueError, "argument 0 is read-only", self.add, 1, 4, value, out)
        self.assertEqual((out.tolist(), (array + 0).tolist()), ([2] * 4, [1] * 4))
        self.assertEqual(jnp.from_dlpack(pka.Buffer.wrap(array)).tolist(), [1] * 4)
        for other in array.astype(jnp.bfloat16), np.ones(4, jnp.bfloat16), np.ones(4, jnp.float8_e4m3fn):
            self.assertRaisesRegex(TypeError, "Untyped", self.add, 1, 1, out, other)

    def test_an_array_on_the_cpu_is_refused(self):
        on_cpu = jax.device_put(np.zeros(1, np.int32), jax.devices("cpu")[0])
        self.assertRaisesRegex(ValueError, "on host, but must be on cuda:0", self.append, 1, 1, on_cpu, 1)


if __name__ == "__main__":
    unittest.main()
