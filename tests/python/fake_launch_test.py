"""What a call of a kernel passes to the driver, and what it refuses."""

import ctypes
import enum
import random
import struct
import sys
import threading
from types import SimpleNamespace

import cukiln
import numpy
from fake import CPU, Array, FakeCase, OldArray, framework, new_stream
from harness import AXPY


def address(value):
    return struct.pack("Q", value)


class Arrays(FakeCase):
    def setUp(self):
        super().setUp()
        self.axpy = cukiln.Program(AXPY).kernel("axpy", numpy.float32)
        self.x, self.y = self.Tensor(), self.Tensor()

    def launch(self, x=None, y=None, **options):
        self.axpy(2.0, x or self.x, y or self.y, 64, grid=1, block=64, **options)

    def test_arguments_arrive(self):
        for kind in (self.Tensor, Array, OldArray):
            x, y = kind(offset=16), kind()
            self.launch(x, y)
            self.assertEqual(self.launched().params,
                             [struct.pack("f", 2), address(x.address + 16), address(y.address), struct.pack("i", 64)])

    def test_a_wrong_array_is_refused_by_the_name_of_its_parameter(self):
        for kind in (self.Tensor, Array):
            for wrong, why in ((kind("float64"), "a pointer to float64"), (kind("int32"), "a pointer to int32"),
                               (kind(place=CPU), "on the CPU"), (kind(place=10), "no CUDA device"),
                               (kind(strides=(2,)), r"not contiguous: its shape is \(64\) and its strides are \(2\)"),
                               (kind(shape=(8, 8), strides=(1, 8)), "not contiguous"), (kind(strides=(0,)), "not contiguous"),
                               (kind(flags=1), "read-only"), (kind(flags=2), "read-only"), (kind(address=0), "no memory"),
                               (kind(device=1), "on GPU 1, and another argument is on GPU 0"),
                               (kind("float128"), "dtype can't be checked")):
                with self.subTest(why), self.refuses(f"parameter 'y' of axpy<float> is 'float\\*', but got .*{why}"):
                    self.launch(y=wrong)
        self.assertEqual(self.take().launches, [])

    def test_what_is_no_array_is_refused(self):
        for wrong, why in ((numpy.ones(4, "float32"), "on the CPU"), ([1.0], "type list"), ("x", "type str"),
                           (self.x.address, "the integer.*cukiln.pointer"), (2**63 + 5, "the integer"), (1.5, "floating-point")):
            with self.subTest(why), self.refuses(f"parameter 'x' .*{why}"):
                self.axpy(2.0, wrong, self.y, 64, grid=1, block=64)

    def test_a_framework_that_refuses_is_quoted(self):
        class Unwilling(Array):
            def __dlpack__(self, **options):
                raise BufferError("it is sharded")

        with self.refuses("parameter 'x' .*can't be shared: it is sharded"):
            self.launch(Unwilling())

    def test_a_read_only_array_suits_a_const_pointer(self):
        x = self.Tensor(flags=1)
        self.launch(x)
        self.assertEqual(self.launched().params[1], address(x.address))

    def test_contiguity_is_as_numpy_defines_it(self):
        chance = random.Random(1)
        base = numpy.empty((3, 1, 4, 2), "float32")
        for _ in range(300):
            steps = tuple(slice(chance.choice((None, None, 1)), None, chance.choice((1, 1, 1, 2, -1))) for _ in base.shape)
            view = base[steps].transpose(chance.choice(((0, 1, 2, 3), (1, 0, 2, 3), (0, 1, 3, 2))))
            x = self.Tensor(shape=view.shape, strides=[it // 4 for it in view.strides], address=self.x.address)
            if view.flags.c_contiguous:
                self.launch(x)
            else:
                with self.refuses("not contiguous"):
                    self.launch(x)
                self.launch(cukiln.strided(x))
            self.assertEqual(self.launched().params[1], address(x.address))

    def test_each_way_around_a_check_keeps_the_others(self):
        bytes_ = self.Tensor("uint8", strides=(2,))
        with self.refuses("uint8"):
            self.launch(cukiln.strided(bytes_))
        with self.refuses("not contiguous"):
            self.launch(cukiln.pointer(bytes_))
        with self.refuses("float64"):
            self.launch(cukiln.pointer(self.x, numpy.float64))
        with self.refuses("read-only"):
            self.launch(y=cukiln.pointer(self.Tensor(flags=1)))
        with self.refuses("on the CPU"):
            self.launch(cukiln.strided(numpy.ones(4, "float32")))
        self.launch(cukiln.pointer(cukiln.strided(bytes_)), cukiln.pointer(self.y.address + 4, numpy.float32))
        self.assertEqual(self.launched().params[1:3], [address(bytes_.address), address(self.y.address + 4)])

    def test_an_array_must_be_aligned_for_the_elements_of_the_kernel(self):
        program = cukiln.Program("template <class T> __global__ void k(T* x) {}")
        for kind, fitting, wrong in (("float4", 32, 8), ("float2", 8, 4), ("float3", 4, 2), ("float", 4, 1)):
            program.kernel("k", kind)(self.Tensor(offset=fitting), problem=1)
            with self.refuses(f"parameter 'x' .*starts {wrong} bytes past"):
                program.kernel("k", kind)(self.Tensor(offset=wrong), problem=1)

    def test_it_runs_on_the_device_and_stream_of_its_arrays(self):
        self.Tensor.streams = {0: new_stream(0), 1: new_stream(1)}
        for device, arch in ((1, 80), (0, 90), (1, 80)):
            self.launch(self.Tensor(device=device), self.Tensor(device=device))
            records = self.take()
            self.assertEqual([(it.arch, it.stream) for it in records.launches], [(arch, self.Tensor.streams[device])])
            self.assertEqual(records.calls.count("cuCtxPushCurrent"), records.calls.count("cuCtxPopCurrent"))

    def test_a_chosen_stream_wins(self):
        self.Tensor.streams = {0: new_stream()}
        chosen = new_stream()
        for stream, handle in ((chosen, chosen), (SimpleNamespace(cuda_stream=chosen), chosen), (0, 0),
                               (SimpleNamespace(__cuda_stream__=lambda: (0, chosen)), chosen), (None, self.Tensor.streams[0])):
            self.launch(stream=stream)
            self.assertEqual(self.launched().stream, handle)

    def waits_and_launches(self):
        return [call for call in self.take().calls if call in ("cuStreamSynchronize", "cuLaunchKernel")]

    def test_it_waits_only_for_a_framework_that_would_not_see_the_order(self):
        self.Tensor.streams = {0: new_stream()}
        other, plain = framework(), Array()
        self.launch()
        self.take()
        self.launch()
        self.assertEqual(self.waits_and_launches(), ["cuLaunchKernel"])
        self.launch(plain)
        self.assertEqual(self.waits_and_launches(), ["cuLaunchKernel", "cuStreamSynchronize"])
        self.launch(plain, stream=0)
        self.assertEqual(self.waits_and_launches(), ["cuLaunchKernel"])
        self.assertEqual(plain.asked_for, [self.Tensor.streams[0], 1])
        self.launch(y=other())
        self.assertEqual(self.waits_and_launches(), ["cuStreamSynchronize", "cuLaunchKernel", "cuStreamSynchronize"])
        other.streams = self.Tensor.streams
        self.launch(y=other())
        self.assertEqual(self.waits_and_launches(), ["cuLaunchKernel"])

    def test_nothing_is_leaked(self):
        plain, wrong = Array(), self.Tensor(strides=(2,))
        watched = (self.x, plain, wrong, self.axpy)
        self.launch()
        before = [sys.getrefcount(it) for it in watched]
        for _ in range(20):
            self.launch(y=cukiln.strided(plain))
            self.axpy.prepare(2.0, self.x, plain, 64, problem=64)
            with self.refuses("contiguous"):
                self.launch(y=wrong)
        self.assertEqual([sys.getrefcount(it) for it in watched], before)
        self.assertEqual(self.Tensor.shared, 0)

    def test_threads_share_a_kernel(self):
        axpy = cukiln.Program(AXPY).kernel("axpy")
        arrays = [self.Tensor(dtype) for dtype in ("float32", "float64", "int32") * 2]

        def work(x):
            for _ in range(50):
                axpy(2, x, x, 64, problem=64)

        threads = [threading.Thread(target=work, args=(x,)) for x in arrays]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        launches = self.take().launches
        self.assertEqual((len(launches), len({it.symbol for it in launches})), (300, 3))


class Shapes(FakeCase):
    def setUp(self):
        super().setUp()
        self.kernel = cukiln.Program("__global__ void k() {}").kernel("k")

    def test_options_arrive(self):
        self.kernel(grid=[4, 2], block=(8, numpy.int64(4), 2), shared=100_000, cluster=2, priority=-1, dependent=True)
        it = self.launched()
        self.assertEqual((it.grid, it.block, it.shared, it.cluster, it.priority, it.dependent),
                         ([4, 2, 1], [8, 4, 2], 100_000, [2, 1, 1], -1, True))
        self.kernel(**{"GRID".lower(): 3, "block": 1, "cooperative": True})
        self.assertTrue(self.launched().cooperative)

    def test_a_problem_is_covered(self):
        for _ in range(2):  # before and after the kernel is loaded
            for options, grid, block in (({"problem": 5000}, [5, 1, 1], [1024, 1, 1]),
                                         ({"problem": (100, 50), "block": (32, 8)}, [4, 7, 1], [32, 8, 1]),
                                         ({"problem": 5000, "cluster": 4}, [8, 1, 1], [1024, 1, 1])):
                self.kernel(**options)
                it = self.launched()
                self.assertEqual((it.grid, it.block), (grid, block))
        self.kernel(problem=0)
        self.kernel(problem=(5, 0), block=32)
        self.assertEqual(self.take().launches, [])

    def test_a_problem_is_rounded_up_to_the_clusters_of_the_kernel(self):
        cukiln.Program("__global__ void __cluster_dims__(4, 1, 1) k() {}").kernel("k")(problem=1000, block=200)
        self.assertEqual(self.launched().grid, [8, 1, 1])

    def test_a_call_with_no_array_runs_on_the_current_gpu(self):
        with cukiln.device(1):
            self.kernel(problem=1)
        self.kernel(problem=1)
        self.assertEqual([it.arch for it in self.take().launches], [80, 90])
        with self.refuses("no GPU 2"), cukiln.device(2):
            pass
        with self.refuses("needs a cukiln.Kernel"):
            cukiln.Launch(print, (), {"problem": 1}).capture()

    def test_wrong_options_are_refused(self):
        for options, why in (({}, "needs grid="), ({"grid": 1}, "needs grid="), ({"block": 1}, "needs grid="),
                             ({"grid": 1, "problem": 1}, "not both"), ({"problem": -1}, "negative"),
                             ({"problem": 1, "block": 0}, "block"), ({"problem": 2.0}, "problem must be an integer"),
                             ({"problem": (1, 1, 1, 1)}, "one to three"), ({"problem": ()}, "one to three"),
                             ({"problem": 2**64}, "problem must be"), ({"problem": 2**62}, "grid"),
                             ({"grid": 2**32 + 1, "block": 1}, "grid"), ({"grid": 1, "block": 2048}, "block"),
                             ({"problem": 1, "shared": -1}, "shared must be"), ({"problem": 1, "stream": "s"}, "stream must be"),
                             ({"problem": 1, "cooperative": "no"}, "True or False"), ({"blocks": 1}, "no option 'blocks'")):
            with self.subTest(options), self.refuses(why):
                self.kernel(**options)
        with self.refuses("takes 0 arguments"):
            self.kernel(1, problem=1)
        self.assertEqual(self.take().launches, [])


class Values(FakeCase):
    PRELUDE = """#include <cuda_fp16.h>
        struct Inner { short s[2]; };
        struct Params { double scale; int n; Inner inner; const float* x; };
        template <class T> __global__ void take(T value) {}"""
    PARAMS = numpy.dtype([("scale", "f8"), ("n", "i4"), ("inner", [("s", "i2", 2)]), ("x", "u8")], align=True)

    def setUp(self):
        super().setUp()
        self.program = cukiln.Program(self.PRELUDE)

    def passed(self, kind, value):
        self.program.kernel("take", kind)(value, problem=1)
        return self.launched().params[0]

    def test_numbers_are_converted(self):
        three = enum.IntEnum("Mode", {"three": 3}).three
        for kind, value, layout, expected in (
                ("int", numpy.int8(-3), "i", -3), ("int", three, "i", 3), ("int", numpy.array(7), "i", 7), ("float", 3, "f", 3),
                ("float", numpy.float16(1.5), "f", 1.5), ("float", numpy.float64(0.1), "f", 0.1), ("__half", 0.1, "e", 0.1),
                ("bool", True, "?", True), ("bool", numpy.True_, "?", True), ("unsigned long", 2**64 - 1, "Q", 2**64 - 1),
                ("unsigned long", numpy.uint64(2**63), "Q", 2**63), ("float*", None, "Q", 0)):
            with self.subTest(kind=kind, value=value):
                self.assertEqual(self.passed(kind, value), struct.pack(layout, expected))
        self.assertEqual(self.passed("float2", 1 + 2j), struct.pack("ff", 1, 2))
        self.assertEqual(self.passed("double2", numpy.complex64(1 + 2j)), struct.pack("dd", 1, 2))

    def test_a_number_that_would_change_is_refused(self):
        for kind, value in (("int", 2**31), ("int", 2.0), ("int", numpy.float32(2)), ("unsigned long", -1), ("int", None),
                            ("unsigned long", 2**64), ("unsigned long", -2**64), ("float", 1e300), ("float2", 1e300j),
                            ("bool", 2), ("int2", 1j), ("float", numpy.timedelta64(1, "s"))):
            with self.subTest(kind=kind, value=value), self.refuses("parameter 'value'"):
                self.passed(kind, value)

    def test_structs_arrive(self):
        class Params(ctypes.Structure):
            _fields_ = (("scale", ctypes.c_double), ("n", ctypes.c_int), ("s", ctypes.c_short * 2), ("x", ctypes.c_uint64))

        array = numpy.array([(0.5, 7, ([1, 2],), 4096)], self.PARAMS)
        for value in (array[0], array, array.reshape(()), array.tobytes(), Params(0.5, 7, (1, 2), 4096)):
            self.assertEqual(self.passed("Params", value), struct.pack("dihhQ", 0.5, 7, 1, 2, 4096))

    def test_another_struct_is_refused(self):
        for fields, why in (([("scale", "f8"), ("n", "f4"), ("s", "i2", 2), ("x", "u8")], "member 'n' at byte 8 is int32.* with bytes$"),
                            ([("scale", "f8")], "24 bytes"), ([("scale", ">f8")], "byte order"), ([("scale", "O")], "no dtype object")):
            with self.subTest(why), self.refuses(f"parameter 'value' .*{why}"):
                self.passed("Params", numpy.zeros((), fields))

    def test_an_array_of_structs_is_compared(self):
        memory = self.Tensor("uint8")
        self.assertEqual(self.passed("Params*", cukiln.pointer(memory, self.PARAMS)), address(memory.address))
        with self.refuses("parameter 'value'"):
            self.passed("Inner*", cukiln.pointer(memory, self.PARAMS))

    def test_many_arguments(self):
        x = self.Tensor()
        cukiln.Program("template <class... Ts> __global__ void k(Ts... values) {}").kernel("k")(*[x, 1.5, 7] * 60, problem=1)
        self.assertEqual(self.launched().params, [address(x.address), struct.pack("d", 1.5), struct.pack("q", 7)] * 60)
