"""PyTorch's tensors, streams, graphs and compiler."""

import copy
import json
import pickle
import threading

import cukiln
import numpy
from harness import AXPY, ROOT, GpuCase


class TorchCase(GpuCase):
    def setUp(self):
        super().setUp()
        self.torch = self.framework("torch")
        self.axpy = cukiln.Program(AXPY).kernel("axpy")

    def full(self, value, n=1000, dtype=None):
        return self.torch.full((n,), value, dtype=dtype or self.torch.float32, device="cuda")

    def assert_all(self, tensor, value):
        self.assertEqual(set(tensor.flatten().tolist()), {value})


class Launches(TorchCase):
    def test_each_dtype(self):
        torch = self.torch
        for dtype in (torch.float32, torch.float64, torch.float16, torch.bfloat16, torch.int8, torch.int32, torch.int64):
            x, y = self.full(3, dtype=dtype), self.full(1, dtype=dtype)
            self.axpy(2, x, y, 1000, problem=1000)
            self.assert_all(y, 7)
        x, y = self.full(3j, dtype=torch.complex64), self.full(1, dtype=torch.complex64)
        self.axpy(2j, x, y, 1000, problem=1000)
        self.assert_all(y, -5)
        widen = cukiln.Program("template <class T> __global__ void k(const T* x, float* y) { *y = float(*x); }").kernel("k")
        for dtype in (torch.float8_e4m3fn, torch.float8_e5m2, torch.bool):
            y = self.full(0, 1)
            widen(self.full(1, 1).to(dtype), y, problem=1)
            self.assert_all(y, 1)

    def test_it_follows_the_current_stream_on_any_thread(self):
        torch, results = self.torch, []
        self.axpy(2.0, self.full(0), self.full(0), 1, problem=1)  # A load would wait for the stream.

        def work():
            with torch.cuda.stream(torch.cuda.Stream()):
                x, y = self.full(0), self.full(1)
                torch.cuda._sleep(100_000_000)
                x += 3
                self.axpy(2.0, x, y, 1000, problem=1000)
                results.append(set(y.tolist()))

        work()
        x, y = self.full(3), self.full(1)
        for target in (work, lambda: self.axpy(2.0, x, y, 1000, problem=1000)):
            thread = threading.Thread(target=target)
            thread.start()
            thread.join()
        self.assertEqual([*results, set(y.tolist())], [{7}] * 3)

    def test_wrong_tensors_are_refused(self):
        torch, x = self.torch, self.full(1)
        with torch._subclasses.FakeTensorMode():
            fake = torch.empty(1000, device="cuda")
        for wrong, why in ((x.double(), "float64"), (x.cpu(), "CPU"), (x.cpu().pin_memory(), "CPU"), (x[::2], "contiguous"),
                           (x.view(10, 100).T, "contiguous"), (x[:1].expand(9), "contiguous"), (x.to_sparse(), "shared"),
                           (x.to("meta"), ""), (fake, ""), (cukiln.strided(x.cfloat().conj().imag), "neg bit"),
                           (x.cfloat().conj().imag[:1], "neg bit"), (cukiln.strided(x.cfloat().conj().imag[:, None]), "neg bit")):
            with self.subTest(why), self.refuses(f"parameter 'y' .*{why}"):
                self.axpy(2.0, x, wrong, 1, problem=1)
        with self.refuses("parameter 'x' .*conj bit"):
            self.axpy(2j, x.cfloat().conj(), x.cfloat(), 1, problem=1)

    def test_views_parameters_and_empty_tensors(self):
        x, y = self.torch.nn.Parameter(self.full(3)), self.full(1, 10)
        self.axpy(2.0, x, y[5:], 5, problem=5)
        self.axpy(2.0, x[0], cukiln.strided(y[1::2]), 1, problem=1)
        self.axpy(2.0, x[:0], y[:0], 0, problem=0)
        self.assertEqual(y.tolist(), [1, 7, 1, 1, 1, 7, 7, 7, 7, 7])

    def test_a_struct_of_addresses_follows_the_current_stream(self):
        torch = self.torch
        kernel = cukiln.Program("struct P { int n; float* y; }; __global__ void k(P p) { *p.y += p.n; }").kernel("k")
        kernel.load()
        with torch.cuda.stream(torch.cuda.Stream()):
            y = self.full(0, 1)
            torch.cuda._sleep(100_000_000)
            y.fill_(3)
            kernel(numpy.array((4, y.data_ptr()), numpy.dtype([("n", "i4"), ("y", "u8")], align=True)), problem=1)
            self.assert_all(y, 7)

    def test_graph_capture_from_the_first_launch_on(self):
        graph, x, y = self.torch.cuda.CUDAGraph(), self.full(3), self.full(1)
        with self.torch.cuda.graph(graph):
            self.axpy(2.0, x, y, 1000, problem=1000)
            self.axpy.specialize("n")(1.0, x, y, 1000, problem=1000)
        self.assert_all(y, 1)
        del self.axpy
        graph.replay()
        graph.replay()
        self.assert_all(y, 19)

    def test_cub_with_whatever_headers_pytorch_brought(self):
        total = cukiln.Program("""#include <cub/block/block_reduce.cuh>
            template <class T> __global__ void total(T* x) {
              const T sum = cub::BlockReduce<T, 128>().Sum(x[threadIdx.x]);
              if (threadIdx.x == 0) x[0] = sum;
            }""").kernel("total")
        x = self.full(3, 128)
        total(x, grid=1, block=128)
        self.assertEqual(x[0].item(), 384)

    def test_pytorch_before_the_exchange_api(self):
        self.script("""
            import cukiln, torch
            del torch.Tensor.__dlpack_c_exchange_api__
            axpy = cukiln.Program(AXPY).kernel("axpy", torch.float32)
            axpy.load()
            with torch.cuda.stream(torch.cuda.Stream()):
                x, y = torch.ones(9, device="cuda", requires_grad=True), torch.zeros(9, device="cuda")
                torch.cuda._sleep(100_000_000)
                y.fill_(5)
                axpy(2.0, x, y, 9, problem=9)
                assert y.tolist() == [7] * 9
        """)

    def test_a_fault_is_a_driver_error(self):
        done = self.script("""
            import cukiln
            cukiln.Program("__global__ void k() { __trap(); }").kernel("k")(problem=1)
            try:
                cukiln.synchronize()
            except cukiln.DriverError as error:
                print(error.sticky, error.call)
        """)
        self.assertEqual(done.stdout, "True cuStreamSynchronize\n")


