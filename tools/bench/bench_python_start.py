"""Usage: bench_python_start.py [EXTENSION_CU]

How soon a new Python process has its first result: the import, a cached kernel, and a PyTorch extension's source
beside `load_inline`. It needs a GPU, the cukiln package, PyTorch and nvcc.

The extension has a kernel template `twice(T* x, int n)` and a function `run(x)`. By default it is the one here.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

EXTENSION = """#include <torch/extension.h>
template <class T> __global__ void twice(T* x, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) x[i] += x[i];
}
void run(torch::Tensor x) {
  AT_DISPATCH_FLOATING_TYPES_AND_HALF(x.scalar_type(), "run", [&] {
    twice<<<1, 256>>>(x.data_ptr<scalar_t>(), int(x.numel()));
  });
}
PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) { module.def("run", &run); }
"""
WITH_TENSOR = 'import cukiln, torch; x = torch.ones(256, device="cuda"); torch.cuda.synchronize()'
WITH_BUILDER = f"{WITH_TENSOR}; import sysconfig, torch.utils.cpp_extension as builder"
SMALL = 'cukiln.Program("template <class T> __global__ void twice(T* x, int n) { x[threadIdx.x] *= 2; }")'
WHOLE = 'cukiln.Program.from_file("extension.cu", include_dirs=[*builder.include_paths(), sysconfig.get_path("include")])'
LAUNCH = "(x, 256, grid=1, block=256)"
CHECK = "assert x.tolist() == [2] * 256"


def milliseconds(folder: str, setup: str, timed: str, check: str = "") -> float:
    """In a new process, with its caches in the folder."""
    code = f"import time\n{setup}\nstart = time.perf_counter()\n{timed}\nprint(time.perf_counter() - start)\n{check}"
    env = {**os.environ, "CUKILN_CACHE_DIR": f"{folder}/cukiln", "TORCH_EXTENSIONS_DIR": f"{folder}/torch"}
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, env=env, stdout=subprocess.PIPE, text=True, check=True)
    return 1000 * float(done.stdout.split()[-1])


def show(label: str, time_ms: float) -> float:
    print(f"{label:58}{time_ms:10.2f} ms", flush=True)
    return time_ms


def main(extension: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "extension.cu").write_text(extension)
        show("import cukiln", statistics.median(milliseconds(folder, "", "import cukiln") for _ in range(15)))
        for label, kernel in (("T given", '"twice", torch.float32'), ("T deduced", '"twice"')):
            times = [milliseconds(folder, WITH_TENSOR, f"{SMALL}.kernel({kernel}){LAUNCH}", CHECK) for _ in range(4)]
            show(f"a cached first kernel, loaded and launched, {label}", statistics.median(times[1:]))

        ours = f'{WHOLE}.kernel("twice"){LAUNCH}; {CHECK}'
        first = show("the extension, from source to result", milliseconds(folder, WITH_BUILDER, ours))
        show("the extension, cached", milliseconds(folder, WITH_BUILDER, ours))
        # With no C++ source of its own, `load_inline` has the least to compile.
        theirs = ('builder.load_inline("extension", [], open("extension.cu").read(), no_implicit_headers=True, '
                  'extra_cuda_cflags=["-U__CUDA_NO_HALF_OPERATORS__"]).run(x); ' + CHECK)
        baseline = show("load_inline, from source to result", milliseconds(folder, WITH_BUILDER, theirs))
        print(f"cukiln is {baseline / first:.1f} times as soon")


if __name__ == "__main__":
    if len(sys.argv) > 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).read_text() if len(sys.argv) == 2 else EXTENSION)
