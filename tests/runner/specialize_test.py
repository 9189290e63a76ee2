"""A job's `specialize`, with no GPU."""

from harness import Case, array, launch

CODE = """template <int N> __global__ void k(int* out, int step) { out[threadIdx.x] = N * step; }"""


class Specialize(Case):
    def specialized(self, *names):
        return self.job(CODE, {"out": array("int32", 32)}, launch("k<2>", "out", 3, specialize=names), arch="sm_80")

    def test_a_dry_run_describes_the_variant(self):
        [kernel] = self.report("run", self.specialized("blockDim", "step"), "--dry-run")["kernels"]
        self.assertEqual(kernel["name"], "k<2>[step=3, blockDim=32x1x1]")

    def test_a_wrong_name_is_located(self):
        self.assert_error(["run", self.specialized("out"), "--dry-run"], 2, "launches[0].specialize", "'out'", "step")

    def test_a_pack_holds_the_variant(self):
        job = self.specialized("step")
        self.report("pack", job, "--arch", "sm_80", "-o", "app.pack")
        self.env.update(CUKILN_PACK="app.pack", CUKILN_COMPILE="never", CUKILN_CACHE_DIR=str(self.dir / "empty"))
        [kernel] = self.report("run", job, "--dry-run")["kernels"]
        self.assertEqual((kernel["name"], kernel["cache"]), ("k<2>[step=3]", "pack"))

    def test_a_kernel_that_is_linked_in_is_refused(self):
        self.write("other.cu", "__global__ void other(int step) {}")
        job = self.job("__global__ void other(int step);", {}, launch("other", 3, specialize=["step"]),
                       link=["other.cu"], arch="sm_80")
        self.text("run", job, "--dry-run", status=2)
        self.assert_mentions(self.errors, "linked in")
