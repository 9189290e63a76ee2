"""A job's pointers, structs and globals, against the kernel's types and through each command, with no GPU."""

import json
import os
import subprocess
import unittest

from harness import Case, array, launch

GOLDEN_JOB = "version1_pointers.json"
KERNELS = """
struct Params { float scale; int count; const float* x; };
__constant__ float gain;
__global__ void by_struct(Params) {}
__global__ void by_rows(const float* const* __restrict__ rows) {}
__global__ void by_floats(float*) {}
"""
MEMBERS = [{"dtype": "float", "value": 1.5}, {"dtype": "int32", "value": 3}, {"buffer": "x", "offset": 1}]


class Checks(Case):
    def dry_run(self, kernel, argument, pointers=("x",), **more):
        buffers = {"x": array("float32", 8), "wide": array("float64", 8), "rows": {"init": {"pointers": pointers}}}
        return ["run", self.job(KERNELS, buffers, launch(kernel, argument), **more), "--dry-run"]

    def test_pointer_has_its_buffers_dtype_or_the_one_that_it_names(self):
        self.assert_error(self.dry_run("by_floats", {"buffer": "wide", "offset": 2}), 2, "float*", "float64")
        self.assert_error(self.dry_run("by_floats", {"buffer": "x", "as": "int32"}), 2, "float*", "int32")
        for dtype in ("float", "void"):
            self.report(*self.dry_run("by_floats", {"buffer": "wide", "as": dtype}))

    def test_pointer_to_an_array_has_its_elements_checked(self):
        code = "__global__ void k(const float rows[][4]) {}"
        self.report("run", self.job(code, {"x": array("float32", 8)}, launch("k", "x")), "--dry-run")
        job = self.job(code, {"x": array("float64", 8)}, launch("k", "x"))
        self.assert_error(["run", job, "--dry-run"], 2, "[4]", "float64")

    def test_array_of_pointers_has_its_items_checked(self):
        self.report(*self.dry_run("by_rows", "rows", ["x", None, {"buffer": "wide", "as": "void"}]))
        self.assert_error(self.dry_run("by_rows", "rows", ["x", None, "wide"]), 2, "byte 16", "float64", "'rows'")
        self.report(*self.dry_run("by_rows", {"buffer": "rows", "offset": 1}, ["wide", "x"]))
        self.assert_error(self.dry_run("by_floats", "rows"), 2, "float*", "holds pointers")

    def test_struct_has_its_members_checked(self):
        scale, count, x = MEMBERS
        for members in (MEMBERS, [{"struct": [scale, count]}, {"buffer": None}], [{"bytes": "00" * 8}, x]):
            self.report(*self.dry_run("by_struct", {"struct": members}))
        for members, word in [([count, scale, x], "float"), ([scale, count, {"buffer": "wide"}], "float64"),
                              ([scale, count, {"dtype": "double", "value": 0}], "float64")]:
            self.assert_error(self.dry_run("by_struct", {"struct": members}), 2, "args[0]", word)

    def test_global_pointer_has_its_target_checked(self):
        def job(*targets):
            code = f"__device__ float* rows{'[2]' if len(targets) > 1 else ''}; __global__ void k() {{}}"
            buffers = {"x": array("float32", 8), "wide": array("float64", 8)}
            return ["run", self.job(code, buffers, launch("k"), globals={"rows": {"init": {"pointers": targets}}}),
                    "--dry-run"]
        self.report(*job("x"))
        self.report(*job(None, {"buffer": "wide", "as": "void"}))
        self.assert_error(job("wide"), 2, "globals.rows", "float64", '"as": "void"')
        self.assert_error(job("x", "wide"), 2, "globals.rows", "float64")

    def test_golden_job_with_constants_keeps_its_meaning(self):
        report = self.report("run", self.golden_job("version1_specialized.json"), "--dry-run")
        self.assertIn("k[n=7]", [kernel["name"] for kernel in report["kernels"]])

    def test_global_has_its_type_checked(self):
        self.report(*self.dry_run("by_floats", "x", globals={"gain": array("float32", 1, init="2")}))
        job = self.dry_run("by_floats", "x", globals={"gain": array("int32", 1, init="2")})
        self.assert_error(job, 2, "globals.gain", "float", "int32")
        self.report(*self.dry_run("by_floats", "x", globals={"gain": array("uint8", 4)}))

    def test_refusal_names_the_remedy_that_a_job_has(self):
        scale, count, x = MEMBERS
        self.assert_error(self.dry_run("by_struct", {"struct": [count, scale, x]}), 2, 'with {"bytes": ...}')
        self.assert_error(self.dry_run("by_rows", "rows", ["x", "wide"]), 2, 'with "as": "void"')
        job = self.dry_run("by_floats", "x", globals={"gain": array("int32", 1, init="2")})
        self.assert_error(job, 2, "with the dtype uint8")

    def test_raw_struct_has_only_its_size_checked(self):
        self.report(*self.dry_run("by_struct", {"bytes": "00" * 16, "pointers": [{"at": 8, "buffer": "wide"}]}))
        self.assert_error(self.dry_run("by_struct", {"bytes": "00" * 24}), 2, "args[0]", "24")

    def test_formulas_have_fp8_and_complex_numbers(self):
        buffers = {"a": array("float8_e4m3fn", 4, init="i"), "b": array("float8_e5m2", 4, init="a[i] * 2"),
                   "c": array("float8_e4m3fn", 4, init="float(__nv_fp8_e5m2(0.3f * i))"),
                   "z": array("complex64", 4, init="i"), "f": array("float", 4, init="abs(z[i]) + imag(w[i]) + abs(-i)"),
                   "w": array("complex128", 4, init="i ? exp(complex(0, i)) / conj(-z[i]) - 2 * real(z[i]) : exp(i)")}
        self.report("run", self.job("__global__ void k() {}", buffers, launch("k")), "--dry-run")
        self.assertEqual(self.errors, "")


