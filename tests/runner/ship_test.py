"""Records, packs and the remote cache."""

import json
import os
import shutil
import socket
import subprocess
import time
import unittest

from harness import GOLDEN, Case, GpuCase, array, launch

FILL = "template <int S> __global__ void fill(int* out) { out[threadIdx.x] = 70000 + S; }\n"
PACKED = ["packed/k.cu", "-k", "k<7>", "-I", "packed/include", "-D", "GAIN=2", "--option", "--use_fast_math"]


class Shipping(Case):
    def setUp(self):
        super().setUp()
        self.env["CUKILN_CACHE_DIR"] = str(self.dir / "cache")
        self.write("k.cu", FILL)

    def origin(self, *args, arch="sm_80"):
        return self.report("compile", *args, "--arch", arch)["kernels"][0]["cache"]

    def ship(self, pack="app.pack"):
        self.env.pop("CUKILN_RECORD", None)
        self.env.update(CUKILN_PACK=str(pack), CUKILN_NVRTC="/nonexistent/libnvrtc.so")


class Packs(Shipping):
    def test_many_processes_record_into_one_file(self):
        self.env["CUKILN_RECORD"] = "run.record"
        for rank in [self.start("compile", "k.cu", "-k", f"fill<{n % 4}>") for n in range(8)]:
            rank.communicate()
        report = self.report("pack", "--record", "run.record", "--arch", "sm_80", "sm_90", "-o", "app.pack")
        self.assertEqual(len(report["modules"]), 8)
        self.assertEqual(self.errors, "")
        self.ship()
        self.assertEqual(self.origin("k.cu", "-k", "fill<3>"), "pack")
        self.assert_error(["compile", "k.cu", "-k", "fill<4>"], 4, "fill<4>", "pack does not hold it")
        self.assert_error(["compile", "k.cu", "-k", "fill<3>", "--arch", "sm_86"], 4, "for sm_86")

    def test_version_1_serves_from_any_folder_until_a_header_changes(self):
        shutil.copytree(GOLDEN / "packed", self.dir / "packed")
        self.env.update(CUKILN_PACK="packed/version1.pack", CUKILN_COMPILE="never")
        kernel = self.report("compile", *PACKED, "--arch", "sm_80", "--ptx", "k.ptx")["kernels"][0]
        self.assertEqual((kernel["cache"], kernel["params"]), ("pack", [{"name": "out", "type": "int*", "size": 8}]))
        self.assertIn("70007", (self.dir / "k.ptx").read_text())
        self.write("packed/include/bias.h", "#define BIAS 80000\n")
        self.assert_error(["compile", *PACKED, "--arch", "sm_80"], 4, "k<7>", "bias.h has changed", "never")
        del self.env["CUKILN_COMPILE"]
        self.assertEqual(self.origin(*PACKED), "miss")

    def test_version_1_record_is_read_though_a_line_is_cut_off(self):
        whole = (GOLDEN / "packed/version1.record").read_bytes()
        self.write("run.record", whole[:-20] + whole.replace(b"\n", b"\r\n"))
        report = self.report("pack", "--record", "run.record", "--arch", "sm_80", "-o", "app.pack")
        self.assertEqual(report["modules"], ["fill<5> of code for sm_80"])
        self.assertIn("1 damaged", self.errors)

    def test_pre_includes_move_with_the_source_and_are_checked(self):
        for name in ("build/src", "build/common"):
            (self.dir / name).mkdir(parents=True)
        self.write("build/src/k.cu", "__global__ void k(int* out) { *out = NEAR + FAR; }")
        self.write("build/src/near.h", "#define NEAR 1\n")
        self.write("build/common/far.h", '#include "value.h"\n')
        self.write("build/common/value.h", "#define FAR 70000\n")

        def command(tree):
            return [f"{tree}/src/k.cu", f"--option=-include {tree}/src/near.h,{tree}/common/far.h"]

        self.env["CUKILN_RECORD"] = "run.record"
        self.origin(*command("build"))
        self.report("pack", "--record", "run.record", "--arch", "sm_80", "-o", "app.pack")
        (self.dir / "build").rename(self.dir / "shipped")
        self.ship()
        self.assertEqual(self.origin(*command("shipped")), "pack")
        self.write("shipped/common/value.h", "#define FAR 80000\n")
        self.assert_error(["compile", *command("shipped"), "--arch", "sm_80"], 4, "value.h has changed")

    def test_each_gpu_gets_the_suffix_that_its_gencode_has(self):
        command = ["compile", "k.cu", "-k", "fill<1>",
                   "--option=-gencode arch=compute_80,code=sm_80 -gencode arch=compute_90a,code=sm_90a"]
        self.env.update(CUKILN_RECORD="run.record", CUDA_VISIBLE_DEVICES="")
        report = self.report(*command)
        self.assertEqual((report["arch"], report["arch_assumed"]), ("sm_90a", True))
        report = self.report("pack", "--record", "run.record", "--arch", "sm_86", "sm_90", "-o", "app.pack")
        self.assertEqual(report["modules"], ["fill<1> of k.cu for sm_86", "fill<1> of k.cu for sm_90a"])
        self.ship()
        self.assertEqual(self.report(*command)["kernels"][0]["cache"], "pack")

    def test_toolkit_headers_and_line_info_need_no_toolkit(self):
        job = self.job("#include <cuda_fp16.h>\n" + FILL, {"out": array("int32", 32, expect="70005")},
                       launch("fill<5>", "out"), options=["-lineinfo"])
        self.report("pack", "--arch", "sm_80,sm_90", job, "-o", "app.pack")
        self.ship()
        self.env["CUKILN_CACHE_DIR"] = str(self.dir / "elsewhere")
        self.assertEqual(self.report("run", job, "--dry-run", "--arch", "sm_90")["kernels"][0]["cache"], "pack")

    def test_toolkit_folder_named_through_a_link_is_still_the_toolkits(self):
        self.write("k.cu", "#include <vector_types.h>\n" + FILL)
        link = self.dir / "cuda"
        link.symlink_to(self.report("doctor")["include_dirs"][-1])
        self.env["CUKILN_RECORD"] = "run.record"
        self.origin("k.cu", "-k", "fill<1>", "-I", "cuda")
        self.report("pack", "--record", "run.record", "--arch", "sm_80", "-o", "app.pack")
        self.ship()
        link.unlink()
        self.assertEqual(self.origin("k.cu", "-k", "fill<1>", "-I", "cuda"), "pack")

    def test_job_brings_its_winners_and_an_older_gpus_code_will_do(self):
        job = self.job(FILL, {"out": array("int32", 32)}, launch("fill<${S}>", "out"),
                       params={"S": 1}, tune={"space": {"S": [1, 2]}})
        self.write("job.tuned", "cukiln winners 1\n\ngpu Another\ntime_ms 1\nbest S=2\n")
        self.report("pack", job, "--arch", "sm_80", "-o", "app.pack")
        self.ship()
        self.assertEqual(self.report("run", job, "--dry-run", "--set", "S=2")["kernels"][0]["cache"], "pack")

    def test_job_is_packed_for_the_architecture_that_its_options_choose(self):
        gencode = "-gencode arch=compute_80,code=sm_80 -gencode arch=compute_90a,code=sm_90a"
        for option, archs in [("-arch=sm_75", {"sm_75"}), (gencode, {"sm_86", "sm_90a"})]:
            job = self.job(FILL, {"out": array("int32", 32)}, launch("fill<1>", "out"), options=[option])
            modules = self.report("pack", job, "--arch", "sm_86", "sm_90", "-o", "app.pack")["modules"]
            self.assertEqual({name.split()[-1] for name in modules if name.startswith("fill<1>")}, archs)

    def test_bad_files_are_named_and_nothing_is_overwritten(self):
        for name, content, word in [("cut.pack", (GOLDEN / "packed/version1.pack").read_bytes()[:-1], "damaged"),
                                    ("new.pack", b"cukiln-pack\3" + bytes(40), "version 3"), ("k.pack", FILL, "not a")]:
            self.env["CUKILN_PACK"] = str(self.write(name, content))
            self.assert_error(["compile", "k.cu"], 2, name, word)
        self.assertEqual(self.report("cache", "stats")["entries"], 0)
        self.assert_error(["pack", "--record", "k.cu", "--arch", "sm_80", "-o", "app.pack"], 2, "k.cu", "no request")
        record = shutil.copy(GOLDEN / "packed/version1.record", self.dir)
        self.assert_error(["pack", "--record", record, "--arch", "sm_80", "-o", record], 2, "version1.record")
        self.assert_error(["pack", "--record", record, "-o", "app.pack"], 2, "--arch")

    def test_recording_leaves_another_kind_of_file_alone(self):
        self.env["CUKILN_RECORD"] = "k.cu"
        self.origin("k.cu", "-k", "fill<1>")
        self.assertIn("not a record", self.errors)
        self.assertEqual((self.dir / "k.cu").read_text(), FILL)


