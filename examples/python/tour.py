"""Uses each feature of the Python package once, on PyTorch's tensors."""

import tempfile

import cukiln
import numpy
import torch

CODE = """
__constant__ float offset;
struct Range { float low, high; };

template <class T, int ITEMS = 1>
__global__ void clamp(const T* x, T* y, int n, float low, float high) {
  for (int item = 0; item < ITEMS; ++item) {
    const int i = (blockIdx.x * blockDim.x + threadIdx.x) * ITEMS + item;
    if (i < n) y[i] = fminf(fmaxf(float(x[i]), low), high) + offset;
  }
}

__global__ void clamp_column(float* column, long stride, Range range) {
  float& value = column[threadIdx.x * stride];
  value = fminf(fmaxf(value, range.low), range.high);
}
"""

program = cukiln.Program(CODE, options=["--use_fast_math"])
n = 1 << 22
x = torch.randn(n, device="cuda")
y = torch.empty_like(x)


def check(result: torch.Tensor, expected: torch.Tensor) -> None:
    torch.testing.assert_close(result, expected)
    y.zero_()


clamp = program.kernel("clamp")  # T comes from the tensors at each launch
four_each = program.kernel("clamp", ITEMS=4)
for_floats = program.kernel("clamp", torch.float32, 4)  # the same as "clamp<float, 4>"
for kernel in (clamp, four_each, for_floats):
    kernel(x, y, n, -1.0, 1.0, problem=n)
    check(y, x.clamp(-1, 1))

matrix = torch.full((32, 8), 5.0, device="cuda")
Range = numpy.dtype([("low", "f4"), ("high", "f4")], align=True)
column = cukiln.strided(matrix[:, 2])
program.kernel("clamp_column")(column, matrix.stride(0), numpy.array((0, 1), Range), grid=1, block=32)
check(matrix.sum(1), torch.full((32,), 36.0, device="cuda"))

program.prefetch([("clamp", dtype, items) for dtype in (torch.half, torch.float) for items in (1, 2, 4)])
program.module().write("offset", 10)
clamp.specialize("n")(x, y, n, -1.0, 1.0, problem=n)
check(y, x.clamp(-1, 1) + 10)
program.module().write("offset", 0)


def make_launch(config: dict[str, int]) -> cukiln.Launch:
    kernel = program.kernel("clamp", ITEMS=config["items"])
    return kernel.prepare(x, y, n, -1.0, 1.0, problem=n // config["items"], block=config["block"])


result = cukiln.tune({"items": [1, 2, 4], "block": [128, 256, 512]}, {"n": n}, make_launch)
result.launch()
check(y, x.clamp(-1, 1))

with tempfile.TemporaryDirectory() as folder:
    job = clamp.prepare(x, y, n, -1.0, 1.0, problem=n).capture(folder)
    assert job is not None and job.exists()

clamp_op = clamp.custom_op("tour::clamp")


def model(x: torch.Tensor) -> torch.Tensor:
    y = torch.empty_like(x)
    clamp_op(x * 2, y, x.numel(), -1.0, 1.0, problem=x.numel())
    return y + 1


compiled = torch.compile(model, fullgraph=True)
check(compiled(x), (x * 2).clamp(-1, 1) + 1)
print(f"the best is {result.best}, and all results are right")
