"""Usage: bench_python.py PATH_TO_LIBBENCH_RAW_LAUNCH_SO

The host time of a launch from Python, beside a raw cuLaunchKernel and the other ways to launch a kernel.
It needs a GPU, the cukiln package, PyTorch, CuPy, cuda.core and Triton.
"""

import ctypes
import random
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import cukiln
import cupy
import numpy
import torch
import triton
import triton.language as tl
from cuda import core

BODY = "{ const int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) y[i] += a * x[i]; }"
PLAIN = f'extern "C" __global__ void axpy(float a, const float* x, float* y, int n) {BODY}'
TEMPLATE = f"template <class T> __global__ void axpy(T a, const T* x, T* y, int n) {BODY}"
# A stream's queue holds about a thousand launches. Past that, the GPU would be what is timed.
BURST = 128
ROUNDS = 500
RAW = "raw cuLaunchKernel, from C++"
Burst = Callable[[], object]


def triton_axpy(a: tl.float32, x: tl.tensor, y: tl.tensor, n: tl.int32) -> None:
    i = tl.arange(0, 32)
    tl.store(y + i, tl.load(y + i, i < n) + a * tl.load(x + i, i < n), i < n)


def burst_of(statement: str, **names: Any) -> Burst:
    """The statement stands in the loop itself, as it would in an application."""
    exec(f"def burst():\n  for _ in range({BURST}):\n    {statement}", names)  # noqa: S102
    burst: Burst = names["burst"]
    return burst


def contenders(raw_library: str) -> dict[str, Burst]:
    stream = torch.cuda.current_stream()
    x, y = torch.ones(32, device="cuda"), torch.zeros(32, device="cuda")
    arrays = {"x": cupy.ones(32, "float32"), "y": cupy.zeros(32, "float32")}
    numbers = {"a": numpy.float32(2), "n": numpy.int32(32)}
    held, deduced = cukiln.Program(PLAIN).kernel("axpy"), cukiln.Program(TEMPLATE).kernel("axpy")
    from_cupy = cupy.RawKernel(PLAIN, "axpy")
    device = core.Device()
    device.set_current()
    from_core = core.Program(PLAIN, "c++", core.ProgramOptions(arch=f"sm_{device.arch}")).compile("cubin").get_kernel("axpy")
    raw = ctypes.CDLL(raw_library).launch_axpy
    handles = [ctypes.c_void_p(it) for it in (from_cupy.kernel.ptr, stream.cuda_stream, x.data_ptr(), y.data_ptr())]
    if raw(*handles, 32, 1) != 0 or y.tolist() != [2] * 32:
        sys.exit("The raw launch failed.")
    triton_axpy.__annotations__.clear()  # Triton would read them.
    return {
        RAW: lambda: raw(*handles, 32, BURST),
        "cukiln, PyTorch's tensors": burst_of("k(2.0, x, y, 32, grid=1, block=32)", k=held, x=x, y=y),
        "cukiln, with T deduced and problem=": burst_of("k(2.0, x, y, 32, problem=32)", k=deduced, x=x, y=y),
        "cukiln, as an eager custom op": burst_of("k(2.0, x, y, 32, grid=1, block=32)", k=held.custom_op(), x=x, y=y),
        "cukiln, CuPy's arrays": burst_of("k(2.0, x, y, 32, grid=1, block=32)", k=held, **arrays),
        "cuda.core, raw addresses": burst_of(
            "launch(stream, config, k, a, x, y, n)", launch=core.launch, stream=core.Stream.from_handle(stream.cuda_stream),
            config=core.LaunchConfig(grid=1, block=32), k=from_core, x=x.data_ptr(), y=y.data_ptr(), **numbers),
        "CuPy's RawKernel": burst_of("k((1,), (32,), (a, x, y, n))", k=from_cupy, **arrays, **numbers),
        "Tensor.add_": burst_of("y.add_(x, alpha=2.0)", x=x, y=y),
        "Triton": burst_of("k[(1,)](2.0, x, y, 32)", k=triton.jit(triton_axpy), x=x, y=y),
        # It passes each Python float as a double.
        "torch.cuda._compile_kernel": burst_of(
            "k((1, 1, 1), (32, 1, 1), [2.0, x, y, 32])", k=torch.cuda._compile_kernel(PLAIN.replace("float a", "double a"), "axpy"),
            x=x, y=y),
    }


def microseconds_each(bursts: dict[str, Burst]) -> dict[str, float]:
    """They take turns in a new order each round, so that drift and order favour none."""
    samples: dict[str, list[float]] = {name: [] for name in bursts}
    order, chance = list(bursts), random.Random(1)
    for _ in range(ROUNDS):
        chance.shuffle(order)
        for name in order:
            torch.cuda.synchronize()
            start = time.perf_counter_ns()
            bursts[name]()
            samples[name].append((time.perf_counter_ns() - start) / BURST / 1000)
    return {name: statistics.median(times) for name, times in samples.items()}


def main(raw_library: str) -> None:
    print(f"{torch.cuda.get_device_name()}, Python {sys.version.split()[0]}, PyTorch {torch.__version__}, CuPy {cupy.__version__}")
    for label, stream in (("The default stream", torch.cuda.default_stream()), ("A created stream", torch.cuda.Stream())):
        with torch.cuda.stream(stream), cupy.cuda.Stream.from_external(stream):
            times = microseconds_each(contenders(raw_library))
        print(f"\n{label:40}{'us':>7}{'over raw':>10}")
        for name, each in times.items():
            print(f"{name:40}{each:7.2f}{each - times[RAW]:10.2f}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
