"""What the tests of the Python package share."""

import ctypes
import importlib
import os
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path
from unittest import mock

import cukiln

ROOT = Path(__file__).resolve().parents[2]

AXPY = """template <class T> __global__ void axpy(T a, const T* x, T* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}"""

# The front end works on `slow<N>` for minutes, in little memory.
SLOW = """constexpr long spin(long n) { long sum = 0; for (long i = 0; i < 20000; ++i) sum += i % (n + 1); return sum; }
template <int Depth, long N> constexpr long tree = tree<Depth - 1, 2 * N> + tree<Depth - 1, 2 * N + 1>;
template <long N> constexpr long tree<0, N> = spin(N);
template <int N> __global__ void slow(long* out) { *out = tree<N == 0 ? 0 : 15, N>; }"""


def has_gpu():
    try:
        return ctypes.CDLL("libcuda.so.1").cuInit(0) == 0
    except OSError:
        return False


class Case(unittest.TestCase):
    """Has a scratch folder and a cache for each test."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="cukiln-test-", ignore_cleanup_errors=True)
        self.addCleanup(folder.cleanup)
        self.dir = Path(folder.name)
        self.set_env(CUKILN_CACHE_DIR=str(self.dir / "cache"))

    def set_env(self, **variables):
        patch = mock.patch.dict(os.environ, variables)
        patch.start()
        self.addCleanup(patch.stop)

    def refuses(self, pattern):
        return self.assertRaisesRegex(cukiln.ArgumentError, pattern)

    def python(self, *arguments, status=0):
        done = subprocess.run([sys.executable, "-B", *map(str, arguments)], capture_output=True, text=True,
                              cwd=self.dir, timeout=300, check=False)
        self.assertEqual(done.returncode, status, done.stdout[-3000:] + done.stderr[-3000:])
        return done

    def script(self, code, status=0):
        """Runs code in a new process, where it has AXPY and SLOW."""
        path = self.dir / "script.py"
        path.write_text(f"AXPY, SLOW = {AXPY!r}, {SLOW!r}\n{textwrap.dedent(code)}")
        return self.python(path, status=status)

    def command(self, *arguments, status=0):
        return self.python("-m", "cukiln", *arguments, status=status)


class GpuCase(Case):
    def setUp(self):
        if not has_gpu():
            self.skipTest("no GPU to test on")
        super().setUp()

    def framework(self, name):
        self.set_env(XLA_PYTHON_CLIENT_PREALLOCATE="false")
        try:
            return importlib.import_module(name)
        except ImportError:
            self.skipTest(f"no {name}")