class PackOnGpu(GpuCase, Shipping):
    def test_recorded_run_needs_no_compiler(self):
        job = self.job(FILL, {"out": array("int32", 32, expect="70005")}, launch("fill<5>", "out"))
        self.env["CUKILN_RECORD"] = "run.record"
        self.report("run", job)
        for source in (["--record", "run.record"], [job]):
            self.env.pop("CUKILN_NVRTC", None)
            self.report("pack", *source, "--arch", "sm_80", "--arch", "sm_90", "-o", "app.pack")
            self.ship()
            report = self.report("run", job)
            self.assertEqual((report["status"], report["kernels"][0]["cache"]), ("ok", "pack"))


@unittest.skipUnless(shutil.which("redis-server") and os.environ.get("HAS_HIREDIS") != "0", "needs Redis and hiredis")
class Remote(Shipping):
    def setUp(self):
        super().setUp()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.server = subprocess.Popen(["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", "",
                                        "--requirepass", "s3cr@t"], cwd=self.dir, stdout=subprocess.PIPE, text=True)
        self.addCleanup(self.server.communicate)
        self.addCleanup(self.server.kill)
        self.assertTrue(any("Ready to accept" in line for line in self.server.stdout))
        self.env.update(CUKILN_REMOTE=f"redis://:s3cr%40t@127.0.0.1:{self.port}/3?expiry=500", CUKILN_LOG="debug")

    def redis(self, *command):
        return subprocess.run(["redis-cli", "-h", "127.0.0.1", "-p", str(self.port), "-n", "3", *command], text=True,
                              env={**os.environ, "REDISCLI_AUTH": "s3cr@t"}, capture_output=True, check=True).stdout.split()

    def on_node(self, name):
        self.env["CUKILN_CACHE_DIR"] = str(self.dir / f"node-{name}")
        return self

    def start_nodes(self):
        return [self.on_node(n).start("compile", "k.cu", "-k", "fill<5>", "--json") for n in range(32)]

    def origins_of(self, nodes):
        return [json.loads(node.communicate(timeout=120)[0])["kernels"][0]["cache"] for node in nodes]

    def assert_one_warning(self, word):
        self.assertEqual(self.origin("k.cu", "-k", "fill<1>", "-k", "fill<2>"), "miss")
        self.assertEqual(self.errors.count("warning"), 1, self.errors)
        self.assertIn(word, self.errors)
        self.assertNotIn("s3cr", self.errors)

    def test_entries_are_shared_expire_and_heed_headers(self):
        self.write("k.cu", '#include "v.h"\n' + FILL)
        self.write("v.h", "// one")
        self.assertEqual([self.on_node(n).origin("k.cu", "-k", "fill<5>") for n in "abb"], ["miss", "remote", "disk"])
        keys = self.redis("KEYS", "*")
        self.assertEqual([0 < int(self.redis("TTL", key)[0]) <= 500 for key in keys], [True, True])
        self.write("v.h", "// two")
        self.assertEqual(self.on_node("c").origin("k.cu", "-k", "fill<5>"), "miss")

    def test_damaged_entry_is_a_miss_and_is_replaced(self):
        self.origin("k.cu", "-k", "fill<5>")
        for key in self.redis("KEYS", "*"):
            self.redis("SETRANGE", key, "45", "oops")
        self.assertEqual([self.on_node(n).origin("k.cu", "-k", "fill<5>") for n in "ab"], ["miss", "remote"])

    def test_thirty_two_nodes_compile_once(self):
        self.assertEqual(sorted(self.origins_of(self.start_nodes())), ["miss"] + ["remote"] * 31)

    def test_all_finish_when_the_server_dies_midway(self):
        self.origin("k.cu", "-k", "fill<5>")
        for key in self.redis("KEYS", "*"):  # as if another node were compiling
            self.redis("RENAME", key, key + ":lease")
        nodes = self.start_nodes()
        while len([word for word in self.redis("CLIENT", "LIST") if word.startswith("addr=")]) < 17:
            time.sleep(0.05)
        self.server.kill()
        self.assertEqual(self.origins_of(nodes), ["miss"] * 32)

    def test_server_that_refuses_writes_still_gives_hits(self):
        self.origin("k.cu", "-k", "fill<5>")
        self.redis("CONFIG", "SET", "maxmemory", "1")
        self.assertEqual(self.on_node("a").origin("k.cu", "-k", "fill<5>"), "remote")
        self.assert_one_warning("OOM")
        self.redis("ACL", "SETUSER", "default", "-@write")
        self.assertEqual(self.on_node("b").origin("k.cu", "-k", "fill<5>"), "remote")

    def test_wrong_password_costs_one_warning(self):
        self.env["CUKILN_REMOTE"] = f"redis://:s3cr-wrong@127.0.0.1:{self.port}"
        self.assert_one_warning("refused the password")

    def test_silent_server_costs_one_warning(self):
        with socket.create_server(("127.0.0.1", 0)) as silent:
            self.env["CUKILN_REMOTE"] = f"redis://127.0.0.1:{silent.getsockname()[1]}"
            self.assert_one_warning("in time")

    def test_bad_url_is_refused_without_being_quoted(self):
        self.env["CUKILN_REMOTE"] = "redis://:s3cret@127.0.0.1:port"
        message = self.report("compile", "k.cu", status=2)["error"]["message"]
        self.assertIn("CUKILN_REMOTE", message)
        self.assertNotIn("s3cret", message + self.errors)
