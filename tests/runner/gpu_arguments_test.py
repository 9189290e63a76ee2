"""Pointers, raw structs, fp8, complex numbers, sums and the default tolerances of jobs, on a real GPU."""

import json

import numpy
from harness import ROOT, GpuCase, array, launch

KERNELS = """
#include <cuda_fp8.h>
__global__ void nothing() {}
__global__ void set(double* x, int at) { if (threadIdx.x == 0) x[at] = 1; }
__global__ void set_through(int** rows, int at) { if (threadIdx.x == 0) rows[1][at] = 7; }
__global__ void narrow(const float* x, __nv_fp8_e4m3* a, __nv_fp8_e5m2* b, int count) {
  for (int n = threadIdx.x; n < count; n += blockDim.x) a[n] = __nv_fp8_e4m3(x[n]), b[n] = __nv_fp8_e5m2(x[n]);
}
"""
NEW_DTYPES = ["float8_e4m3fn", "float8_e5m2", "complex64", "complex128"]


class Arguments(GpuCase):
    def run_job(self, buffers, *launches, status=0, **more):
        job = self.job(KERNELS, buffers, *(launches or [launch("nothing")]), **more)
        return self.report("run", job, status=status)["buffers"]

    def saved(self, name, data):
        numpy.save(self.dir / f"{name}.npy", data)
        return {"file": f"{name}.npy"}

    def test_golden_job_is_right_with_each_command(self):
        self.require_sm_90()
        job = self.golden_job("version1_pointers.json")
        for command in (["run"], ["run", "--check"], ["bench"]):
            with self.subTest(command=command):
                buffers = self.report(*command, job)["buffers"]
                self.assertEqual([name for name in buffers if buffers[name]["compared"]], ["out", "z", "partials"])

    def test_tuning_verifies_the_sums_of_any_number_of_blocks(self):
        job = json.loads((ROOT / "kernels/batched_dot.json").read_text())
        job.update(source=str(ROOT / "kernels/batched_dot.cu"), tune={"space": {"BLOCKS": [1, 40], "UNUSED": [0, 1]}})
        self.report("tune", self.write("job.json", json.dumps(job)), "--results", "t4.json")
        results = json.loads((self.dir / "t4.json").read_text())["results"]
        self.assertEqual([one["invalidity"] for one in results], ["correct"] * 4)

    def test_tensor_maps_within_a_struct_move_tiles(self):
        self.require_sm_90()
        code = (ROOT / "kernels/tma.cu").read_text().replace("template <", "struct Maps { int n; TensorMap in, out; };\ntemplate <")
        code = code.replace("TensorMap in,\n" + 29 * " " + "const __grid_constant__ TensorMap out", "Maps maps")
        self.write("tma.cu", code.replace("(&in)", "(&maps.in)").replace("(&out)", "(&maps.out)"))
        job = json.loads((ROOT / "kernels/tma.json").read_text())
        maps = job["launches"][0]["args"]
        for argument in ({"struct": [{"dtype": "int", "value": 0}, *maps]},
                         {"bytes": "00" * 320, "pointers": [{"at": 64, **maps[0]}, {"at": 192, **maps[1]}]}):
            job["launches"][0]["args"] = [argument]
            self.assertTrue(self.report("run", self.write("job.json", json.dumps(job)))["buffers"]["out"]["compared"])

    def test_pointers_follow_a_buffer_that_a_reference_filled(self):
        buffers = {"x": array("int32", 4, init="0", expect={"reference": True}),
                   "rows": {"init": {"pointers": [None, {"buffer": "x", "offset": 1}]}}}
        found = self.run_job(buffers, launch("set_through", "rows", 1), reference=[launch("set_through", "rows", 0)], status=1)
        self.assertEqual(found["x"]["first_mismatches"],
                         [{"index": 1, "got": 0, "expected": 7}, {"index": 2, "got": 7, "expected": 0}])

    def test_formulas_round_to_fp8_as_cuda_does(self):
        exactly = {"formula": "x[i]", "atol": 0}
        self.run_job({"x": array("float32", 4000, init="(i % 2 ? -1 : 1) * ldexp(1 + i / 2 % 40 / 32.0, int(i / 80) - 25)"),
                      "a": array("float8_e4m3fn", 4000, expect=exactly), "b": array("float8_e5m2", 4000, expect=exactly)},
                     launch("narrow", "x", "a", "b", 4000))

    def test_complex_files_and_formulas_agree_with_numpy(self):
        z = (numpy.arange(12) + 1j * numpy.arange(12, 0, -1)).reshape(3, 4)
        self.run_job({"z": {"init": self.saved("z", numpy.asfortranarray(z.astype(">c16"))), "save": "z.out.npy"},
                      "w": array("complex64", [3, 4], init="exp(z[i] / 4) / conj(z[i])", save="w.npy"),
                      "r": array("complex64", 3, init="i", save="r.npy"),
                      "u": array("complex128", 500, init={"uniform": [1, 2]}, save="u.npy")})
        numpy.testing.assert_array_equal(numpy.load(self.dir / "z.out.npy"), z)
        numpy.testing.assert_allclose(numpy.load(self.dir / "w.npy"), numpy.exp(z / 4) / z.conj(), rtol=1e-6)
        numpy.testing.assert_array_equal(numpy.load(self.dir / "r.npy"), [0, 1, 2])
        parts = numpy.load(self.dir / "u.npy").view("float64")
        self.assertTrue(parts.min() >= 1 and parts.max() <= 2 and len(set(parts)) == 1000)

    def test_complex_mismatch_and_overrun_are_reported_by_element(self):
        job = self.job(KERNELS, {"z": array("complex128", 4, init="i", expect="i")},
                       *(launch("set", {"buffer": "z", "as": "double"}, at) for at in (5, 11)))
        self.assertEqual(self.report("run", job, status=1)["buffers"]["z"]["first_mismatches"],
                         [{"index": 2, "got": {"real": 2, "imag": 1}, "expected": {"real": 2, "imag": 0}}])
        self.assertIn("past its end, at index 5", self.text("run", job, status=1))

    def test_untouched_output_fails_whatever_is_expected(self):
        buffers = {f"{name}_{n}": array(name, 64, expect=formula)
                   for name in NEW_DTYPES for n, formula in enumerate(["i", "NAN"])}
        for name, buffer in self.run_job(buffers, status=1).items():
            self.assertEqual((buffer["mismatches"], buffer["unwritten"], buffer["overrun"]), (64, 64, False), name)

    def test_sums_agree_with_numpy(self):
        data = numpy.random.default_rng(1).integers(-100, 100, (3, 70, 5))
        buffers = {}
        for dtype, wide in [("int8", "int64"), ("uint16", "uint64"), ("float16", "float64"), ("complex64", "complex128")]:
            partials = (data * (1 + 2j) if dtype == "complex64" else data).astype(dtype)
            for axis in (None, 0, 1, 2):
                expect = self.saved(f"{dtype}_{axis}", partials.sum(axis, dtype=wide))
                buffers[f"{dtype}_{axis}"] = {"init": self.saved(dtype, partials), "expect": {
                    **expect, "atol": 0, "sum": True, **({} if axis is None else {"axis": axis})}}
        self.run_job(buffers)

    def test_wrong_and_unwritten_partials_fail_their_sum(self):
        buffers = {"wrong": array("int32", [2, 3], init="i", expect={"values": [3, 13], "sum": True, "axis": 1}),
                   "skipped": array("double", 3, expect={"values": 1, "sum": True}),
                   "moved": array("double", 3, init="0", expect={"reference": True, "sum": True})}
        found = self.run_job(buffers, launch("set", "skipped", 0), launch("set", "moved", 2),
                             reference=[launch("set", "moved", 0)], status=1)
        self.assertEqual(found["wrong"]["first_mismatches"], [{"index": 1, "got": 12, "expected": 13}])
        self.assertEqual([(found[name]["mismatches"], found[name]["unwritten"]) for name in ("skipped", "moved")],
                         [(1, 2), (0, 0)])

    def test_lost_small_values_fail_and_cancelled_ones_pass(self):
        smalls = {"float8_e4m3fn": 4e-3, "float8_e5m2": 1e-4, "float16": 1e-4, "bfloat16": 1e-4, "float32": 1e-7,
                  "float64": 1e-14, "complex64": 1e-7}
        buffers = {dtype: array(dtype, 4096, init="i ? 0 : 0.9", expect=f"i ? {small} : 0.9") for dtype, small in smalls.items()}
        buffers["cancelled"] = array("float32", 4096, init="100 * sin(i) + 5e-4", expect="100 * sin(i)")
        found = {name: buffer["mismatches"] for name, buffer in self.run_job(buffers, status=1).items()}
        self.assertEqual(found, {**dict.fromkeys(smalls, 4095), "cancelled": 0})