class CustomOps(TorchCase):
    def test_opcheck(self):
        for kernel in (self.axpy, cukiln.Program(AXPY).kernel("axpy<float>")):
            op = kernel.custom_op().op
            self.assertEqual([it.name for it in op._opoverload._schema.arguments if it.is_write], ["arg2"])
            results = self.torch.library.opcheck(op, (2.0, self.full(3), self.full(1), 1000), {"problem": [1000]})
            self.assertEqual(set(results.values()), {"SUCCESS"})

    def test_compile_with_static_and_dynamic_shapes_and_graphs(self):
        torch, axpy = self.torch, self.axpy.custom_op("cukiln_test::axpy")

        def model(x):
            y = x + 1
            axpy(2.0, x, y, x.numel(), problem=x.numel())
            axpy(1.0, y * 2, y[1:], 1, grid=1, block=(32, 1))
            return y * 2

        for options in ({}, {"dynamic": True}, {"mode": "reduce-overhead"}):
            torch.compiler.reset()
            compiled = torch.compile(model, fullgraph=True, **options)
            for n in (1000, 1000, 1000, 5000, 70):
                self.assertEqual(compiled(self.full(3, n)).tolist(), [20, 60] + [20] * (n - 2))

    def test_an_eager_call_bypasses_the_op_and_a_trace_does_not(self):
        from torch.fx.experimental.proxy_tensor import make_fx
        axpy, x, y = self.axpy.custom_op(), self.full(3), self.full(1)
        with self.torch.profiler.profile(activities=[self.torch.profiler.ProfilerActivity.CPU]) as profile:
            axpy(2.0, x, y, 1000, problem=1000)
        self.assertEqual([it.name for it in profile.events() if "cukiln" in it.name], [])
        self.assert_all(y, 7)
        self.assertIn("cukiln.axpy", make_fx(lambda x, y: axpy(2.0, x, y, 1000, problem=1000))(x, y).code)

    def test_autograd_notices_an_eager_write(self):
        y = self.full(0).requires_grad_().exp()
        self.axpy.custom_op()(2.0, self.full(1), y, 1000, problem=1000)
        with self.assertRaisesRegex(RuntimeError, "modified by an inplace operation"):
            y.sum().backward()

    def test_copies_and_torchscript_launch_it_too(self):
        axpy = pickle.loads(pickle.dumps(copy.deepcopy(self.axpy.custom_op())))

        def model(x):
            y = x + 1
            axpy(2.0, x, y, 1000, problem=1000)
            return y

        self.assert_all(self.torch.jit.trace(model, self.full(0))(self.full(3)), 10)

    def test_a_kernel_that_cannot_be_an_op_is_refused(self):
        program = cukiln.Program("__global__ void reads(const int* x) {} __global__ void pair(int2 p, int* y) {}")
        for name, why in (("reads", "no pointer that it may write"), ("pair", "'p' of pair is a struct")):
            with self.refuses(why):
                program.kernel(name).custom_op()


