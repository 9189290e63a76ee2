"""Compiling, which needs no GPU."""

import copy
import logging
import os
import pickle
import random
import re

import cukiln
import numpy
from harness import AXPY, ROOT, Case

VALUE = "template <auto V> constexpr auto value = V;\ntemplate <class T, int N> __global__ void k(T* out) { *out = N; }"


def program(code=AXPY, **options):
    return cukiln.Program(code, arch="sm_90", **options)


class Programs(Case):
    def test_a_kernel_describes_itself(self):
        info = program().kernel("axpy", numpy.float64).info
        self.assertEqual([(it.name, it.type, it.is_pointer, it.is_const, it.dtype) for it in info.params],
                         [("a", "double", False, False, "float64"), ("x", "const double*", True, True, "float64"),
                          ("y", "double*", True, False, "float64"), ("n", "int", False, False, "int32")])
        self.assertEqual((info.name, info.arch, info.origin), ("axpy<double>", "sm_90", "compiler"))
        self.assertIn(f".entry {info.symbol}", info.ptx)
        self.assertGreater(info.registers, 0)

    def test_all_the_template_arguments_cost_one_compile(self):
        values = program(VALUE)
        for args in ((numpy.float32, 7), (numpy.dtype("float32"), numpy.int8(7)), ("float", "7")):
            self.assertEqual(values.kernel("k", *args).name, "k<float, 7>")
        self.assertEqual(values.jit.stats().compiled, 1)

    def test_numbers_keep_their_values_as_text(self):
        chance = random.Random(2)
        numbers = [-2**63, 2**64 - 1, 0.1, 1e300, 5e-324, -0.0, numpy.float32(0.1), True, numpy.False_,
                   *(chance.getrandbits(62) - 2**61 for _ in range(4)), *(chance.uniform(-1, 1) * 10.0**it for it in (-30, 0, 30))]
        macros = program("", defines={f"V{at}": it for at, it in enumerate(numbers)})
        self.assertEqual([macros.constant(f"V{at}") for at in range(len(numbers))], numbers)

    def test_a_wrong_template_argument_is_refused(self):
        for wrong, why in ((float, "several C\\+\\+ types"), (numpy.longdouble, "no C\\+\\+ type"), (float("nan"), "no literal"),
                           (2**64, "64 bits"), (None, "no dtype"), ([1], "no dtype")):
            with self.subTest(why), self.refuses(why):
                program().kernel("axpy", wrong)

    def test_options(self):
        (self.dir / "inc").mkdir()
        (self.dir / "inc/a.h").write_text("constexpr int a = 1;")
        (self.dir / "beside.h").write_text("constexpr int b = 20;")
        (self.dir / "k.cu").write_bytes(b'\xef\xbb\xbf#include "a.h"\r\n#include "beside.h"\r\n#include "c.h"\r\n')
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.dir)
        made = cukiln.Program.from_file("k.cu", include_dirs="inc", headers={"c.h": "constexpr int c = 300;"},
                                        defines={"T": numpy.int16, "ON": None}, options="-DD=4000 --use_fast_math")
        os.chdir("/")
        self.assertEqual(made.constant("a + b + c + D + 10000 * sizeof(T) + 100000 * ON"), 124321)

    def test_linking(self):
        helper = cukiln.Program("__device__ int twice(int n) { return 2 * n; }", name="helper.cu")
        code = "__device__ int twice(int);\n__global__ void k(int* n) { *n = twice(*n); }"
        self.assertTrue(program(code, link=helper).kernel("k").module().cubin.startswith(b"\x7fELF"))
        with self.refuses("give its defines there"):
            program(code, link=cukiln.Program("", defines={"N": 1}))

    def test_errors(self):
        with self.assertRaises(cukiln.CompileError) as raised:
            program(b"__global__ void k() { nope(); } // caf\xe9", name="mine.cu").kernel("k")
        error = pickle.loads(pickle.dumps(raised.exception))
        self.assertRegex(error.log, r"mine\.cu.*nope")
        self.assertEqual(str(error), str(raised.exception))
        with self.assertRaisesRegex(cukiln.CompileError, "no kernel 'apxy'.*axpy"):
            program().kernel("apxy")
        for make, why in ((lambda: cukiln.Program(AXPY, arch="90x"), "90x"), (lambda: cukiln.Program(self.dir), "from_file"),
                          (lambda: cukiln.Program.from_file(self.dir / "nope.cu"), "nope.cu"),
                          (lambda: program(defines=[("N", 4)]), "defines takes text"), (lambda: program(headers={"a": ROOT}), "headers"),
                          (lambda: cukiln.Jit(workers=0), "workers"), (lambda: cukiln.Jit(cache_bytes=-1), "cache_bytes")):
            with self.subTest(why), self.refuses(why):
                make()
        with self.assertRaisesRegex(TypeError, "no option 'define'"):
            program(define={})

    def test_prefetch(self):
        values, seen = program(VALUE), []
        kernels = values.prefetch([("k", numpy.int32, 1), "k<float, 2>"], seen.append)
        self.assertEqual(([it.name for it in kernels], seen[-1]), (["k<int, 1>", "k<float, 2>"], 2))
        with self.assertRaises(ZeroDivisionError):
            values.prefetch(["k<int, 3>"], lambda done: 1 / 0)

    def test_a_new_program_sees_an_edit_and_an_old_one_does_not(self):
        header = self.dir / "n.h"
        programs = []
        for n in (1, 2):
            header.write_text(f"constexpr int n = {n};")
            programs.append(program('#include "n.h"', include_dirs=[self.dir]))
            self.assertEqual(programs[-1].constant("n"), n)
        self.assertEqual(programs[0].constant("n + 0"), 1)

    def test_copies(self):
        kernel = program(VALUE, defines={"N2": 2}).module([("k", "int", 1)]).kernel("k", "int", 1)
        self.assertEqual(pickle.loads(pickle.dumps(kernel)).info.ptx, kernel.info.ptx)
        self.assertIs(copy.deepcopy([kernel])[0], kernel)

    def test_a_pack_needs_no_compiler(self):
        record, pack = self.dir / "record", self.dir / "app.pack"
        program(jit=cukiln.Jit(record=record)).kernel("axpy", numpy.float32)
        self.command("pack", "--record", record, "--arch", "sm_90", "-o", pack)
        for given in (pack, pack.read_bytes()):
            packed = program(jit=cukiln.Jit(pack=given, disk_cache=False, may_compile=False))
            self.assertEqual(packed.kernel("axpy", numpy.float32).info.origin, "pack")
            with self.assertRaises(cukiln.UnavailableError):
                packed.kernel("axpy", numpy.float64)

    def test_the_log_goes_to_logging(self):
        with self.assertLogs("cukiln", logging.DEBUG) as log:
            program().kernel("axpy<float>")
        self.assertIn("axpy<float>", "".join(log.output))

    def test_the_command_and_the_package_have_one_version(self):
        declared = re.findall(r'^version = "(.*)"', (ROOT / "pyproject.toml").read_text(), re.MULTILINE)
        self.assertEqual(declared, [cukiln.__version__])
        self.assertIn(cukiln.__version__, self.command("--version").stdout)
