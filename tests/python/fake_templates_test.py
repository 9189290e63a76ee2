"""Template arguments that are deduced from a launch's arguments."""

import pickle
import subprocess

import cukiln
import numpy
from fake import CPU, FakeCase
from harness import AXPY

SOURCE = AXPY + """
#define RESTRICT __restrict__
namespace ops {
template <typename In, int Tile, class Out, class Sum = In, bool Fast = true>
__global__ void convert(const In* RESTRICT in, Out out[]) {}
}
template <class T, int N = 4, class Index = int> __global__ void fill(T* out, T value, Index n) {}
template <class Policy, class T> __global__ void hidden(T* out) {}
template <class T> struct Box { T value; };
template <class T> __global__ void boxed(Box<T>* out) {}
template <int N = 3> __global__ void defaults() {}
template <class T> __global__ void twin(T* a) {}
template <class T> __global__ void twin(T* a, T* b) {}
template <class T> __global__ void two(T a, T b) {}
template <class Out = short> __global__ void optional(Out* out) {}
template <class T> __global__ void both(T* a) {}
__global__ void both(int n) {}
"""


class Deduction(FakeCase):
    def setUp(self):
        super().setUp()
        self.program = cukiln.Program(SOURCE)

    def name_of(self, kernel, *args):
        kernel(*args, problem=1)
        text = subprocess.run(["c++filt", self.launched().symbol], capture_output=True, text=True, check=True).stdout
        return text.removeprefix("void ").rpartition("(")[0].replace(" >", ">")

    def test_each_dtype_gives_its_type(self):
        axpy = self.program.kernel("axpy")
        for dtype, name in (("float32", "float"), ("float64", "double"), ("int8", "signed char"), ("int64", "long"),
                            ("uint32", "unsigned int"), ("float16", "__half"), ("float32", "float")):
            x = self.Tensor(dtype)
            self.assertEqual(self.name_of(axpy, 2, x, x, 64), f"axpy<{name}>")
        z = self.Tensor("complex64")
        self.assertRegex(self.name_of(axpy, 2j, z, z, 64), "complex<float>")
        axpy(numpy.float32(2.5), z, z, 64, problem=1)
        self.assertEqual(self.launched().params[0], numpy.complex64(2.5).tobytes())

    def test_given_arguments_leave_the_rest_to_be_deduced(self):
        x, y = self.Tensor("int32"), self.Tensor("float64")
        for args, named, expected in (((8,), {}, "int, 8, double, int, true"), ((), {"Tile": 8}, "int, 8, double, int, true"),
                                      ((numpy.int32, 8), {}, "int, 8, double, int, true"),
                                      ((8, False), {}, "int, 8, double, int, false"),
                                      ((8,), {"Sum": "long"}, "int, 8, double, long, true")):
            self.assertEqual(self.name_of(self.program.kernel("ops::convert", *args, **named), x, y), f"ops::convert<{expected}>")

    def test_an_array_or_a_default_decides_before_a_number_of_python(self):
        fill, x = self.program.kernel("fill"), self.Tensor()
        self.assertEqual(self.name_of(fill, x, 1.0, 5), "fill<float, 4, int>")
        self.assertEqual(self.name_of(fill, x, 1.0, numpy.int64(5)), "fill<float, 4, long>")
        self.assertEqual(self.name_of(fill, x, 1, numpy.int16(5)), "fill<float, 4, short>")

    def test_a_number_never_decides_for_arrays_with_no_dtype(self):
        x = cukiln.pointer(self.Tensor())
        with self.refuses("'T' of axpy can't be deduced: it needs an argument with a dtype for 'x' or 'y'"):
            self.program.kernel("axpy")(2.0, x, x, 64, problem=64)

    def test_numbers_and_defaults_decide_where_there_is_no_array(self):
        self.assertEqual(self.name_of(self.program.kernel("two"), 1, 2.5), "two<double>")
        self.assertEqual(self.name_of(self.program.kernel("two"), 2.5, numpy.float32(1)), "two<float>")
        self.assertEqual(self.name_of(self.program.kernel("optional"), None), "optional<short>")

    def test_a_64_bit_integer_suits_the_atomic_functions(self):
        program = cukiln.Program("template <class T> __global__ void k(T* sum) { atomicAdd(sum, 1); }")
        self.assertEqual(self.name_of(program.kernel("k"), self.Tensor("uint64")), "k<unsigned long long>")
        self.assertEqual(program.kernel("k", numpy.uint64).name, "k<unsigned long long>")
        with self.assertRaisesRegex(cukiln.CompileError, "k<long>"):
            program.kernel("k", numpy.int64)

    def test_overloads(self):
        twin, x = self.program.kernel("twin"), self.Tensor()
        twin(x, problem=1)
        twin(x, x, problem=1)
        self.assertEqual([len(it.params) for it in self.take().launches], [1, 2])
        self.assertEqual(self.program.kernel("both").info.params[0].type, "int")

    def test_a_template_with_nothing_to_deduce_is_compiled_at_once(self):
        self.assertIn(".entry", self.program.kernel("defaults").info.ptx)
        self.assertEqual(self.program.kernel("axpy", T=numpy.float32).name, "axpy<float>")

    def test_what_cannot_be_deduced_is_named(self):
        for name, args, named, why in (("hidden", (), {}, "'Policy' of hidden can't be deduced"),
                                       ("boxed", (), {}, "'T' of boxed can't be deduced"),
                                       ("ops::convert", (), {}, "'Tile'"), ("axpy", (), {"U": 1}, "no template parameter 'U'"),
                                       ("fill", (1, 2), {}, "no template parameter left for 2")):
            with self.subTest(why), self.refuses(why):
                self.program.kernel(name, *args, **named)
        with self.refuses("'T' of twin can't be deduced: it needs an argument with a dtype for 'a'"):
            self.program.kernel("twin")(None, problem=1)
        with self.refuses("deduced at each launch"):
            _ = self.program.kernel("axpy").info

    def test_a_wrong_call_names_its_parameter(self):
        axpy, x = self.program.kernel("axpy"), self.Tensor()
        with self.refuses("parameter 'y' of axpy<float> is 'float\\*', but got a pointer to float64"):
            axpy(2.0, x, self.Tensor("float64"), 64, problem=64)
        with self.refuses("parameter 'x' of axpy got an array on the CPU"):
            axpy(2.0, self.Tensor(place=CPU), x, 64, problem=64)
        with self.refuses("parameter 'y' .*read-only"):
            axpy(2.0, x, self.Tensor(flags=1), 64, problem=64)
        with self.refuses(r"axpy takes 4 arguments \(a, x, y, n\), but got 2"):
            axpy(2.0, x, problem=64)

    def test_constants_apply_to_each_type_and_survive_pickling(self):
        axpy = pickle.loads(pickle.dumps(self.program.kernel("axpy").specialize("n", max_variants=2)))
        x, y = self.Tensor(), self.Tensor("float64")
        for array, n in ((x, 1), (x, 2), (y, 1), (x, 1)):
            axpy(2.0, array, array, n, problem=64)
        self.assertEqual(len({it.symbol for it in self.take().launches}), 3)
        with self.refuses("limit of 2 variants"):
            axpy(2.0, x, x, 3, problem=64)
