"""Variables, capture and tuning, as far as a driver that computes nothing can show them."""

import json
import os
import signal

import cukiln
import numpy
from fake import FakeCase, allocate, new_stream
from harness import AXPY, SLOW


class Variables(FakeCase):
    def setUp(self):
        super().setUp()
        self.module = cukiln.Program("""#include <cuda_bf16.h>
            struct Pair { int n; float scale; };
            __constant__ float gain; __constant__ short table[2][3]; __device__ Pair pairs[2]; __device__ Pair pair;
            __device__ float* data; __device__ __nv_bfloat16 small; __device__ bool flag;
            __global__ void k(float* out) { *out = gain + table[1][2] + pairs[1].n + pair.n + *data + float(small) + flag; }
        """).module()

    def test_values_come_back(self):
        for name, value in (("gain", 2), ("gain", numpy.float32(2.5)), ("small", 1.5), ("flag", True),
                            ("table", [[1, 2, 3], [4, 5, 6]]), ("table", numpy.arange(12).reshape(2, 6)[:, ::2])):
            self.module.write(name, value)
            self.assertEqual(self.module.read(name).tolist(), numpy.asarray(value).tolist())
        self.assertEqual((self.module.read("table").dtype, self.module.read("gain", numpy.float64).dtype), ("int16", "float64"))

    def test_structs_and_pointers(self):
        pairs, x = numpy.array([(1, 0.5), (2, 1.5)], [("n", "i4"), ("scale", "f4")]), self.Tensor()
        self.module.write("pairs", pairs)
        self.module.write("pair", pairs[1])
        self.module.write("data", x)
        self.assertEqual(self.module.read("pairs", pairs.dtype).tolist(), pairs.tolist())
        self.assertEqual(self.module.read("pair", pairs.dtype).tolist(), (2, 1.5))
        self.assertEqual(self.module.read("data", numpy.uint64), x.address)

    def test_wrong_values_are_refused(self):
        for name, value in (("gain", [1, 2]), ("gain", "2"), ("table", [[1.5] * 3] * 2), ("table", [2**20] * 6),
                            ("table", [[1], [1, 2]]), ("data", self.Tensor("int32")), ("data", self.Tensor(strides=(2,))),
                            ("pair", numpy.zeros((), [("scale", "f4"), ("n", "i4")])), ("table", self.Tensor("int16")), ("nope", 1)):
            with self.subTest(name=name, value=value), self.refuses(f"'{name}'"):
                self.module.write(name, value)
        with self.refuses("needs a dtype"):
            self.module.read("pair")


class Capture(FakeCase):
    def tensors(self):
        pool = allocate(1 << 20)
        return [self.Tensor("float64", (4, 16), address=pool + 512 * at) for at in (1, 2)]

    def check_job(self, path):
        job = json.loads(path.read_text())
        self.assertEqual({name: (it["dtype"], it["shape"]) for name, it in job["buffers"].items()},
                         {"x": ("float64", [4, 16]), "y": ("float64", [4, 16])})
        self.command("run", path, "--dry-run")

    def test_buffers_have_the_dtypes_and_shapes_of_the_tensors(self):
        launch = cukiln.Program(AXPY).kernel("axpy").prepare(2.0, *self.tensors(), 64, problem=64)
        self.assertEqual(self.take().launches, [])
        self.check_job(launch.capture(self.dir))
        self.assertEqual(len(self.take().launches), 1)

    def test_a_tensor_does_not_bound_an_address_that_falls_inside_it(self):
        matrix = allocate(4096)
        row = self.Tensor(shape=(4,), address=matrix)
        path = cukiln.Program(AXPY).kernel("axpy").prepare(2.0, row, cukiln.pointer(matrix), 4, problem=4).capture(self.dir)
        sizes = {file.name: numpy.load(file).nbytes for file in path.with_suffix(".files").glob("?.npy")}
        self.assertEqual(sizes, {"x.npy": 16, "y.npy": 4096})

    def test_the_environment_can_ask_for_it(self):
        self.set_env(CUKILN_CAPTURE="axpy", CUKILN_CAPTURE_DIR=str(self.dir))
        with self.assertLogs("cukiln", "WARNING") as log:
            cukiln.Program(AXPY).kernel("axpy")(2.0, *self.tensors(), 64, problem=64)
        self.assertIn("captured axpy<double>", log.output[-1])
        self.check_job(self.dir / "axpy.json")


