"""The command line, end to end, with the real compiler and no GPU."""

import os
import pty
import signal
import subprocess
import time
import unittest

from harness import EXAMPLES, NUMPY_DTYPES, ROOT, Case, array, launch

FILL = ROOT / "kernels/fill.cu"
SCALE = "__device__ int table[4];\n__global__ void scale(float* x, float a, unsigned n) { x[n] *= a * table[n]; }"


class WithoutGpu(Case):
    def setUp(self):
        super().setUp()
        self.env["CUDA_VISIBLE_DEVICES"] = ""


class Usage(WithoutGpu):
    def test_errors_are_json_too(self):
        for args, word in [([], "command"), (["rnu"], "rnu"), (["run"], "JOB"), (["cache"], "stats"),
                           (["run", "j", "--timeout", "0"], "--timeout"), (["run", "j", "--timeout", "nan"], "nan"),
                           (["compile", "none.cu"], "none.cu"), (["run", EXAMPLES[0], "--set", "S"], "NAME=VALUE")]:
            with self.subTest(args=args):
                self.assert_error(args, 2, word)

    def test_wrong_command_points_to_the_right_one(self):
        self.assert_error(["rnu", "job.json"], 2, "compile, run")
        self.assert_error(["run", FILL], 2, "is a source")
        self.assert_error(["compile", "job.json"], 2, "is a job", "--dry-run")

    def test_help_and_version(self):
        self.assertIn("--dry-run", self.text("run", "--help"))
        self.assertRegex(self.text("--version"), r"^cukiln \d+\.\d+\.\d+\n$")

    def test_colour_is_for_terminals(self):
        def on_terminal():
            ours, theirs = pty.openpty()
            with self.start("cache", "stats", stdout=theirs), open(ours, "rb", buffering=0) as screen:
                os.close(theirs)
                return screen.read(4096)

        self.env.update(TERM="xterm", NO_COLOR="")
        self.assertIn(b"\033[", on_terminal())
        self.assertNotIn("\033", self.text("cache", "stats"))
        self.env["NO_COLOR"] = "1"
        self.assertNotIn(b"\033[", on_terminal())


