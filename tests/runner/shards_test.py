"""One search in several processes, on the fake driver and with the launchers' variables."""

import contextlib
import fcntl
import json
import os
import pty
import time
from pathlib import Path

import tune_test

BLOCKS = list(range(1, 8))


def open_mpi(rank, size, local=0):
    return {"OMPI_COMM_WORLD_RANK": rank, "OMPI_COMM_WORLD_SIZE": size, "OMPI_COMM_WORLD_LOCAL_RANK": local}


def mpich(rank, size, local=0):
    return {"PMI_RANK": rank, "PMI_SIZE": size, "MPI_LOCALRANKID": local}


def sbatch(size):
    return {"SLURM_JOB_ID": 7, "SLURM_PROCID": 0, "SLURM_LOCALID": 0, "SLURM_NTASKS": size}


def srun(rank, size, local=0):
    return {**sbatch(size), "SLURM_PROCID": rank, "SLURM_LOCALID": local, "SLURM_STEP_ID": 0, "SLURM_STEP_NUM_TASKS": size}


class Sharded(tune_test.OnFake):
    def setUp(self):
        super().setUp()
        self.plain_env = {**self.env, "CUKILN_FAKE_MASK": "1", "CUDA_VISIBLE_DEVICES": "0"}
        self.become({})
        self.picky({"BLOCK": BLOCKS})

    def become(self, variables):
        self.env = {**self.plain_env, **{name: str(value) for name, value in variables.items()}}

    def shard(self, which, *args, status=0):
        return self.report("tune", "job.json", "--shard", which, *args, status=status)

    def files(self):
        return {path.name for path in self.dir.iterdir()} - {"job.json", "k.cu"}

    def assert_whole(self, report, correct):
        self.assertNotIn("missing_shards", report)
        self.assertEqual((report["counts"]["correct"], report["stored"]), (correct, "job.tuned"))


class Ranks(Sharded):
    def test_ranks_that_run_together_try_everything_once_and_one_reports(self):
        for launcher in (open_mpi, mpich, srun):
            with self.subTest(launcher.__name__):
                name = launcher.__name__
                ranks = []
                for rank in range(3):
                    self.become(launcher(rank, 3, rank))
                    ranks.append(self.start("tune", "job.json", "--json", "--results", name, "--report", "page.html"))
                outputs = [rank.communicate() for rank in ranks]
                self.assertEqual([rank.returncode for rank in ranks], [0] * 3, outputs)
                (whole,) = [report for out, _ in outputs if "missing_shards" not in (report := json.loads(out))]
                self.assert_whole(whole, 7)
                self.assertEqual(self.outcomes(name), [(block, "correct") for block in BLOCKS])
        self.assertIn("Merged 3 shards", (self.dir / "page.html").read_text())
        self.assertEqual(self.files(), {"open_mpi", "mpich", "srun", "page.html", "job.tuned"})

    def test_what_runs_once_is_not_split(self):
        salloc = {**srun(0, 4), "SLURM_STEP_ID": 0xfffffffa}
        for variables, args in [(sbatch(4), []), (salloc, []), ({**srun(1, 2), **mpich(0, 1)}, []),
                                (open_mpi(1, 2), ["--shard", "1/1"])]:
            with self.subTest(variables):
                self.become(variables)
                self.assert_whole(self.report("tune", "job.json", *args), 7)

    def test_shell_of_srun_is_not_split_but_its_steps_are(self):
        self.become({**srun(0, 2), "SLURM_PTY_PORT": 1})
        for descriptor in (terminal := pty.openpty()):
            self.addCleanup(os.close, descriptor)
        with open(os.devnull, "rb") as nothing:
            for stdin, words in [(terminal[1], b"Tried 7 of 7"), (nothing, b"Shard 1/2 tried 4")]:
                with self.start("tune", "job.json", stdin=stdin) as process:
                    self.assertIn(words, process.communicate()[0])

    def test_rank_that_makes_no_sense_is_refused(self):
        for variables in (open_mpi(2, 2), open_mpi("x", 2), open_mpi(0, 0)):
            self.become(variables)
            self.assert_error(["tune", "job.json"], 2, "OMPI_COMM_WORLD_RANK")

    def test_local_rank_picks_among_the_visible_gpus(self):
        del self.plain_env["CUDA_VISIBLE_DEVICES"]
        for variables, visible, device in [(open_mpi(0, 1, 1), None, "sm_80"), (mpich(0, 1, 1), "1,0", "sm_90"),
                                           (srun(0, 1, 2), "1,0", "sm_80"), (srun(0, 1, 3), "0", "sm_90")]:
            with self.subTest(variables, visible=visible):
                self.become({**variables, **({"CUDA_VISIBLE_DEVICES": visible} if visible else {})})
                self.assertIn(device, self.report("tune", "job.json", "--budget", 1)["device"])

    def test_shards_on_one_gpu_take_turns_and_say_so(self):
        self.shard("1/2")
        self.assertIn("configurations of shard 1/2", self.errors)
        self.assertNotIn("warning", self.errors)
        (gpu,) = [path for path in (self.dir / "job.json.shards").glob("*.lock") if path.stem != "merge"]
        with gpu.open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            process = self.start("tune", "job.json", "--shard", "2/2")
            while process.poll() is None and not self.has_open(process, gpu):
                time.sleep(0.01)
            time.sleep(0.3)
            self.assertEqual(self.outcomes(next(gpu.parent.glob("*.2-of-2.unfinished"))), [])
        out, errors = process.communicate()
        self.assertIn(b"Tried 7 of 7", out)
        self.assertEqual(errors.count(b"take turns"), 1)

    @staticmethod
    def has_open(process, path):
        with contextlib.suppress(OSError):
            return any(link.samefile(path) for link in Path(f"/proc/{process.pid}/fd").iterdir())
        return False


