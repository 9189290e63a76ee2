"""The executor, bench, serve and tune on the fake driver. It computes nothing, so every result
matches and no time means anything: these test the plumbing around the kernels."""

import fcntl
import json
import os
import pty
import signal
import subprocess
import time
import unittest
from pathlib import Path

from harness import CUKILN, Case, array, launch

PICKY = "template <int N> __global__ void k(int* out) { static_assert(N != 4, \"not <four>\"); }"


def child_of(process, program):
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            name, fields = stat.read_text().rsplit(") ", 1)
        except OSError:
            continue
        if int(fields.split()[1]) == process.pid and name.endswith(program):
            return int(stat.parent.name)
    return None


def executor_of(process):
    return child_of(process, "cukiln-executor")


@unittest.skipUnless("FAKE_DRIVER_DIR" in os.environ, "FAKE_DRIVER_DIR is not set")
class OnFake(Case):
    def setUp(self):
        super().setUp()
        self.env["LD_LIBRARY_PATH"] = os.environ["FAKE_DRIVER_DIR"] + ":" + os.environ.get("LD_LIBRARY_PATH", "")
        self.write("k.cu", PICKY)

    def picky(self, space, **more):
        job = {"source": "k.cu", "params": {"SIZE": 32, "N": 1, "BLOCK": 32},
               "buffers": {"out": array("int32", "SIZE", expect={"formula": 0})},
               "launches": [launch("k<${N}>", "out", block="BLOCK")], "tune": {"space": space}, **more}
        return self.write("job.json", json.dumps(job))

    def nearest(self, *problem):
        """What `tuned_params` gives."""
        done = subprocess.run([CUKILN.with_name("print_tuned"), self.dir / "job.json", *problem], env=self.env,
                              capture_output=True, text=True, check=False)
        return (done.stdout + done.stderr).strip()

    def outcomes(self, name="t4.json"):
        results = json.loads((self.dir / name).read_text())["results"]
        return sorted((*one["configuration"].values(), one["invalidity"]) for one in results)


class Progress(OnFake):
    def test_batch_log_gets_a_line_for_each_tenth_of_a_search(self):
        self.report("tune", self.picky({"BLOCK": list(range(1, 41))}))
        lines = self.errors.splitlines()
        self.assertRegex(lines[0], r"^cukiln: 1/40 configurations, \d+ s; best .*: BLOCK=\d+$")
        self.assertEqual([line.split()[1] for line in lines[1:]], [f"{done}/40" for done in range(4, 41, 4)])


class Serve(OnFake):
    def ask(self, server, line):
        server.stdin.write(line + b"\n")
        server.stdin.flush()
        return json.loads(server.stdout.readline())

    def test_bad_lines_cost_one_answer_and_keep_the_executor(self):
        job = self.picky({}).read_bytes()
        with self.start("serve", stdin=subprocess.PIPE) as server:
            self.assertEqual(self.ask(server, b"\xef\xbb\xbf" + job + b"\r\n")["status"], "ok")
            first = executor_of(server)
            for line, word in [(b"{oops", "line 3"), (b"[]", "an object"), (b"\0", "NUL"), (b"x" * 2**24 + b"x", "16 MiB"),
                               (job.replace(b'"N": 1', b'"N": 4'), "four")]:
                self.assertIn(word, self.ask(server, line)["error"]["message"])
            self.assertEqual(self.ask(server, job)["kernels"][0]["cache"], "memory")
            self.assertEqual(executor_of(server), first)
            self.assertEqual(server.communicate(job)[0].count(b'"ok"'), 1)
        self.assertEqual(server.returncode, 0)

    def test_edited_source_is_seen(self):
        job = self.picky({}).read_bytes()
        with self.start("serve", "--dry-run", stdin=subprocess.PIPE) as server:
            self.assertEqual(self.ask(server, job)["status"], "dry-run")
            self.write("k.cu", PICKY.replace("4", "1"))
            self.assertEqual(self.ask(server, job)["status"], "error")

    def test_executor_that_died_is_replaced(self):
        job = self.picky({}).read_bytes()
        with self.start("serve", "--bench", stdin=subprocess.PIPE) as server:
            self.ask(server, job)
            first = executor_of(server)
            os.kill(first, signal.SIGKILL)
            self.ask(server, job)  # which may still have met the dying one
            self.assertIn("time_ms", self.ask(server, job))
            self.assertNotIn(executor_of(server), (first, None))


