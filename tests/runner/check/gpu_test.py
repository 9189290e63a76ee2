"""Checked runs on a real GPU."""

import json
from concurrent.futures import ThreadPoolExecutor

from harness import EXAMPLES, ROOT, GpuCase, array, launch
from planted import job_text, launch_of, marks_in

LEAST_CAPABILITY = {"asynchronous_copy": 80, "cluster_barrier": 90, "tma": 90}


def places(findings):
    return [(one["kind"], one["buffer"], one["line"]) for one in findings]


class Checked(GpuCase):
    def supports(self, name):
        return int(self.devices[0].split("sm_")[1].split(",")[0].rstrip(")")) >= LEAST_CAPABILITY.get(name, 0)

    def check_all(self, jobs):
        def check(job):
            with self.start("run", job, "--check", "--json") as process:
                return json.loads(process.communicate()[0])

        with ThreadPoolExecutor(8) as pool:
            return list(pool.map(check, jobs))

    def assert_clean(self, report):
        self.assertEqual((report["status"], report.get("findings"), report.get("warnings")), ("ok", [], []), report)

    def assert_planted_are_found(self, name, may_warn=False):
        marks = marks_in(name)
        cases = [(kernel, bug) for kernel in marks if self.supports(kernel) for bug in (False, True)]
        jobs = [self.write(f"{kernel}-{bug}.json", job_text(name, launch_of(kernel, bug))) for kernel, bug in cases]
        for (kernel, bug), report in zip(cases, self.check_all(jobs), strict=True):
            with self.subTest(kernel=kernel, bug=bug):
                if bug:
                    self.assertEqual(places(report.get("findings", [])), [marks[kernel]], report)
                else:
                    self.assert_clean({**report, "warnings": []} if may_warn else report)
                    self.assertEqual(bool(report["unchecked"]), kernel == "heap", report)

    def test_accesses(self):
        self.assert_planted_are_found("accesses.cu")

    def test_barriers(self):
        self.assert_planted_are_found("barriers.cu")

    def test_fences(self):
        self.assert_planted_are_found("fences.cu", may_warn=True)

    def test_a_kernel_whose_blocks_are_clusters(self):
        if not self.supports("cluster_barrier"):
            self.skipTest("clusters need sm_90")
        code = """__global__ void __block_size__((64, 1, 1), (2, 1, 1)) k(int* out) {
          __syncthreads();
          out[blockIdx.x * blockDim.x + threadIdx.x] = gridDim.x;
        }"""
        job = self.job(code, {"out": array("int32", 256, expect="4")}, {"kernel": "k", "problem": 256, "args": ["out"]})
        self.assert_clean(self.report("run", job, "--check"))

    def test_correct_examples_verify_with_no_finding(self):
        jobs = [job for job in EXAMPLES if job.stem != "rows_no_stride" and self.supports(job.stem)]
        for job, report in zip(jobs, self.check_all(jobs), strict=True):
            with self.subTest(job.name):
                self.assert_clean(report)
                arrays = report["buffers"].values()
                self.assertTrue(any(one["compared"] for one in arrays))
                self.assertFalse(any(one["unwritten"] for one in arrays), report)

    def test_overlapping_rows_are_explained(self):
        job = ROOT / "kernels/rows_no_stride.json"
        report = self.report("run", job, "--check", status=1)
        self.assertEqual(places(report["findings"]), [("write-conflict", "out", 14)])
        self.assertEqual(report["buffers"]["out"]["unwritten"], 32768 - 1024 - 31)
        self.assert_mentions(self.text("run", job, "--check", status=1),
                             "rows_no_stride.cu:14: write-conflict", "out[row + column] =", "stride")

    def test_a_finding_has_the_lowest_element_its_thread_and_the_count(self):
        code = """__global__ void k(float* out, const float* in) {
          const int i = (blockIdx.y * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
          out[i] = in[i] + 1;
        }"""
        buffers = {"in": array("float32", 100, init="i"), "out": array("float32", 128, expect="i < 100 ? i + 1 : 1")}
        report = self.report("run", self.job(code, buffers, launch("k", "out", "in", grid=[1, 2], block=[8, 8])),
                             "--check", status=1)
        [finding] = report["findings"]
        del finding["message"]
        self.assertEqual(finding, {
            "kind": "out-of-bounds", "kernel": "k", "file": "code", "line": 3, "text": "out[i] = in[i] + 1;",
            "buffer": "in", "element": 100, "threads": [{"block": [0, 1, 0], "thread": [4, 4, 0]}], "count": 28})
        self.assertEqual(report["buffers"]["out"]["mismatches"], 0, "a suppressed read gives 0")

    def test_debug_builds_and_the_drivers_assembler_give_the_same_finding(self):
        job = json.loads(job_text("accesses.cu", launch_of("generic_addresses", True)))
        for more in ({"options": ["-G"]}, {"arch": "compute_75"}):
            with self.subTest(more):
                report = self.report("run", self.write("job.json", json.dumps(job | more)), "--check", status=1)
                self.assertEqual(places(report["findings"]), [marks_in("accesses.cu")["generic_addresses"]])

    def test_a_function_pointer_in_the_largest_block(self):
        job = self.write("job.json", job_text("accesses.cu", launch("function_pointer<true>", "out", "in", block=1024)))
        report = self.report("run", job, "--check", status=1)
        self.assertEqual(places(report["findings"]), [marks_in("accesses.cu")["function_pointer"]])

    def test_a_stray_write_is_dropped(self):
        job = self.job("__global__ void k(short* out) { out[2 * threadIdx.x] = 1; }",
                       {"out": array("int16", 41)}, launch("k", "out"))
        out = self.report("run", job, "--check", status=1)["buffers"]["out"]
        self.assertEqual((out["overrun"], out["unwritten"]), (False, 20))

    def test_launches_are_ordered_and_remember_what_was_written(self):
        code = "__global__ void k(int* out, int from) { out[threadIdx.x ^ from] = from ? out[threadIdx.x ^ from] + 1 : 0; }"
        job = self.job(code, {"out": array("int32", 32, expect="2")}, *(launch("k", "out", n) for n in range(3)))
        self.assert_clean(self.report("run", job, "--check"))

    def test_a_conflict_that_a_fence_orders_is_a_warning(self):
        report = self.report("run", self.write("job.json", job_text("fences.cu", launch_of("spin_lock", False))), "--check")
        self.assertEqual(places(report["warnings"]), [marks_in("fences.cu")["spin_lock"]])

    def test_numbers_and_variables_keep_their_cxx_meaning(self):
        code = """#include <cuda_fp16.h>
        namespace ns { __device__ double sum; __constant__ int offset; }
        template <class T> __global__ void k(T a, __half b, double c, bool d, short e) {
          if (threadIdx.x == 0) ns::sum = a + __half2float(b) + c + d + e + ns::offset;
        }"""
        variables = {"ns::sum": array("float64", 1, expect="98.75"), "ns::offset": array("int32", 1, init="100")}
        job = self.job(code, {}, launch("k<float>", 2, 0.5, 0.25, True, -5.0, block=1024), globals=variables)
        self.assert_clean(self.report("run", job, "--check"))

    def test_a_finding_in_ptx_has_its_line_there(self):
        text = (ROOT / "kernels/state_spaces.ptx").read_text().replace("[%out], %value", "[%out+4], %value")
        self.write("state_spaces.ptx", text)
        job = self.write("job.json", (ROOT / "kernels/state_spaces.json").read_text())
        [finding] = self.report("run", job, "--check", status=1)["findings"]
        self.assertEqual((finding["file"], finding["text"], finding["element"]),
                         ("state_spaces.ptx", "st.global.f32 [%out+4], %value;", 256))
