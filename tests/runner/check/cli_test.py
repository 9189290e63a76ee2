"""What --check does with no GPU."""

import json
import os
import unittest

from harness import EXAMPLES, Case, array, launch
from planted import job_text, launch_of, marks_in

ARCHS = ["sm_75", "sm_90", "sm_100"]
FILL = "__global__ void fill(char* out) { out[threadIdx.x] = 1; }"


class Assembly(Case):
    def dry_run(self, job, *args):
        report = self.report("run", job, "--check", "--dry-run", *args)
        self.assertEqual((report["status"], report["findings"]), ("dry-run", []))
        return report

    def test_every_example_assembles(self):
        for job in EXAMPLES:
            for arch in ARCHS[1:] if job.stem == "tma" else ARCHS:
                with self.subTest(job=job.name, arch=arch):
                    unchecked = self.dry_run(job, "--arch", arch)["unchecked"]
                    self.assertEqual(bool(unchecked), job.stem in ("tma", "texture"), unchecked)

    def test_the_kernels_of_the_gpu_tests_assemble(self):
        for name, arch in [("accesses.cu", "sm_100"), ("barriers.cu", "sm_90"), ("fences.cu", "sm_90")]:
            with self.subTest(name):
                launches = [launch_of(kernel, True) for kernel in marks_in(name)]
                self.dry_run(self.write("job.json", job_text(name, *launches)), "--arch", arch)

    def test_every_form_of_an_access_assembles(self):
        job = self.write("job.json", job_text("forms.ptx", launch("forms", "out", "in")))
        self.assertEqual(self.dry_run(job, "--arch", "sm_90")["unchecked"], [])

    def test_debug_builds_and_linked_code_assemble(self):
        self.write("other.cu", "__device__ void other(char* out) { *out = 1; }")
        code = "__device__ void other(char*);\n__global__ void k(char* out) {\n  other(out);\n}"
        for options in (["-G"], ["-dlto"]):
            job = self.job(code, {"x": array("int8", 1)}, launch("k", "x"), link=["other.cu"], options=options)
            self.assertRegex(self.dry_run(job)["unchecked"][0], "^code:3: .*other")
            self.assertEqual(self.errors, "")

    def test_functions_keep_to_the_registers_of_every_kernel(self):
        code = """template <int N> __device__ void put(int* out) {{ out[threadIdx.x] = N; }}
        __global__ void k(int* out) {{ (*out ? put<1> : put<2>)(out); }}
        __global__ void {} idle(int* out) {{ (*out ? put<2> : put<1>)(out); }}"""
        for block, bounds in [(1024, ""), (32, "__launch_bounds__(128, 10)")]:
            self.dry_run(self.job(code.format(bounds), {}, launch("k", None, block=block)))

    def test_a_kernel_in_linked_code_is_named(self):
        self.write("other.cu", 'extern "C" ' + FILL)
        job = self.job("__global__ void k() {}", {"x": array("int8", 32)}, launch("fill", "x"), link=["other.cu"])
        self.assertIn("the kernel fill, which is in linked code", self.dry_run(job)["unchecked"])

    def test_only_launched_kernels_count_and_files_keep_their_names(self):
        kernel = "__global__ void {}(void** out) {{ *out = malloc(1); }}\n"
        self.write("é.cu", kernel.format("idle") + kernel.format("k"))
        job = self.write("job.json", json.dumps({"source": "é.cu", "launches": [launch("k", None)]}))
        self.assertEqual(self.dry_run(job)["unchecked"][:-1], ["é.cu:2: the memory of 'call malloc'"])

    def test_what_has_no_hook_is_named_with_its_line(self):
        text = self.text("run", next(job for job in EXAMPLES if job.stem == "tma"), "--check", "--dry-run")
        self.assertRegex(text, r"tma\.cu:\d+: what is read by 'cp\.async\.bulk\.tensor")
        self.assertRegex(text, r"tma\.cu:\d+: what is read or written by 'cp\.async\.bulk\.tensor")

    def test_a_copy_of_a_tensor_map_is_named(self):
        code = """__global__ void k(char* out) {
          alignas(128) __shared__ char map[128];
          asm volatile("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned"
                       " [%0], [%1], 128;" :: "l"(out), "r"(unsigned(__cvta_generic_to_shared(map))));
        }"""
        job = self.job(code, {"x": array("int8", 128)}, launch("k", "x"), arch="sm_90a")
        [sentence] = self.dry_run(job)["unchecked"]
        self.assertRegex(sentence, r"^code:[34]: what is read or written by 'tensormap\.cp_fenceproxy")

    def test_arguments_are_checked_against_the_cxx_signature(self):
        job = self.job(FILL, {"x": array("float32", 32)}, launch("fill", "x"))
        self.assert_error(["run", job, "--check", "--dry-run"], 2, "'out'", "char*", "float32")

    def test_a_normal_run_is_cached_apart_and_has_no_findings(self):
        job = self.job(FILL + "// apart", {"x": array("int8", 32)}, launch("fill", "x"))
        self.dry_run(job)
        report = self.report("run", job, "--dry-run")
        self.assertEqual(report["kernels"][0]["cache"], "miss")
        self.assertNotIn("findings", report)


@unittest.skipUnless("FAKE_DRIVER_DIR" in os.environ, "FAKE_DRIVER_DIR is not set")
class Refusals(Case):
    def setUp(self):
        super().setUp()
        self.env["LD_LIBRARY_PATH"] = os.environ["FAKE_DRIVER_DIR"] + ":" + os.environ.get("LD_LIBRARY_PATH", "")

    def test_shadow_memory_that_does_not_fit(self):
        code = "__global__ void wait() { __syncthreads(); }"
        job = self.job(code, {}, launch("wait", grid=2**26, block=1024))
        self.assert_error(["run", job, "--check"], 2, "--check needs", "1.002 TiB", "free")

    def test_more_threads_than_a_cell_can_name(self):
        job = self.job(FILL, {}, launch("fill", None, grid=[2**30, 1000], block=1024))
        self.assert_error(["run", job, "--check"], 2, "launches[0]", "at most")