class Bench(OnFake):
    def test_rates_follow_from_the_work_and_the_median(self):
        report = self.report("bench", self.picky({}, work={"flops": "1000 * SIZE"}))
        self.assertAlmostEqual(report["gflop_per_s"] * report["time_ms"]["median"], 0.032)
        self.assertNotIn("gb_per_s", report)
        self.assertGreaterEqual(report["warm_time_ms"]["samples"], 3)
        self.assert_mentions(self.text("bench", "job.json"), "flushed", "warm", "GFLOP/s")


class Tune(OnFake):
    def test_outcomes_results_and_report(self):
        job = self.picky({}, tune={"space": {"N": [1, 4, 9], "BLOCK": [32, 2048]}, "constraints": ["N != 9"]})
        report = self.report("tune", job, "--results", "t4.json", "--report", "page.html")
        self.assertEqual((report["best"]["params"], report["verified"]), ({"N": 1, "BLOCK": 32}, True))
        self.assertEqual(report["counts"], {"correct": 1, "correctness": 0, "compile": 2, "runtime": 0, "timeout": 0,
                                            "constraints": 3})
        self.assertEqual(self.outcomes(), [(1, 32, "correct"), (1, 2048, "constraints"), (4, 32, "compile"),
                                           (4, 2048, "compile")])
        self.assert_mentions((self.dir / "page.html").read_text(), "not &lt;four&gt;", "N=1 BLOCK=32")

    def test_search_with_no_survivor_has_the_status_of_its_failure(self):
        self.assert_error(["tune", self.picky({"N": [4]})], 3, "N=4", "four")
        self.env["CUKILN_FAKE_FAIL"] = "cuLaunchKernel=719"
        self.assert_error(["tune", self.picky({"BLOCK": [1, 2]}), "--results", "t4.json"], 5, "no configuration")
        self.assertEqual(self.outcomes(), [(1, "runtime"), (2, "runtime")])
        self.assert_error(["tune", "job.json", "--results", "t4.json"], 5, "no configuration")
        self.assertIn("2 configurations faulted or timed out earlier", self.errors)
        self.assertFalse((self.dir / "job.tuned").exists())

    def test_defaults_need_not_make_a_valid_job(self):
        job = self.picky({}, launches=[launch("k<1>", "out", block="32 / ROWS")],
                         tune={"space": {"ROWS": [64, 8]}, "constraints": ["ROWS <= 32"]})
        self.assertEqual(self.report("tune", job)["best"]["params"], {"ROWS": 8})

    def test_bad_usage(self):
        job = self.picky({"BLOCK": [1, 2]})
        for args, word in [(["--shard", "0/2"], "from 1"), (["--shard", "4/3"], "to N"), (["--budget", "-1"], "-1"),
                           (["--results", "k.cu"], "overwrite"), (["--report", "job.tuned"], "overwrite")]:
            with self.subTest(args=args):
                self.assert_error(["tune", job, *args], 2, word)
        self.assert_error(["tune", self.job(PICKY, {}, launch("k<1>", None))], 2, "'tune'")

    def test_job_that_compares_nothing_says_so(self):
        job = self.picky({"BLOCK": [1]}, buffers={}, launches=[launch("k<1>", None)])
        self.assertIn("nothing was verified", self.text("tune", job))

    def test_budgets_add_up(self):
        job = self.picky({"BLOCK": list(range(1, 8))})
        for args, resumed, count in [(["--budget", 2], 0, 2), (["--budget", 6], 2, 6), ([], 6, 7)]:
            self.assertEqual(self.report("tune", job, "--results", "t4.json", *args)["resumed"], resumed)
            self.assertEqual(len(set(self.outcomes())), count)
        self.write("k.cu", PICKY + "\n")
        self.assertEqual(self.report("tune", job, "--results", "t4.json", "--budget", 1)["resumed"], 0)
        self.assertEqual(len(self.outcomes("t4.json.1")), 7)

    def test_results_hold_only_for_their_data(self):
        job = self.picky({"BLOCK": [1]}, buffers={"out": array("int32", 1, expect={"file": "out.bin"})})
        for data, resumed in [(b"abcd", 0), (b"abcd", 1), (b"abce", 0)]:
            self.write("out.bin", data)
            self.assertEqual(self.report("tune", job, "--results", "t4.json")["resumed"], resumed)

    def test_interrupted_search_shows_progress_and_resumes(self):
        job = self.picky({"BLOCK": list(range(1, 1001))})
        ours, theirs = pty.openpty()
        with self.start("tune", job, stderr=theirs, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) \
                as process, open(ours, "rb", buffering=0) as screen:
            os.close(theirs)
            self.assertRegex(screen.read(4096), rb"\d+/1000 configurations.*best")
            first = executor_of(process)
            os.kill(first, signal.SIGTERM)  # which is no fault of the configuration's
            while (second := executor_of(process)) in (first, None) and process.poll() is None:
                time.sleep(0.01)
            executor = Path(f"/proc/{second}/exe")
            process.send_signal(signal.SIGINT)
        while executor.exists():
            time.sleep(0.01)
        done = len(self.outcomes("job.json.unfinished"))
        report = self.report("tune", job, "--budget", done + 1)
        self.assertEqual((report["resumed"], report["counts"]["correct"]), (done, done + 1))
        self.assertEqual(sorted(path.name for path in self.dir.iterdir()), ["job.json", "job.tuned", "k.cu"])

    def test_winner_serves_its_gpu_problem_and_source(self):
        job = self.picky({"N": [2, 4]})
        self.report("tune", job)
        report = self.report("run", job)
        self.assertEqual((report["tuned"], report["kernels"][0]["name"]), ({"N": 2}, "k<2>"))
        self.assertIn("stored winner of tune: N=2", self.text("bench", job))
        for setting in ("SIZE=64", "N=1"):
            self.assertNotIn("tuned", self.report("run", job, "--set", setting))
        winners = (self.dir / "job.tuned").read_text()
        for name, text, warning in [("job.tuned", winners.replace("sm_90", "sm_80"), ""),
                                    ("job.tuned", winners + "oops", "damaged"), ("k.cu", PICKY + "\n", "changed")]:
            self.write("job.tuned", winners)
            self.write(name, text)
            self.assertNotIn("tuned", self.report("run", job))
            self.assertIn(warning, self.errors)

    def test_library_finds_the_nearest_size(self):
        nearest = self.nearest
        job = self.picky({"N": [1, 2]}, params={"SIZE": 32, "BLOCK": 32, "T": "int"})
        self.assertEqual(nearest("SIZE", "10"), "none")
        self.report("tune", job, "--set", "SIZE=10", "--set", "N=1")
        self.report("tune", job, "--set", "SIZE=1000", "--set", "N=2")
        self.assertEqual([nearest("SIZE", size, "T", "int") for size in ("0", "90", "110", "9e9")], ["N=1", "N=1", "N=2", "N=2"])
        self.assertEqual(nearest("SIZE", "10", "T", "float"), "none")
        self.assertIn("'SISE'", nearest("SISE", "10"))
        self.write("k.cu", "")
        self.assertEqual(nearest("SIZE", "10"), "none")

    def test_lock_on_the_job_its_winners_or_its_folder_does_not_stop_it(self):
        job = self.picky({"N": [1]})
        self.report("tune", job)
        for path in (job, self.dir / "job.tuned", self.dir):
            self.addCleanup(os.close, descriptor := os.open(path, os.O_RDONLY))
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        self.assertTrue(self.report("tune", job)["stored"])

    def test_template_arguments_are_compiled_in_batches(self):
        self.env.update(CUKILN_LOG="debug", CUKILN_WORKERS="1")
        self.assertEqual(self.report("tune", self.picky({"N": list(range(10, 30))}))["counts"]["correct"], 20)
        compiles = [line for line in self.errors.splitlines() if "compiling k<" in line]
        self.assertIn(len(compiles), range(1, 10), compiles)

    def test_defines_formulas_and_several_specializations_may_vary(self):
        self.write("k.cu", PICKY.replace("N != 4", "N != BAD"))
        job = self.picky({"N": [1, 2], "D": [2, 3]}, defines={"BAD": "${D}"},
                         buffers={"out": array("int32", 1, expect="N")}, launches=[launch("k<${N}>", "out"), launch("k<7>", "out")])
        self.report("tune", job, "--results", "t4.json")
        self.assertEqual(self.outcomes(), [(1, 2, "correct"), (1, 3, "correct"), (2, 2, "compile"), (2, 3, "correct")])

    def test_killed_compiler_is_no_failure_of_the_configuration(self):
        self.write("k.cu", "#include <cub/block/block_scan.cuh>\n" + PICKY)  # which takes a while to compile
        for number, kill in enumerate((signal.SIGKILL, signal.SIGTERM)):
            with self.start("tune", self.picky({"N": [10 + number]}), "--json") as process:
                while (worker := child_of(process, "cukiln-worker")) is None or \
                        "nvrtc" not in Path(f"/proc/{worker}/maps").read_text():
                    self.assertIsNone(process.poll())
                    time.sleep(0.002)
                os.kill(worker, kill)
                self.assertEqual(json.loads(process.communicate()[0])["counts"]["correct"], 1)


