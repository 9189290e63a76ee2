"""A search of a job with no `expect` holds each configuration to the default's outputs."""

from harness import GpuCase, array, launch


class OnAGpu(GpuCase):
    def correct_of(self, body, dtype="float32"):
        """How many of N = 0 and N = 1 pass."""
        code = f"template <int N> __global__ void k(float* in, {dtype[:-2]}* out) {{ const int i = threadIdx.x; {body}; }}"
        job = self.job(code, {"in": array("float32", 32, init="i + 1"), "out": array(dtype, 32)},
                       launch("k<${N}>", "in", "out"), tune={"space": {"N": [0, 1]}})
        return self.report("tune", job)["counts"]["correct"]

    def test_rounding_passes(self):
        self.assertEqual(self.correct_of("out[i] = in[i] * (1 + N * 1e-6f)"), 2)

    def test_differences_fail(self):
        for body, dtype in [("out[i] = in[i] * (1 + N * 1e-3f)", "float32"), ("if (i >= N) out[i] = i", "int32"),
                            ("out[i] = 1; in[i] += N", "float32"), ("if (i >= N) out[i] = sqrtf(-in[i])", "float32")]:
            with self.subTest(body):
                self.assertEqual(self.correct_of(body, dtype), 1)
