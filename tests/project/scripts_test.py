"""The set-up script, with stand-ins for the package managers, and how tests are counted."""

import os
import shutil
import unittest
from unittest import mock

from harness import ROOT, Case, run, write
from summary import summary


class InstallDeps(Case):
    def stand_in(self, name, body):
        write(self.dir / "bin" / name, f"#!/bin/sh\n{body}\n").chmod(0o755)

    def install(self, status=0):
        """Returns the output, and the calls of the package managers."""
        calls = write(self.dir / "calls", "")
        self.stand_in("sudo", 'exec "$@"')
        for client in ("apt-get", "micromamba"):
            self.stand_in(client, f'echo {client} "$@" >>{calls}')
        env = {"PATH": f"{self.dir}/bin:{os.environ['PATH']}", "XDG_DATA_HOME": str(self.dir)}
        done = run(ROOT / "tools/install-deps.sh", "build", env=env, status=status)
        return done.stdout + done.stderr, calls.read_text()

    def test_installs_nothing_when_all_is_there(self):
        self.assertEqual(self.install(), ("", ""))

    def test_asks_apt_for_the_missing_header_alone(self):
        compiler = write(self.dir / "cxx", "#!/bin/sh\n! grep -q xxhash.h\n")
        compiler.chmod(0o755)
        with mock.patch.dict(os.environ, CXX=str(compiler)):
            self.assertRegex(self.install()[1], r"--no-install-recommends libxxhash-dev\n$")

    def test_takes_cuda_from_conda_forge_when_there_is_no_toolkit(self):
        self.stand_in("cmake", f'[ "$1" = -P ] || exec {shutil.which("cmake")} "$@"\ntest -s {self.dir}/calls')
        self.assertRegex(self.install()[1], f"^micromamba create .*{self.dir}/cukiln/cuda .*conda-forge .*cuda-nvrtc-dev")

    def test_refuses_an_old_cmake(self):
        self.stand_in("cmake", "echo cmake version 3.9.6")
        self.assertRegex(self.install(status=1)[0], r"CMake 3\.25 or later.* is 3\.9\.6")


class Summary(unittest.TestCase):
    def summary_of(self, status, output, child="", required=()):
        return summary(f'<testsuite><testcase name="t" status="{status}">{child}<system-out>{output}</system-out>'
                       "</testcase></testsuite>", required)[0]

    def test_counts_the_cases_that_googletest_skipped(self):
        output = "a.cpp:1: Skipped\nno GPU\n[  PASSED  ] 3 tests.\n[  SKIPPED ] 2 tests, listed below:\n"
        self.assertEqual(self.summary_of("run", output), "2 skipped in t: no GPU\n3 passed, 0 failed, 2 skipped")

    def test_counts_the_cases_of_unittest(self):
        output = "x ... skipped 'no git'\n\nRan 7 tests in 1s\n\nFAILED (failures=1, errors=2, skipped=1)\n"
        self.assertEqual(self.summary_of("fail", output), "1 skipped in t: no git\n3 passed, 3 failed, 1 skipped")

    def test_a_crash_after_the_last_case_is_a_failure(self):
        self.assertEqual(self.summary_of("fail", "[  PASSED  ] 1 test.\n"), "1 passed, 1 failed, 0 skipped")

    def test_a_skipped_program_is_one_case(self):
        self.assertEqual(self.summary_of("notrun", "no GPU\n", '<skipped message="SKIP_RETURN_CODE=77"/>'),
                         "1 skipped in t: no GPU\n0 passed, 0 failed, 1 skipped")

    def test_a_missing_program_is_a_failure(self):
        self.assertEqual(self.summary_of("notrun", "", '<skipped message="Unable to find executable"/>'),
                         "0 passed, 1 failed, 0 skipped")

    def test_a_skip_for_want_of_what_is_required_is_a_failure(self):
        output = "x ... skipped 'needs Redis'\ny ... skipped 'no git'\n\nRan 3 tests in 1s\n\nOK (skipped=2)\n"
        self.assertEqual(self.summary_of("run", output, required=["redis", "nvcc"]),
                         "1 skipped in t: no git\nt may not be skipped here: needs Redis\n1 passed, 1 failed, 1 skipped")


class GpuSuite(unittest.TestCase):
    def test_only_a_suite_with_no_failure_counts_as_skipped(self):
        for script, required, status in [("true", "1", 0), ("false", "", 1), ("exit 77", "", 1),
                                         ("echo no GPU to test on >&2", "", 77), ("echo no GPU to test on", "1", 1),
                                         ("echo no GPU to test on; exit 1", "", 1),
                                         ("echo no GPU to test on; kill -KILL $$", "", 1)]:
            with self.subTest(script):
                run(ROOT / "tests/common/gpu_suite.sh", "sh", "-c", script, env={"CUKILN_REQUIRE_GPU": required},
                    status=status)

    def test_no_suite_is_skipped_by_a_pattern(self):
        lists = [path for folder in ("tests", "examples") for path in (ROOT / folder).rglob("CMakeLists.txt")]
        self.assertEqual([path for path in lists if "SKIP_REGULAR_EXPRESSION" in path.read_text()], [])