class Staleness(OnFake):
    def tuned(self, code, **more):
        self.write("k.cu", code + "\n" + PICKY)
        self.report("tune", self.picky({"N": [2]}, **more), "--results", "t4.json")
        self.assert_current()

    def assert_current(self):
        self.assertEqual((self.report("run", "job.json").get("tuned"), self.nearest()), ({"N": 2}, "N=2"))

    def assert_stale(self):
        self.assertEqual((self.report("run", "job.json").get("tuned"), self.nearest()), (None, "none"))
        self.assertEqual(self.report("tune", "job.json", "--results", "t4.json")["resumed"], 0)

    def edit_job(self, **changes):
        job = {**json.loads((self.dir / "job.json").read_text()), **changes}
        self.write("job.json", json.dumps({key: value for key, value in job.items() if value is not None}))

    def test_edit_of_what_the_job_compiles(self):
        self.write("other.cu", PICKY + "\n// other")
        self.write("lib.cu", "__device__ int f() { return 1; }")
        self.tuned("")
        for change in [{"source": "other.cu"}, {"defines": {"V": 1}}, {"defines": {"V": 2}}, {"options": ["--fmad=false"]},
                       {"link": ["lib.cu"]}, {"source": None, "code": PICKY}, {"code": PICKY + "\n"}]:
            with self.subTest(change):
                self.edit_job(**change)
                self.assert_stale()
        self.write("lib.cu", "__device__ int f() { return 2; }")
        self.assert_stale()

    def test_header_however_it_is_included(self):
        for name in ("a.h", "b.h"):
            self.write(name, f"// {name}")
        self.tuned('#define H "a.h"\n#include H', options=["-include b.h"])
        for name in ("a.h", "b.h"):
            self.write(name, "// edited")
            self.assert_stale()

    def test_header_that_is_shadowed_or_linked_elsewhere(self):
        (self.dir / "inc").mkdir()
        for name in ("inc/v.h", "a.h", "b.h"):
            self.write(name, f"// {name}")
        self.tuned('#include "v.h"', include_dirs=["inc"])
        for target in ("a.h", "b.h"):
            (self.dir / "v.h").unlink(missing_ok=True)
            (self.dir / "v.h").symlink_to(target)
            self.assert_stale()

    def test_header_that_only_a_failed_configuration_reads(self):
        self.write("k.cu", '#if WHICH == 1\n#include "bad.h"\n#endif\n' + PICKY)
        job = self.picky({"W": [1, 2]}, defines={"WHICH": "${W}"})
        for text, resumed, failed in [(None, 0, 1), ("#error no", 0, 1), ("#error no", 2, 1), ("", 0, 0)]:
            if text is not None:
                self.write("bad.h", text)
            report = self.report("tune", job, "--results", "t4.json")
            self.assertEqual((report["resumed"], report["counts"]["compile"]), (resumed, failed))

    def test_winner_survives_a_move_and_comments(self):
        self.write("a.h", "\ufeff// a")
        self.tuned('\ufeff#include "a.h"', include_dirs=["."])
        moved = self.dir / "moved"
        moved.mkdir()
        for name in ("a.h", "k.cu", "job.json", "job.tuned"):
            (self.dir / name).rename(moved / name)
        self.dir = moved
        self.write("job.json", "// tuned\r\n" + json.dumps(json.loads((moved / "job.json").read_text()), indent=2))
        self.assert_current()

    def test_tune_renews_the_winners_that_an_edit_did_not_affect(self):
        self.tuned("")
        self.edit_job(work={"flops": 1}, tune={"space": {"N": [2, 3]}})
        self.report("tune", "job.json", "--set", "SIZE=4096", "--set", "N=3")
        self.assertEqual((self.nearest("SIZE", "32"), self.nearest("SIZE", "4096")), ("N=2", "N=3"))

    def test_search_that_rejects_everything_removes_the_winner(self):
        self.tuned("")
        self.report("tune", "job.json", "--set", "N=4", status=3)
        self.assert_current()
        self.env["CUKILN_FAKE_FAIL"] = "cuLaunchKernel=719"
        self.report("tune", "job.json", status=5)
        del self.env["CUKILN_FAKE_FAIL"]
        self.assertEqual((self.report("run", "job.json").get("tuned"), self.nearest()), (None, "none"))

    def test_library_gives_only_what_meets_the_constraints_at_the_size_asked(self):
        job = self.picky({}, params={"SIZE": 32, "HALF": "SIZE / 2", "BLOCK": 32, "N": 1},
                         tune={"space": {"N": [2, 3]}, "constraints": ["HALF % N == 0"]})
        for size in (8, 18):
            self.report("tune", job, "--set", f"SIZE={size}")
        self.assertEqual([self.nearest("SIZE", size) for size in ("4", "6", "20", "14")], ["N=2", "N=3", "N=2", "none"])

    def test_winner_of_version_1_serves_where_it_is_known_to_be_allowed(self):
        job = self.picky({"N": [2]})
        gpu = self.report("run", job)["device"]
        self.write("job.tuned", f"cukiln winners 1\n\ngpu {gpu}\ntime_ms 1\nproblem BLOCK=32\nproblem SIZE=32\nbest N=2\n")
        self.assert_current()
        self.assertEqual(self.nearest("SIZE", "33"), "N=2")
        self.edit_job(tune={"space": {"N": [2]}, "constraints": ["SIZE % N == 0"]})
        self.assertEqual((self.nearest("SIZE", "32"), self.nearest("SIZE", "33")), ("N=2", "none"))


