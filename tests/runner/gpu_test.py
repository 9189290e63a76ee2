"""Jobs on a real GPU. NumPy is the reference for what the runner computes."""

import time

import numpy
from harness import EXAMPLES, NUMPY_DTYPES, GpuCase, array, launch

KERNELS = r"""
__global__ void nothing() {}
__global__ void copy(void* to, const void* from, long long bytes) {
  for (long long n = threadIdx.x; n < bytes; n += blockDim.x) ((char*)to)[n] = ((const char*)from)[n];
}
__global__ void add(float* x, long long at, float step) { if (threadIdx.x == 0) x[at] += step; }
__global__ void greet() { if (threadIdx.x == 0) printf("hello from the GPU\n"); }
__global__ void trap() { __trap(); }
__global__ void spin() {
  unsigned long long start, now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  do asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)); while (now - start < 15000000000ull);
}
"""
DTYPES = [*NUMPY_DTYPES, "bfloat16"]
assert_equal = numpy.testing.assert_array_equal


class OnGpu(GpuCase):
    def run_job(self, buffers, *launches, status=0, **more):
        job = self.job(KERNELS, buffers, *(launches or [launch("nothing")]), **more)
        return self.report("run", job, status=status)["buffers"]

    def made(self, **buffers):
        """What the runner puts in each buffer."""
        self.run_job({name: {**buffer, "save": f"{name}.npy"} for name, buffer in buffers.items()})
        loaded = {name: numpy.load(self.dir / f"{name}.npy") for name in buffers}
        return {name: (data.view("uint16").astype("uint32") << 16).view("float32") if data.dtype.kind == "V" else data
                for name, data in loaded.items()}

    def mismatches(self, **pairs):
        """Each is a dtype, what the buffer holds, what is expected, and tolerances."""
        buffers = {name: {"dtype": dtype, "init": {"values": got}, "expect": {"values": expected, **dict(*more)}}
                   for name, (dtype, got, expected, *more) in pairs.items()}
        return {name: [one["index"] for one in buffer["first_mismatches"]]
                for name, buffer in self.run_job(buffers, status=1).items()}

    def test_doctor_runs_a_kernel(self):
        self.assertIn("compiled and ran", self.report("doctor")["trial"])

    def test_every_example(self):
        for job in EXAMPLES:
            with self.subTest(job=job.name):
                if job.stem == "tma":
                    self.require_sm_90()
                if job.stem == "rows_no_stride":
                    self.assertIn("most of it was never written", self.text("run", job, status=1))
                else:
                    self.assertTrue(self.text("run", job).endswith("\nOK\n"))

    def test_module_loaded_from_ptx_gives_the_same_results(self):
        for job in EXAMPLES:
            if job.stem in ("inline_ptx", "state_spaces"):
                self.assertEqual(self.report("run", job, "--arch", "compute_75")["status"], "ok")

    def test_every_key_of_the_golden_job(self):
        self.require_sm_90()
        report = self.report("run", self.golden_job())
        compared = {name for group in ("buffers", "globals") for name, one in report[group].items() if one["compared"]}
        self.assertEqual(compared, {"text", "y", "z", "stats::calls"})
        self.assertEqual(numpy.load(self.dir / "y.npy").shape, (64,))

    def test_formulas_write_and_read_every_dtype(self):
        made = self.made(**{name: array(name, 100, init="i") for name in DTYPES},
                         **{f"from_{name}": array("float64", 100, init=f"{name}[99 - i]") for name in DTYPES})
        for name in DTYPES:
            expected = numpy.arange(100).astype(made[name].dtype)
            assert_equal(made[name], expected, name)
            assert_equal(made[f"from_{name}"], expected[::-1], name)

    def test_16_bit_floats_round_once_to_nearest(self):
        tie = 1 + 2**-8
        values = [tie, tie + 2**-40, 1 + 3 * 2**-8, -1e300, "nan"]
        made = self.made(x=array("float64", 5000, init={"normal": [0, 10]}), half=array("float16", 5000, init="x[i]"),
                         edges=array("float64", 5, init={"values": values}), b=array("bfloat16", 5, init="edges[i]"))
        assert_equal(made["half"], made["x"].astype("float16"))
        assert_equal(made["b"], [1, 1 + 2**-7, 1 + 2**-6, -numpy.inf, numpy.nan])

    def test_random_contents_have_their_distribution_and_follow_their_seed(self):
        def drawn(dtype, **init):
            return array(dtype, 100_000, init=init)

        made = self.made(**{name: drawn(name, uniform=[0, 1]) for name in DTYPES},
                         dice=drawn("int8", uniform=[-3, 2]), wide=drawn("uint64", uniform=[0, 2**64 - 1]),
                         normal=drawn("float32", normal=[3, 2], seed=1), same=drawn("float32", normal=[3, 2], seed=1),
                         other=drawn("float32", normal=[3, 2], seed=2))
        for name in DTYPES:
            self.assertTrue(made[name].min() >= 0 and made[name].max() <= 1, name)
            self.assertAlmostEqual(made[name].mean(dtype="float64"), 0.5, delta=0.01, msg=name)
        self.assertEqual(set(made["dice"]), set(range(-3, 3)))
        self.assertEqual(len(set(made["wide"])), 100_000)
        numpy.testing.assert_allclose([made["normal"].mean(), made["normal"].std()], [3, 2], atol=0.03)
        assert_equal(made["normal"], made["same"])
        self.assertLess(abs(numpy.corrcoef(made["normal"], made["other"])[0, 1]), 0.02)
        self.assertFalse(numpy.array_equal(made["int32"], made["uint32"]))

    def test_files_in_every_layout(self):
        data = numpy.arange(3 * 700 * 1100, dtype="float64").reshape(3, 700, 1100)
        numpy.save(self.dir / "fortran.in.npy", numpy.asfortranarray(data.astype(">f8")))
        numpy.save(self.dir / "empty.in.npy", numpy.zeros((0, 3), "int8"))
        data.tofile(self.dir / "raw.bin")
        made = self.made(fortran={"init": {"file": "fortran.in.npy"}, "expect": {"file": "raw.bin"}},
                         empty={"init": {"file": "empty.in.npy"}, "expect": {"formula": "i"}})
        assert_equal(made["fortran"], data)
        self.assertEqual(made["empty"].shape, (0, 3))
        self.run_job({"raw": {"dtype": "double", "init": {"file": "raw.bin"}, "save": "again.bin"}})
        self.assertEqual((self.dir / "again.bin").read_bytes(), data.tobytes())

    def test_untouched_output_fails_whatever_is_expected(self):
        buffers = {name: array(name, 256, expect="i % 2 ? i : 0xA5A5A5A5A5A5A5A5") for name in DTYPES}
        buffers |= {f"nan_{name}": array(name, 256, expect={"formula": "NAN", "atol": 1e300})
                    for name in DTYPES if "float" in name}
        for name, buffer in self.run_job(buffers, status=1).items():
            self.assertEqual((buffer["mismatches"], buffer["unwritten"], buffer["overrun"]), (256, 256, False), name)

    def test_wrong_elements_are_told_from_unwritten_ones(self):
        buffers = {"x": array("int32", 100, init="i == 3 ? -7 : i"), "out": array("int32", 100, expect="i")}
        out = self.run_job(buffers, launch("copy", "out", "x", 360), status=1)["out"]
        self.assertEqual((out["mismatches"], out["unwritten"]), (11, 10))
        self.assertEqual(out["first_mismatches"][0], {"index": 3, "got": -7, "expected": 3})
        self.assertEqual([one["index"] for one in out["first_mismatches"]], [3, 90, 91, 92, 93])

    def test_comparison_rules(self):
        found = self.mismatches(
            exact=("int64", [2**62, 2**62], [2**62, 2**62 + 1], {"rtol": 0.5}),
            special=("float32", ["nan", "nan", 1, "inf", "inf", 1e38, -0.0], ["nan", 1, "nan", "inf", "-inf", "inf", 0]),
            usual=("float32", [1.000001, 1.0001, 1e-7], [1, 1, 0]),
            tiny=("float32", [0, 1e-9], [1e-9, 1e-9]),
            half=("float16", [1.001, 1.01], [1, 1]),
            double=("float64", [1 + 1e-14, 1 + 1e-10], [1, 1]),
            relative=("float64", [109, 111, 1e-300], [100, 100, 0], {"rtol": 0.1}),
            absolute=("bfloat16", [1.25, 2], [1, 1], {"atol": 0.5}))
        self.assertEqual(found, {"exact": [1], "special": [1, 2, 4, 5], "usual": [1], "tiny": [0], "half": [1],
                                 "double": [1], "relative": [1, 2], "absolute": [1]})

    def test_overruns_show_at_either_end(self):
        buffers = {name: array("float32", 33, init="1") for name in ("before", "after", "far", "copied", "clean")}
        found = self.run_job(buffers, launch("add", "before", -1, 1), launch("add", "after", 33, 1e-3),
                             launch("add", "far", 10000, 1), launch("copy", "copied", "clean", 136), status=1)
        self.assertEqual([name for name in buffers if not found[name]["overrun"]], ["clean"])

    def test_formula_and_reference_start_from_the_initial_contents(self):
        buffers = {"x": array("float32", 1, init="5", expect="x[i] + 2"),
                   "y": array("float32", 1, init="x[0]", expect={"reference": True})}
        steps = [launch("add", name, 0, 1) for name in "xxyy"]
        self.run_job(buffers, *steps, reference=[launch("add", "y", 0, 2), launch("add", "x", 0, 50)])
        found = self.run_job(buffers, *steps, reference=[launch("add", "y", 0, 3)], status=1)
        self.assertEqual(found["y"]["first_mismatches"], [{"index": 0, "got": 7, "expected": 8}])

    def test_reference_that_leaves_nan_is_an_error_unless_it_was_given_one(self):
        def job(copied_bytes, **init):
            steps = [launch("copy", "out", "x", copied_bytes)]
            buffers = {"x": array("float32", 8, **init), "out": array("float32", 8, expect={"reference": True})}
            return self.job(KERNELS, buffers, *steps, reference=steps)

        self.assert_error(["run", job(32)], 2, "buffers.out", "NaN in 8 of 8")
        self.assert_error(["run", job(24, init="1")], 2, "NaN in 2 of 8", "index 6")
        for formula, is_warned in [("i ? 1 : NAN", False), ("NAN", True)]:
            self.report("run", job(32, init=formula))
            self.assertEqual("verifies little" in self.errors, is_warned, self.errors)

    def test_integer_output_that_the_reference_also_skips_fails(self):
        found = self.run_job({"out": array("int32", 8, expect={"reference": True})},
                             reference=[launch("nothing")], status=1)
        self.assertEqual(found["out"]["unwritten"], 8)

    def test_min_and_max_treat_nan_as_kernels_do(self):
        made = self.made(x=array("float32", 1, init="NAN"), low=array("float32", 1, init="min(x[i], 1) + min(2, x[i])"),
                         high=array("float32", 1, init="max(x[i], 1) + max(2, x[i])"))
        assert_equal([made["low"], made["high"]], [[3], [3]])

    def test_formula_that_reads_out_of_bounds_is_refused(self):
        job = self.job(KERNELS, {"x": array("int32", 8, init="i", expect="x[i + 1]")}, launch("nothing"))
        self.assert_error(["run", job], 2, "buffers.x.expect", "x[8]")

    def test_printf_stays_out_of_the_report(self):
        self.run_job({}, launch("greet"))
        self.assertIn("hello from the GPU", self.errors)

    def test_fault_names_its_launch_and_saves_nothing(self):
        saved = self.write("x.npy", "earlier")
        job = self.job(KERNELS, {"x": array("int8", 1, save="x.npy")}, *map(launch, ["nothing", "trap", "nothing"]))
        self.assert_error(["run", job], 5, "launches[1]: trap")
        self.assertEqual(saved.read_text(), "earlier")

    def test_timeout_does_not_wait_for_the_kernel(self):
        job = self.job(KERNELS, {"x": array("int8", 1)}, launch("spin"))
        start = time.monotonic()
        self.assert_error(["run", job, "--timeout", 0.5], 5, "spin timed out")
        self.assertLess(time.monotonic() - start, 15)