class Tools(TorchCase):
    def test_variables_and_constants(self):
        program = cukiln.Program("""__constant__ float weights[2]; __device__ int calls;
            template <class T> __global__ void k(T* y, int n) { y[0] = weights[0] + weights[1] * n; ++calls; }""")
        program.module().write("weights", [1, 0.5])
        kernel, y = program.kernel("k", self.torch.float32), self.full(0, 1)
        kernel(y, 4, problem=1)
        self.assertEqual((y.item(), kernel.module().read("calls")), (3, 1))
        x, y = self.full(3), self.full(1)
        self.axpy.specialize("a", "n")(2.0, x, y, 500, problem=1000)
        self.assertEqual(y.tolist(), [7] * 500 + [1] * 500)

    def test_a_capture_replays(self):
        x, y = (self.torch.rand(30, 20, device="cuda").bfloat16() for _ in range(2))
        job = self.axpy.prepare(2.0, x, y, 600, problem=600).capture(self.dir)
        self.assertEqual([(it["dtype"], it["shape"]) for it in json.loads(job.read_text())["buffers"].values()],
                         [("bfloat16", [30, 20])] * 2)
        self.command("run", job, "--check")

    def test_tuning_rejects_a_wrong_result_and_touches_no_other_tensor(self):
        torch = self.torch
        program = cukiln.Program("""template <class T, int Step> __global__ void k(const T* x, T* y, T* scratch) {
            const int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i < 1000) y[i] += x[i] + (scratch[i] = Step) / 4; }""")
        with torch.cuda.stream(torch.cuda.Stream()):
            x, y, neighbor = (self.full(it, dtype=torch.int32) for it in (3, 1, 0))

            def make_launch(it):
                neighbor.fill_(9)  # PyTorch keeps it in the same allocation.
                torch.cuda.current_stream().synchronize()
                return program.kernel("k", it["Step"]).prepare(x, y, torch.empty_like(y), problem=1000, block=it["block"])

            result = cukiln.tune({"Step": [1, 2, 4], "block": [64, 256]}, {"n": 1000}, make_launch, may_differ=["scratch"])
            self.assertEqual((result.timed, {it["Step"] for it, _ in result.rejected}), (4, {4}))
            self.assert_all(y, 1)
            self.assert_all(neighbor, 9)
            result.launch()
            cukiln.tune_block(self.axpy.prepare(1, x, y, 1000, problem=1000)).launch()
            self.assert_all(y, 7)

    def test_tuning_restores_all_that_an_address_reaches(self):
        kernel = cukiln.Program("__global__ void k(const float* row, float* all) { all[4 + blockIdx.x] += row[0]; }").kernel("k")
        matrix = self.full(1, 16)
        cukiln.tune({"unused": [1, 2]}, {}, lambda _: kernel.prepare(matrix[:4], cukiln.pointer(matrix.data_ptr()), grid=12, block=1))
        self.assert_all(matrix, 1)

    def test_the_examples(self):
        for name, expected in (("axpy", "tensor([7., 7., 7., 7.]"), ("tour", "all results are right")):
            self.assertIn(expected, self.python(ROOT / f"examples/python/{name}.py").stdout)