class Merging(Sharded):
    def test_lost_shard_is_rerun_alone_and_completes_the_merge(self):
        self.picky({"BLOCK": list(range(1, 151))})
        args = ["--results", "t4.json", "--report", "page.html"]
        self.assertEqual(self.shard("3/3", *args)["missing_shards"], [1, 2])
        with self.start("tune", "job.json", "--shard", "2/3", *args) as lost:
            while lost.poll() is None and not any(
                    b"timestamp" in path.read_bytes() for path in self.dir.glob("*/*.unfinished")):
                time.sleep(0.002)
            lost.terminate()
        self.assertIn("yet to finish: 2\n", self.text("tune", "job.json", "--shard", "1/3", *args))
        self.assertEqual(self.files(), {"t4.json.shards"})
        report = self.shard("2/3", *args)
        self.assert_whole(report, 150)
        self.assertGreater(report["resumed"], 0)
        self.assertEqual(self.outcomes(), [(block, "correct") for block in range(1, 151)])
        self.assertEqual(self.files(), {"t4.json", "page.html", "job.tuned"})

    def test_empty_and_failing_shards_are_no_error(self):
        self.picky({"N": [1, 4]})
        self.assertEqual(self.shard("1/3")["missing_shards"], [2])
        self.assert_whole(self.shard("2/3"), 1)
        self.assertIn("nothing to try", self.text("tune", "job.json", "--shard", "3/3"))
        self.assertEqual(self.files(), {"job.tuned"})

    def test_search_with_no_survivor_fails_in_the_shard_that_merges(self):
        self.picky({"N": [4], "BLOCK": [1, 2]})
        report = self.shard("2/2")
        self.assertEqual((report["status"], report["best"], report["counts"]["compile"]), ("ok", None, 1))
        self.assert_error(["tune", "job.json", "--shard", "1/2"], 3, "four")

    def test_budget_is_shared_and_a_merged_search_resumes_with_other_shards(self):
        self.shard("1/2", "--results", "t4.json", "--budget", 3)
        self.assert_whole(self.shard("2/2", "--results", "t4.json", "--budget", 3), 3)
        reports = [self.shard(f"{number}/3", "--results", "t4.json") for number in (1, 2, 3)]
        self.assertEqual(sum(report["resumed"] for report in reports), 3)
        self.assertEqual(self.outcomes(), [(block, "correct") for block in BLOCKS])

    def test_shard_from_before_a_change_is_not_merged(self):
        for change in (lambda: self.picky({"BLOCK": [*BLOCKS, 8, 9]}), lambda: self.write("k.cu", tune_test.PICKY + "\n"),
                       lambda: [path.write_text("{") for path in self.dir.glob("*/*.json")]):
            self.shard("1/2")
            change()
            self.assertEqual(self.shard("2/2")["missing_shards"], [1])
            self.assert_whole(self.shard("1/2"), 9)

    def test_searches_of_two_problems_share_the_folder(self):
        for size in (8, 16):
            self.shard("1/2", "--set", f"SIZE={size}")
        for size in (8, 16):
            self.assert_whole(self.shard("2/2", "--set", f"SIZE={size}"), 7)
        self.assertEqual(self.files(), {"job.tuned"})

    def test_other_gpu_model_is_named_and_not_merged(self):
        self.shard("1/2")
        self.become({"CUDA_VISIBLE_DEVICES": 1})
        self.assertEqual(self.shard("2/2")["missing_shards"], [1])
        self.assert_mentions(self.errors, "sm_80", "sm_90")

    def test_foreign_results_file_is_refused_before_the_search(self):
        self.write("notes.txt", "mine")
        self.assert_error(["tune", "job.json", "--shard", "1/2", "--results", "notes.txt"], 2, "not written by")
        self.assertEqual(self.files(), {"notes.txt"})
