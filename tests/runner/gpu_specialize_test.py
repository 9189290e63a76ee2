"""A job's `specialize`, on a GPU."""

from harness import GpuCase, array, launch

CODE = """__constant__ int bias;
__global__ void k(int* out, int step, int stride) {
  out[threadIdx.x * stride] = bias + threadIdx.x * step;
}"""


class Specialize(GpuCase):
    def specialized(self, stride):
        return self.job(CODE, {"out": array("int32", 32, expect="7 + 3 * i")},
                        launch("k", "out", 3, stride, specialize=["step", "stride", "blockDim"]),
                        globals={"bias": array("int32", 1, init="7")})

    def test_a_variant_sees_the_jobs_globals(self):
        self.report("run", self.specialized(1))

    def test_a_check_names_the_original_line(self):
        finding = self.report("run", self.specialized(0), "--check", status=1)["findings"][0]
        self.assertEqual((finding["kind"], finding["line"]), ("write-conflict", 3))