@unittest.skipUnless("FAKE_DRIVER_DIR" in os.environ, "FAKE_DRIVER_DIR is not set")
class Commands(Case):
    """The fake driver computes nothing, but refuses a wrong launch or copy. It has no tensor maps."""

    def setUp(self):
        super().setUp()
        self.env["LD_LIBRARY_PATH"] = os.environ["FAKE_DRIVER_DIR"] + ":" + os.environ.get("LD_LIBRARY_PATH", "")
        self.golden = json.loads(self.golden_job(GOLDEN_JOB).read_text().split("\n", 1)[1])
        self.golden["launches"][0]["args"][3]["struct"][3] = {"bytes": "00" * 128, "align": 64}

    def test_empty_problem_launches_nothing_but_is_checked(self):
        def job(argument):
            launches = [{"kernel": "by_floats", "problem": [8, 0], "args": [argument], **block} for block in ({}, {"block": 32})]
            return self.job(KERNELS, {}, *launches)

        self.assert_error(["run", job(1.5)], 2, "float*")
        self.report("run", job(None), "--check")
        self.env["CUKILN_FAKE_FAIL"] = "cuLaunchKernel=701"
        self.report("run", job(None))

    def test_each_takes_the_golden_job(self):
        self.write(GOLDEN_JOB, json.dumps({**self.golden, "tune": {"space": {"UNUSED": [1, 2]}}}))
        for command, *options in (["run"], ["run", "--check"], ["bench"], ["tune"]):
            with self.subTest(command=command, options=options):
                self.assertEqual(self.report(command, GOLDEN_JOB, *options)["status"], "ok")
        self.report("pack", GOLDEN_JOB, "--arch", "sm_90", "-o", "app.pack")
        self.assert_error(["pack", GOLDEN_JOB, "--arch", "sm_90", "-o", "captured.bin"], 2, "overwrite")
        self.env.update(CUKILN_PACK="app.pack", CUKILN_COMPILE="never")
        with self.start("serve", stdin=subprocess.PIPE) as server:
            answer = json.loads(server.communicate(json.dumps(self.golden).encode())[0])
        self.assertEqual((answer["status"], answer["buffers"]["partials"]["sum_shape"]), ("ok", [4]))
