"""Compiles hard cases with cukiln and with nvcc, and compares the code of each kernel.

A file in cases/same must give nvcc's code with no warning. One in cases/library checks itself with
static_assert, and must compile under both. One in cases/refused is beyond cukiln, and must give an
error with the words of its first line. Each line of cases/questions.txt is a condition that holds
under nvcc and that cukiln can't decide, with the words of its error.
"""
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

CASES = Path(__file__).parent / "cases"


def kernels_in(ptx):
    """The instructions of each C kernel, without its casts of addresses and its numbering."""
    kernels = {}
    for name, body in re.findall(r"\.entry (?!_Z)(\w+)\((.*?)^\}", ptx, re.DOTALL | re.MULTILINE):
        body = re.sub(r"//.*|\.reg .*|cvta.*|\$L__\w+|(?<=%)([a-z]+)\d+", lambda m: m[1] or "", body)
        kernels[name] = [" ".join(line.split()) for line in body.splitlines() if line.strip()]
    return kernels


def flags_of(case):
    return "".join(re.findall(r"\A// flags: (.*)", case.read_text())).split()


def questions():
    return [line.split(" | ") for line in (CASES / "questions.txt").read_text().splitlines()]


class Differential(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.ptx = Path(folder.name) / "out.ptx"
        self.env = {**os.environ, "CUKILN_CACHE_DIR": folder.name}

    def run_compiler(self, *command):
        self.ptx.write_text("")
        done = subprocess.run(command, env=self.env, capture_output=True, text=True, check=False)
        return done, kernels_in(self.ptx.read_text())

    def nvcc(self, case, *more):
        return self.run_compiler(
            "nvcc", "-arch=sm_90", "--expt-relaxed-constexpr", "-ptx", "-o", self.ptx, case, *more)

    def cukiln(self, case, *more):
        return self.run_compiler(
            os.environ["CUKILN"], "compile", case, "--arch", "compute_90", "--ptx", self.ptx, *more)

    @unittest.skipUnless(shutil.which("nvcc"), "there is no nvcc to compare with")
    def test_kernels_are_those_of_nvcc(self):
        for case in sorted((CASES / "same").glob("*.cu")):
            with self.subTest(case.name):
                done, expected = self.nvcc(case)
                self.assertTrue(expected, done.stderr)
                done, actual = self.cukiln(case)
                self.assertEqual(done.stderr, "")
                self.assertEqual(sorted(actual), sorted(expected))
                self.assertNotRegex(self.ptx.read_text(), r"\.global .* _ZN\d+__cukiln_")
                for name, code in expected.items():
                    with self.subTest(name):
                        self.assertEqual(actual[name], code)

    def test_the_standard_library_is_the_hosts(self):
        for case in sorted((CASES / "library").glob("*.cu")):
            with self.subTest(case.name):
                done, _ = self.cukiln(case, *(f"--option={flag}" for flag in flags_of(case)))
                self.assertEqual((done.returncode, done.stderr), (0, ""))

    @unittest.skipUnless(shutil.which("nvcc"), "there is no nvcc to compare with")
    def test_nvcc_agrees_with_the_library_cases(self):
        for case in sorted((CASES / "library").glob("*.cu")):
            with self.subTest(case.name):
                done, _ = self.nvcc(case, *flags_of(case))
                self.assertEqual(done.returncode, 0, done.stderr)

    def test_the_rest_is_refused(self):
        cases = sorted((CASES / "refused").glob("*.cu"))
        self.assertTrue(cases)
        for case in cases:
            with self.subTest(case.name):
                done, _ = self.cukiln(case)
                self.assertEqual(done.returncode, 3)
                self.assertIn(case.read_text().splitlines()[0].removeprefix("// "), done.stderr)
                self.assertRegex(done.stderr, rf"{case.name}\(\d+\): (note|error)")

    def source_with(self, lines):
        case = self.ptx.with_name("question.cu")
        case.write_text("\n".join([f'#include "{CASES.resolve()}/host_types.cuh"', *lines, ""]))
        return case

    def test_what_depends_on_a_host_type_is_refused(self):
        for condition, words in questions():
            with self.subTest(condition):
                done, _ = self.cukiln(self.source_with([f"VALUE(k, {condition})"]))
                self.assertEqual(done.returncode, 3)
                self.assertIn(words, done.stderr)
                self.assertIn("question.cu", done.stderr)

    @unittest.skipUnless(shutil.which("nvcc"), "there is no nvcc to compare with")
    def test_nvcc_answers_the_questions(self):
        done, _ = self.nvcc(self.source_with(f"static_assert({it});" for it, _ in questions()))
        self.assertEqual(done.returncode, 0, done.stderr)