class Tuning(FakeCase):
    SOURCE = "template <int N, class T> __global__ void k(T* out) { static_assert(N != 3, \"not three\"); }"

    def test_it_searches_on_the_device_and_stream_of_the_arrays_and_only_once(self):
        self.Tensor.streams = {1: new_stream(1)}
        program, out = cukiln.Program(self.SOURCE), self.Tensor(device=1)

        def search():
            return cukiln.tune({"N": [1, 2, 3, 4], "block": [32, (64, 32)]}, {"shape": (8, 8)},
                               lambda it: program.kernel("k", it["N"]).prepare(out, problem=64, block=it["block"]),
                               constraints="N != 2", may_differ="out")

        result = search()
        self.assertEqual({(it.arch, it.stream) for it in self.take().launches if it.symbol.startswith("_Z1k")},
                         {(80, self.Tensor.streams[1])})
        self.assertEqual((result.timed, result.best["block"]), (2, 32))
        reasons = {(it["N"], it["block"]): why for it, why in result.rejected}
        self.assertEqual(set(reasons), {(1, (64, 32)), (3, 32), (3, (64, 32)), (4, (64, 32))})
        self.assertIn("not three", reasons[3, 32])
        again = search()
        self.assertEqual((again.timed, again.best, self.take().launches), (0, result.best, []))
        again.launch()
        self.assertIn(f"Li{result.best['N']}E", self.launched().symbol)

    def test_blocks(self):
        kernel = cukiln.Program(self.SOURCE).kernel("k", 1)
        result = cukiln.tune_block(kernel.prepare(self.Tensor(), problem=(64, 4)), may_differ=["out"])
        self.take()
        result.launch()
        self.assertEqual(tuple(self.launched().block), result.best["block"])
        with self.refuses("problem="):
            cukiln.tune_block(kernel.prepare(self.Tensor(), grid=1, block=1))

    def test_an_error_of_the_function_leaves_the_search(self):
        kernel, out = cukiln.Program(self.SOURCE).kernel("k", 1), self.Tensor()
        with self.assertRaises(ZeroDivisionError):
            cukiln.tune({"N": [1, 0]}, {}, lambda it: kernel.prepare(out, problem=64 // it["N"]), may_differ="out")
        with self.assertRaisesRegex(TypeError, "prepare"):
            cukiln.tune({"N": [1]}, {}, lambda it: kernel(out, problem=64))

    def test_ctrl_c_stops_the_compiles_of_a_search(self):
        program, out = cukiln.Program(SLOW), self.Tensor("int64")

        def make_launch(it):
            if it["N"] == 1:
                os.kill(os.getpid(), signal.SIGINT)
            return program.kernel("slow", it["N"]).prepare(out, problem=1)

        with self.assertRaises(KeyboardInterrupt):
            cukiln.tune({"N": [0, 1, 2]}, {}, make_launch, may_differ="out")
        self.assertEqual({it.symbol for it in self.take().launches if "slow" in it.symbol}, {"_Z4slowILi0EEvPl"})
        self.assertEqual(program.jit.stats().failed, 0)


class Forks(FakeCase):
    def test_a_child_can_launch_a_program_that_its_parent_made(self):
        self.script("""
            import multiprocessing, cukiln
            program = cukiln.Program("__global__ void k() {}")
            child = multiprocessing.get_context("fork").Process(target=lambda: program.kernel("k")(problem=1))
            child.start()
            child.join()
            assert child.exitcode == 0
        """)

    def test_exit_while_daemon_threads_launch(self):
        for _ in range(8):
            done = self.script("""
                import threading, time, cukiln
                kernel = cukiln.Program("__global__ void k() {}").kernel("k")
                def work():
                    while True:
                        kernel(problem=0)
                        try:
                            kernel("wrong", problem=0)
                        except cukiln.ArgumentError:
                            pass
                for _ in range(3):
                    threading.Thread(target=work, daemon=True).start()
                time.sleep(0.05)
            """)
            self.assertEqual(done.stderr, "")