class Compile(WithoutGpu):
    def test_describes_each_kernel_in_order(self):
        report = self.report("compile", "-k", "fill<9>", "-k", "fill<2>", FILL)
        self.assertEqual((report["arch"], report["arch_assumed"], report["templates"]), ("sm_90", True, ["fill"]))
        self.assertEqual([kernel["name"] for kernel in report["kernels"]], ["fill<9>", "fill<2>"])
        kernel = report["kernels"][0]
        self.assertEqual(kernel["params"][0], {"name": "out", "type": "int*", "size": 8})
        self.assertEqual((kernel["spill_bytes"], kernel["local_bytes"], kernel["occupancy"]["fraction"]), (0, 0, 1))
        self.assert_mentions(self.text("compile", FILL, "-k", "fill<2>"), "no GPU", "disk", "(int* out, int count)")
        self.assertIn("-k 'fill<...>'", self.text("compile", FILL))

    def test_outputs_hold_all_the_names(self):
        self.report("compile", FILL, "-k", "fill<4711>", "-k", "fill<1234>", "--ptx", "k.ptx", "--cubin", "k.cubin")
        self.assert_mentions((self.dir / "k.ptx").read_text(), "4711", "1234")
        self.assertEqual((self.dir / "k.cubin").read_bytes()[:4], b"\x7fELF")
        self.assert_error(["compile", FILL, "--arch", "compute_80", "--cubin", "k.cubin"], 2, "compute_80")
        self.assert_error(["compile", "k.ptx", "--ptx", "./k.ptx"], 2, "overwrite")
        self.assert_error(["compile", FILL, "--link", "k.cubin", "--cubin", "k.cubin"], 2, "overwrite")

    def test_output_to_a_redirected_stream_keeps_the_log(self):
        log = self.write("log", "earlier\n")
        with open(log, "ab") as file, self.start("compile", FILL, "-k", "fill<2>", "--ptx", "/dev/stdout", stdout=file):
            pass
        self.assertRegex(log.read_text(), r"(?s)^earlier\n.*\.entry.*Compiled for")

    def test_options_reach_the_compiler(self):
        (self.dir / "inc").mkdir()
        self.write("inc/v.h", "#define V 40000")
        self.write("k.cu", '#include "v.h"\n#warning beware\n__global__ void k(float* p) { p[0] = p[1] * p[2] + (V + W); }')
        ptx = self.text("compile", "-Iinc", "-D", "W=2", "--option", "--fmad=false", "k.cu", "--ptx", "/dev/stdout")
        self.assert_mentions(ptx, "0f471C4200", "mul.rn.f32")
        self.assertEqual(self.errors.count("directive: beware"), 1)

    def test_host_code_that_was_set_aside_is_shown_on_request(self):
        self.write("k.cu", "__global__ void k() {}\nint main() { k<<<1, 1>>>(); }")
        self.assertNotIn("set_aside", self.report("compile", "k.cu"))
        self.assertIn("main", self.report("compile", "k.cu", "--show-set-aside")["set_aside"][0])
        self.assertIn("main", self.text("compile", "k.cu", "--show-set-aside"))

    def test_log_that_is_not_utf8_stays_json(self):
        self.write("k.cu", b"__global__ void k() { oops; } // caf\xe9\n")
        self.assert_error(["compile", "k.cu"], 3, "oops")

    def test_interrupt_ends_a_sweep_and_leaves_no_temporary_file(self):
        names = [word for n in range(5000, 9000) for word in ("-k", f"fill<{n}>")]
        self.env["CUKILN_CACHE_DIR"] = str(self.dir / "cache")
        unfinished = self.write("out.npy.tmp-0123abcd", "")
        with open(unfinished, "wb") as file:
            process = self.start("compile", FILL, *names, pass_fds=[file.fileno()],
                                 preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        with process:
            while process.poll() is None and not (self.dir / "cache").exists():
                time.sleep(0.02)
            process.send_signal(signal.SIGINT)
            process.communicate()
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertEqual(list(self.dir.rglob("*.tmp-*")), [])


class DryRun(WithoutGpu):
    def scale(self, *args, x=None, **more):
        return self.job(SCALE, {"x": x or array("float32", 32)}, launch("scale", *args), **more)

    def test_every_example_and_the_golden_job(self):
        for job in [*EXAMPLES, self.golden_job(), *self.dir.glob("version1_*.json")]:
            with self.subTest(job=job.name):
                self.assertEqual(self.report("run", job, "--dry-run")["status"], "dry-run")
                self.assertEqual(self.errors, "")
        self.assertFalse((self.dir / "y.npy").exists())

    def test_set_and_arch_change_the_job(self):
        report = self.report("run", "--set", "S=3+4", ROOT / "kernels/fill.json", "--arch", "sm_80", "--dry-run")
        self.assertEqual((report["kernels"][0]["name"], report["arch"]), ("fill<7>", "sm_80"))

    def test_arguments_are_checked(self):
        self.report("run", self.scale("x", 1e10, 1e3), "--dry-run")
        for args, words in [(["x", 1], ["launches[0].args", "3 arguments"]), (["x", 1, -1], ["args[2]", "-1"]),
                            (["x", "x", 1], ["args[1]", "'a'"]), (["X", 1, 1], ["args[0]", "did you mean 'x'"])]:
            with self.subTest(args=args):
                self.assert_error(["run", self.scale(*args), "--dry-run"], 2, *words)
        self.assert_error(["run", self.scale("x", 1, 1, x=array("double", 1)), "--dry-run"], 2, "float*", "float64")

    def test_globals_are_checked(self):
        for name, count, word in [("table", 5, "16 bytes"), ("tabel", 4, "'table'")]:
            job = self.scale("x", 1, 1, globals={name: array("int32", count)})
            self.assert_error(["run", job, "--dry-run"], 2, f"globals.{name}", word)

    def test_formulas_are_compiled(self):
        job = self.scale("x", 1, 1, x=array("float32", 1, expect="2 * j"))
        self.assert_error(["run", job, "--dry-run"], 3, "buffers.x.expect.formula", '"j"')
        for formula, advice in [("2 * x", "x[i]"), ("x[i / 2, i % 2]", "one flat index")]:
            job = self.scale("x", 1, 1, x=array("float32", 1, init="1", expect=formula))
            self.assert_error(["run", job, "--dry-run"], 3, advice)

    def test_formulas_have_16_bit_types_and_limits(self):
        buffers = {"h": array("half", 1, init="T(0.1f)"), "f": array("float", 1, init="FLT_MAX"),
                   "b": array("bfloat16", 1, init="__float2bfloat16(h[i])")}
        self.report("run", self.job("__global__ void k() {}", buffers, launch("k"), params={"T": "__half"}), "--dry-run")
        self.assertEqual(self.errors, "")

    def test_code_finds_headers_beside_its_job_or_here_if_piped(self):
        job = self.job('#include "k.h"', {}, launch("k"))
        self.write("k.h", "__global__ void k() {}")
        with self.start("run", "/dev/stdin", "--dry-run", stdin=subprocess.PIPE) as process:
            self.assertIn(b"Dry run", process.communicate(job.read_bytes())[0])
        (self.dir / "sub").mkdir()
        for name in ("job.json", "k.h"):
            (self.dir / name).rename(self.dir / "sub" / name)
        self.report("run", "sub/job.json", "--dry-run")

    def test_space_is_checked(self):
        job = self.scale("x", 1, 1, tune={"space": {"B": [1, 2]}, "constraints": ["C > 1"]})
        self.assert_error(["run", job, "--dry-run"], 2, "tune.constraints[0]", "'C'")
        job = self.scale("x", 1, 1, tune={"space": {"B": [1, 2]}, "constraints": ["B > 1"]})
        self.report("run", job, "--dry-run", "--set", "B=1")

    def test_formulas_take_any_dtype_name_and_mix_of_types(self):
        buffers = {name: array(name, 4, init="sin(i) + min(i, 2) + pow(i, K) // a note", expect=f"{name}[i] + T(i[i])")
                   for name in [*NUMPY_DTYPES, "bfloat16"]}
        buffers |= {name: array("int", 4, init="max(i, 1)", expect=f"{name}[i]") for name in ["i", "new", "max", "größe"]}
        job = self.job("__global__ void k() {}", buffers, launch("k"), params={"K": -2, "T": "float"})
        self.assertEqual(len(self.report("run", job, "--dry-run")["buffers"]), 17)

    def test_real_run_points_to_it(self):
        self.assert_error(["run", self.scale("x", 1, 1)], 4, "--dry-run")


@unittest.skipUnless("FAKE_DRIVER_DIR" in os.environ, "FAKE_DRIVER_DIR is not set")
class DriverFailure(Case):
    def test_is_status_5_and_names_the_place(self):
        self.env["LD_LIBRARY_PATH"] = os.environ["FAKE_DRIVER_DIR"] + ":" + os.environ.get("LD_LIBRARY_PATH", "")
        code = "__global__ void k() {}"
        self.assert_error(["run", self.job(code, {"x": array("int8", 2**40)}, launch("k"))], 5, "buffers.x (1 TiB)")
        self.env["CUKILN_FAKE_FAIL"] = "cuLaunchKernel=701"
        self.assert_error(["run", self.job(code, {}, launch("k"))], 5, "launches[0]: k")


class Upkeep(WithoutGpu):
    def test_doctor_says_what_is_found_and_what_is_missing(self):
        self.env["CUKILN_RECORD"] = str(self.dir / "app.record")
        report = self.report("doctor")
        self.assertFalse((self.dir / "app.record").exists())
        self.assertTrue(os.path.exists(report["nvrtc"]) and os.path.exists(report["worker"]))
        self.assertEqual((report["devices"], report["trial"]), ([], "compiled a kernel for sm_90"))
        self.assertIn("--dry-run", report["problems"][-1])
        self.env["CUKILN_NVRTC"] = str(self.dir / "libnvrtc.so")
        self.assertIsNone(self.report("doctor", status=4)["nvrtc"])
        self.assertRegex(self.text("doctor", status=4), "nvrtc +missing")

    def test_cache_is_measured_verified_and_cleared(self):
        self.assertEqual(self.report("cache", "stats")["entries"], 0)
        self.report("compile", FILL, "-k", "fill<1>")
        entries = self.report("cache", "stats")["entries"]
        self.assertEqual((self.report("cache", "verify")["intact"], entries > 0), (entries, True))
        largest = max((path for path in self.cache.rglob("*") if path.is_file()), key=lambda path: path.stat().st_size)
        largest.write_bytes(largest.read_bytes()[:-1])
        self.assertEqual(self.report("cache", "verify", status=1)["damaged"], 1)
        self.report("compile", FILL, "-k", "fill<1>")
        (self.cache / "notes.txt").write_text("mine")
        self.assertGreater(self.report("cache", "clear")["removed_bytes"], 0)
        self.assertEqual(self.report("cache", "stats")["entries"], 0)
        self.assertTrue((self.cache / "notes.txt").exists())
