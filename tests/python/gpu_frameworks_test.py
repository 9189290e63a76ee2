"""The arrays of CuPy and JAX."""

import cukiln
import numpy
from harness import AXPY, GpuCase

WAIT = 'extern "C" __global__ void wait(float* x) { for (auto t = clock64(); clock64() - t < 100000000;) {} x[threadIdx.x] = 3; }'


class Frameworks(GpuCase):
    def setUp(self):
        super().setUp()
        self.cupy = self.framework("cupy")
        self.axpy = cukiln.Program(AXPY).kernel("axpy", self.cupy.float32)
        self.axpy.load()  # A load waits for the GPU, which would hide a wrong stream.

    def three_after_a_while(self):
        x = self.cupy.zeros(32, "float32")
        self.cupy.RawKernel(WAIT, "wait")((1,), (32,), (x,))
        return x

    def test_cupy_on_its_current_stream_or_a_chosen_one(self):
        cupy, stream = self.cupy, self.cupy.cuda.Stream(non_blocking=True)
        with stream:
            y = cupy.ones(32, "float32")
            self.axpy(2.0, self.three_after_a_while(), y, 32, problem=32)
            x = self.three_after_a_while()
        self.axpy(2.0, x, y, 32, problem=32, stream=stream)
        cukiln.synchronize(stream)
        self.assertEqual(y.tolist(), [13] * 32)

    def test_wrong_cupy_arrays_are_refused(self):
        x = self.cupy.ones((8, 8), "float32")
        for wrong, why in ((x.astype("int32"), "int32"), (x.T, "contiguous"), (x[::-1], "contiguous"), (x.get(), "CPU")):
            with self.subTest(why), self.refuses(f"parameter 'x' .*{why}"):
                self.axpy(2.0, wrong, x, 1, problem=1)

    def test_cupy_arrays_of_structs(self):
        kernel = cukiln.Program("struct P { int n; float x; }; __global__ void k(P* p) { p[1].x = p[1].n; }").kernel("k")
        pairs = numpy.array([(1, 0), (5, 0)], [("n", "i4"), ("x", "f4")])
        memory = self.cupy.asarray(pairs.view("u1"))
        kernel(memory.view(pairs.dtype), problem=1)
        self.assertEqual(memory.get().view(pairs.dtype)["x"].tolist(), [0, 5])
        with self.refuses("parameter 'p'"):
            kernel(memory.view(numpy.dtype([("x", "f4"), ("n", "i4")])), problem=1)

    def test_two_frameworks_on_different_streams(self):
        torch = self.framework("torch")
        with torch.cuda.stream(torch.cuda.Stream()), self.cupy.cuda.Stream(non_blocking=True):
            y = torch.ones(32, device="cuda")
            self.axpy(2.0, self.three_after_a_while(), y, 32, problem=32)
            z = self.three_after_a_while()
            self.axpy(2.0, y, z, 32, problem=32)
            self.assertEqual((y.tolist(), z.tolist()), ([7] * 32, [17] * 32))

    def test_jax_arrays_are_inputs(self):
        jax = self.framework("jax")
        jnp, y = jax.numpy, self.cupy.ones(32, "float32")
        slow = jax.jit(lambda x: jax.lax.fori_loop(0, 3000, lambda _, it: it + 1, x) / 1000)
        slow(jnp.ones(32)).block_until_ready()
        cukiln.Program(AXPY).kernel("axpy", jnp.float32)(2.0, slow(jnp.zeros(32)), y, 32, problem=32)
        numpy.testing.assert_allclose(jnp.from_dlpack(y), 7, rtol=1e-6)
        with self.refuses("parameter 'y' .*read-only"):
            self.axpy(2.0, y, jnp.ones(32), 32, problem=32)
        with self.refuses("parameter 'x' .*outside jax.jit"):
            jax.jit(lambda x: self.axpy(2.0, x, y, 32, problem=32))(jnp.ones(32))
        with self.refuses("parameter 'x' .*CPU"):
            self.axpy(2.0, jax.device_put(numpy.ones(32, "float32"), jax.devices("cpu")[0]), y, 32, problem=32)
