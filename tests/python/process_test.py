"""The package as a guest of a process: imports, threads, signals, children and exit."""

import importlib.util
import inspect
import os
import unittest

import cukiln
from harness import ROOT, Case


class Process(Case):
    def test_a_cached_kernel_imports_nothing_slow(self):
        code = """
            import sys
            before = set(sys.modules)
            import cukiln
            cukiln.Program(AXPY, arch="sm_90").kernel("axpy<float>")
            print(sorted(name for name in set(sys.modules) - before if not name.startswith("cukiln")))
        """
        self.script(code)
        self.assertLessEqual(set(self.script(code).stdout.strip("[]\n").split(", ")), {"'__future__'", "'atexit'"})

    def test_ctrl_c_interrupts_a_compile_while_other_threads_run(self):
        done = self.script("""
            import os, signal, threading, time, cukiln
            program = cukiln.Program(SLOW, arch="sm_90")
            def interrupt():  # It needs the GIL.
                while program.jit.stats().workers == 0:
                    time.sleep(0.01)
                os.kill(os.getpid(), signal.SIGINT)
            threading.Thread(target=interrupt).start()
            try:
                program.kernel("slow", 1)
            except KeyboardInterrupt:
                print("interrupted, then", program.kernel("slow", 0).name)
        """)
        self.assertEqual(done.stdout, "interrupted, then slow<0>\n")

    def test_exit_while_daemon_threads_compile(self):
        done = self.script("""
            import threading, time, cukiln
            program = cukiln.Program(SLOW, arch="sm_90")
            for n in (1, 2):
                threading.Thread(target=program.kernel, args=("slow", n), daemon=True).start()
            while program.jit.stats().workers == 0:
                time.sleep(0.01)
            class Lingering:  # The threads want the GIL while the interpreter is being taken apart.
                def __del__(self, sleep=time.sleep):
                    sleep(0.2)
            lingering = Lingering()
            raise SystemExit(7)
        """, status=7)
        self.assertEqual(done.stderr, "")

    def test_multiprocessing(self):
        done = self.script("""
            import multiprocessing, cukiln
            def size(program, kind):
                return program.kernel("axpy", kind).info.params[0].size
            if __name__ == "__main__":
                program = cukiln.Program(AXPY, arch="sm_90")
                program.kernel("axpy", "int")
                for method in ("fork", "spawn", "forkserver"):
                    with multiprocessing.get_context(method).Pool(2) as pool:
                        print(pool.starmap(size, [(program, "short"), (program, "double")]), end=" ")
                        try:
                            pool.apply(size, (program, "nope"))
                        except cukiln.CompileError as error:
                            print("nope" in error.log)
                print(size(program, "char"))
        """)
        self.assertEqual(done.stdout, "[2, 8] True\n" * 3 + "1\n")

    def test_the_environment_can_turn_the_log_on(self):
        code = 'import cukiln; cukiln.Program(AXPY, arch="sm_90").kernel("axpy<float>")'
        self.assertEqual(self.script(code).stderr, "")
        self.set_env(CUKILN_LOG="debug")
        self.assertIn("axpy<float>", self.script(code).stderr)


class Nvrtc(Case):
    """A stand-in for cuda-pathfinder answers with the path in the file `answer`."""

    def setUp(self):
        super().setUp()
        self.packages = self.dir / "site-packages"
        (self.packages / "cuda").mkdir(parents=True)
        (self.packages / "cuda/__init__.py").touch()
        (self.packages / "cuda/pathfinder.py").write_text(
            "import types\ndef load_nvidia_dynamic_lib(name):\n    return types.SimpleNamespace(abs_path=open('answer').read())")
        self.set_env(PYTHONPATH=f"{self.packages}:{os.environ.get('PYTHONPATH', '')}", CUKILN_NVRTC="")

    def folder(self, answer):
        (self.dir / "answer").write_text(answer)
        return self.script("from cukiln import _nvrtc; print(_nvrtc.folder(_nvrtc.default_cache_dir()), end='')").stdout

    def test_the_answer_is_kept_until_the_packages_change(self):
        self.assertEqual([self.folder("/one/libnvrtc.so.13"), self.folder("/two/libnvrtc.so.13")], ["/one", "/one"])
        (self.packages / "nvidia").mkdir()
        self.assertEqual(self.folder("/two/libnvrtc.so.13"), "/two")

    def test_the_command_uses_it(self):
        library = self.dir / "lib/libnvrtc.so.13"
        library.parent.mkdir()
        library.touch()
        (self.dir / "answer").write_text(str(library))
        (self.dir / "k.cu").write_text("__global__ void k() {}")
        self.assertIn(str(library), self.command("compile", "k.cu", status=4).stderr)


class Typing(Case):
    def test_each_public_name_has_a_docstring(self):
        names = {name: getattr(cukiln, name) for name in cukiln.__all__ if name != "__version__"}
        members = {f"{name}.{key}": member for name, it in names.items() for key, member in vars(it).items()
                   if not key.startswith("_") and (inspect.isfunction(member) or isinstance(member, (property, classmethod)))
                   and not it.__module__.endswith("_native")}
        self.assertEqual([name for name, it in {**names, **members}.items() if not it.__doc__], [])

    @unittest.skipUnless(importlib.util.find_spec("mypy"), "no mypy")
    def test_a_type_checker_finds_mistakes_and_nothing_else(self):
        self.set_env(MYPYPATH=str(ROOT / "python"))
        (self.dir / "user.py").write_text('import cukiln\nkernel = cukiln.Program("", arch="sm_90").kernel("k", 1)\n'
                                          'kernel(1, grid=(1, 2), block=kernel.info.registers)\nkernel(1, gird=1)\n')
        report = self.python("-m", "mypy", "--strict", "--follow-imports=silent", "user.py", status=1).stdout
        self.assertRegex(report, r'user.py:4: error: Unexpected keyword argument "gird"(?s:.*)Found 1 error')

    def test_the_stub_has_what_the_native_module_has(self):
        stub = (ROOT / "python/cukiln/_native.pyi").read_text()
        for name, it in vars(cukiln._native).items():
            for word in (name, *(vars(it) if inspect.isclass(it) else ())):
                if not word.startswith("_"):
                    self.assertRegex(stub, rf"(?m)^ *(class |def )?{word}[:(]")
