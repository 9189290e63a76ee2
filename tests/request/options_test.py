"""nvcc's flags, from the command line to the code."""

import shutil
import subprocess
import unittest

from harness import Case, array, launch


class Options(Case):
    def ptx(self, *args):
        self.report("compile", "k.cu", "--arch", "sm_80", "--ptx", "k.ptx", *args)
        return (self.dir / "k.ptx").read_text()

    def test_lists_and_the_order_of_folders_reach_the_code(self):
        for folder, header, text in [("s", "v.h", "#define V 1"), ("a", "v.h", "#define V 70000"), ("b", "w.h", "")]:
            (self.dir / folder).mkdir()
            self.write(f"{folder}/{header}", text)
        self.write("k.cu", "#include <v.h>\n#include <w.h>\n__global__ void k(int* p) { *p = V + A + B; }")
        self.assertIn("70021", self.ptx("--option=-isystem s -Ia,b -DA=20,B -Xptxas -O2,--opt-level,3"))

    def test_architecture_in_an_option_is_not_assumed(self):
        self.write("k.cu", "__global__ void k() {}")
        for option in ("-arch=sm_80", "-O3 -gencode arch=compute_80,code=sm_80"):
            report = self.report("compile", "k.cu", f"--option={option}")
            self.assertEqual((report["arch"], report["arch_assumed"]), ("sm_80", False))

    def test_check_instruments_a_job_with_a_pasted_line(self):
        for line in ("-O3 -dlto", "-lto --fmad=false", "-O3 -G -dc"):
            job = self.job("__global__ void k(int* p) { *p = 1; }", {"p": array("int32", 1)}, launch("k", "p"),
                           options=[line])
            self.assertEqual(self.report("run", job, "--check", "--dry-run")["kernels"][0]["name"], "k")

    @unittest.skipUnless(shutil.which("nvcc") and shutil.which("ar"), "needs nvcc and ar")
    def test_rebuilt_member_of_a_thin_archive_is_linked(self):
        self.write("k.cu", "extern __device__ int f(); __global__ void k(int* p) { *p = f(); }")
        for value in (0x71234567, 0x7ABCDEF1):
            self.write("f.cu", f"__device__ int f() {{ return {value}; }}")
            for command in ("nvcc -arch=sm_80 -dc f.cu -o a_long_name_for_a_member.o",
                            "ar csrDT thin.a a_long_name_for_a_member.o"):
                subprocess.run(command.split(), cwd=self.dir, check=True)
            self.report("compile", "k.cu", "--arch", "sm_80", "--link", "thin.a", "--cubin", "k.cubin")
            self.assertIn(value.to_bytes(4, "little"), (self.dir / "k.cubin").read_bytes())