class Outputs(OnFake):
    def setUp(self):
        super().setUp()
        self.write("v.h", "// mine")
        self.write("empty.h", "")
        self.write("k.cu", '#include "v.h"\n#include "empty.h"\n' + PICKY)
        self.write("lib.cu", "__device__ int f() { return 1; }")
        (self.dir / "soft").symlink_to("v.h")
        os.link(self.dir / "v.h", self.dir / "hard")
        self.picky({"N": [1]})

    def assert_kept(self, name, *args):
        with self.subTest(args):
            before = (self.dir / name).read_bytes()
            self.assert_error(args, 2, "overwrite")
            self.assertEqual((self.dir / name).read_bytes(), before)

    def test_headers_are_kept_under_any_name(self):
        for name in ("v.h", "soft", "hard", "empty.h"):
            for args in [("compile", "k.cu", "--ptx"), ("compile", "k.cu", "--cubin"), ("pack", "job.json", "--arch=sm_90", "-o"),
                         ("tune", "job.json", "--report")]:
                self.assert_kept(name, *args, name)
        self.assert_kept("empty.h", "tune", "job.json", "--results", "empty.h")
        self.assert_kept("v.h", "run", self.picky({}, buffers={"out": array("int32", 1, save="soft")}))

    def test_winners_packs_and_recorded_files_are_kept(self):
        self.report("tune", "job.json")
        self.env["CUKILN_RECORD"] = "run.record"
        self.report("compile", "k.cu", "--link", "lib.cu")
        self.assert_kept("run.record", "compile", "k.cu", "--ptx", "run.record")
        pack = ["pack", "job.json", "--record", "run.record", "--arch=sm_90", "-o"]
        for name in ("lib.cu", "job.tuned", "job.json", "run.record"):
            self.assert_kept(name, *pack, name)
        self.env["CUKILN_PACK"] = "app.pack"
        for _ in range(2):
            self.report(*pack, "app.pack")
        self.assert_kept("app.pack", "compile", "k.cu", "--cubin", "app.pack")
        self.assert_kept("app.pack", "tune", "job.json", "--report", "app.pack")
        for name in ("app.pack", "job.tuned"):
            self.assert_kept(name, "run", self.picky({}, buffers={"out": array("int32", 1, save=name)}))

    def test_job_on_standard_input_is_kept(self):
        job = self.picky({}, buffers={"out": array("int32", 1, save="job.json")})
        for args in (["serve"], ["run", "/dev/stdin", "--json"]):
            with job.open() as stdin, self.start(*args, stdin=stdin) as process:
                self.assertIn(b"overwrite", process.communicate()[0])

    def test_one_output_does_not_replace_another(self):
        (self.dir / "dangling").symlink_to("new")
        for args in [("compile", "k.cu", "--ptx", "dangling", "--cubin", "new"),
                     ("tune", "job.json", "--results", "new", "--report", "dangling")]:
            self.assert_error(args, 2, "overwrite")
        self.assertFalse((self.dir / "new").exists())

    def test_shards_meet_beside_the_job_if_the_results_go_to_standard_output(self):
        self.picky({"N": [1, 2]})
        with open(self.dir / "log", "wb") as log, self.start("tune", "job.json", "--shard", "1/2", "--results", "log", stdout=log):
            pass
        self.assertEqual([path.name for path in self.dir.glob("*.shards")], ["job.json.shards"])
