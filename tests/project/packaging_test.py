"""cukiln as another project gets it: installed, fetched or as a subdirectory; shared or static."""

import json
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from harness import HERE, ROOT, Case, run, write

BUILD = Path(os.environ["BUILD_DIR"])
CMAKE = os.environ["CMAKE"]
REUSE_OBJECTS = (f"-DCMAKE_CXX_COMPILER_LAUNCHER={HERE}/reuse_objects.sh;{BUILD}",
                 f"-DCMAKE_UNITY_BUILD={os.environ['UNITY_BUILD']}")
os.environ.pop("LDFLAGS", None)  # a user has the default linker
needs_git = unittest.skipUnless(shutil.which("git"), "no git")
needs_pkg_config = unittest.skipUnless(shutil.which("pkg-config"), "no pkg-config")


def without(*packages):
    return [f"-DCMAKE_DISABLE_FIND_PACKAGE_{package}=ON" for package in packages]


def install_and_move(build, prefix):
    run(CMAKE, "--install", build, "--prefix", f"{prefix}-first")
    return Path(f"{prefix}-first").rename(prefix)


def class_folder(cls):
    folder = tempfile.TemporaryDirectory(prefix="cukiln-test-")
    cls.addClassCleanup(folder.cleanup)
    return Path(folder.name)


def build_consumer(build, language, *options, more_sources=()):
    sources = ["main.c" if language == "C" else "main.cpp", *map(str, more_sources)]
    run(CMAKE, "-S", HERE / "consumer", "-B", build, f"-DLANGUAGE={language}", f"-DSOURCES={';'.join(sources)}",
        *without("GTest", "CLI11", "nlohmann_json", "PkgConfig"), *options)
    run(CMAKE, "--build", build, "--target", "app")
    (build / "cukiln-worker").unlink(missing_ok=True)  # the copy to ship; the target alone must be enough here
    return build / "app"


class ConsumerCase(Case):
    def assert_compiles_its_kernel(self, app):
        done = run(app, cwd="/")
        self.assertIn("111111", done.stdout)
        self.assertEqual(done.stderr, "")


class InstalledPackage:
    """What holds for a shared and for a static package, under `prefix`."""

    def find_package(self, language, **more):
        return build_consumer(self.dir, language, f"-DCMAKE_PREFIX_PATH={self.prefix}", *without("spdlog", "fmt"), **more)

    def test_serves_a_c_project(self):
        self.assert_compiles_its_kernel(self.find_package("C"))

    def test_serves_a_cxx_project_that_has_another_spdlog_and_fmt(self):
        ours = run("nm", "--defined-only", self.library).stdout.replace("13cukiln_spdlog", "6spdlog").replace("10cukiln_fmt", "3fmt")
        names = set(re.findall(r" [tTW] (_ZNK?(?:6spdlog|3fmt)\w+)$", ours, re.MULTILINE))
        self.assertTrue(any("6spdlog" in name for name in names) and any("3fmt" in name for name in names))
        traps = write(self.dir / "traps.cpp", "".join(f'extern "C" void {name}() {{ __builtin_trap(); }}\n' for name in names))
        app = self.find_package("CXX", more_sources=[traps])
        self.assert_compiles_its_kernel(app)
        self.assertIn("cukiln", run(app, env={"CUKILN_LOG": "debug"}).stderr)

    @needs_pkg_config
    def test_pkg_config_gives_all_that_c_needs(self):
        env = {"PKG_CONFIG_PATH": str(self.library.parent / "pkgconfig"), "LD_LIBRARY_PATH": str(self.library.parent)}
        flags = run("pkg-config", "--cflags", "--libs", "cukiln", env=env).stdout.split()
        source = write(self.dir / "main.c", """#include <cukiln/cukiln.h>
            int main(void) { cukiln_jit* jit; return cukiln_jit_create(0, &jit) || !cukiln_jit_create(0, 0); }""")
        run(os.environ["CC"], source, "-o", self.dir / "app", *flags)
        run(self.dir / "app", env=env)


class Shared(InstalledPackage, ConsumerCase):
    @classmethod
    def setUpClass(cls):
        cls.prefix = install_and_move(BUILD, class_folder(cls) / "prefix")
        cls.library = next(cls.prefix.rglob("libcukiln.so"))

    def test_the_command_runs_from_the_moved_tree(self):
        self.assertIn(str(self.prefix), run("ldd", self.prefix / "bin/cukiln").stdout)
        done = run(self.prefix / "bin/cukiln", "compile", HERE / "consumer/kernels/fill.cu", "-k", "fill<int>",
                   "--arch", "sm_90", env={"CUKILN_CACHE_DIR": str(self.dir)})
        self.assertIn("fill<int>", done.stdout)
        self.assertEqual(done.stderr, "")

    def test_the_schema_is_installed_and_nothing_of_the_tests(self):
        self.assertTrue(list(self.prefix.glob("share/cukiln/*.schema.json")))
        programs = {file.name for file in self.prefix.rglob("*") if file.is_file() and file.read_bytes()[:4] == b"\x7fELF"}
        self.assertEqual({name.partition(".so")[0] for name in programs}, {"cukiln", "cukiln-worker", "libcukiln"})

    def test_the_library_needs_only_the_c_and_cxx_runtimes(self):
        for name in re.findall(r"\(NEEDED\).*\[(.*)\]", run("readelf", "-d", self.library).stdout):
            self.assertRegex(name, r"^(lib(c|m|dl|pthread|gcc_s|stdc\+\+)\.so|ld-linux)")

    def test_the_library_exports_the_c_header_and_its_own_namespace_alone(self):
        names = [line.split(maxsplit=2)[2] for line in run("nm", "-DC", "--defined-only", self.library).stdout.splitlines()]
        declared = re.findall(r"CUKILN_API [^;(]*?(cukiln_\w+)\(", (ROOT / "include/cukiln/cukiln.h").read_text())
        self.assertEqual({name for name in names if "::" not in name}, set(declared))
        for name in names:
            self.assertRegex(name, r"^((typeinfo|typeinfo name|vtable) for )?cukiln(_\w+$|::)")

    def test_embedding_keeps_any_name_and_bytes_and_follows_edits(self):
        files = {"a b/\u00e9 '??(%d.cu": bytes(range(256)) * 300, "c/$x@y@(1).cuh": b'"\\\r\n??/ ]] ;', "empty": b""}
        for name, content in files.items():
            write(self.dir / "my kernels" / name, content)
        write(self.dir / "CMakeLists.txt", f"""cmake_minimum_required(VERSION 3.16)
            project(dump C)
            find_package(cukiln REQUIRED)
            add_executable(my-dump dump.c)
            target_link_libraries(my-dump cukiln::cukiln)
            target_compile_options(my-dump PRIVATE -std=c99 -pedantic -Wall -Werror)
            cukiln_embed(my-dump FILES {" ".join(f"[[my kernels/{name}]]" for name in files)})""")
        write(self.dir / "dump.c", r"""#include <stdio.h>
            #include "my_dump_files.h"
            int main(void) {
              for (const cukiln_file* file = my_dump_files; file->name; ++file) {
                printf("%s=", file->name);
                for (size_t i = 0; i < file->size; ++i) printf("%02x", (unsigned char)file->code[i]);
                puts("");
              }
            }""")
        run(CMAKE, "-S", self.dir, "-B", self.dir / "my build", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        for files["empty"] in (b"", b"edited"):
            write(self.dir / "my kernels/empty", files["empty"])
            run(CMAKE, "--build", self.dir / "my build")
            self.assertEqual(run(self.dir / "my build/my-dump").stdout.splitlines(),
                             [f"{name}={content.hex()}" for name, content in files.items()])


class Packages(ConsumerCase):
    """What CPack makes of the build, unpacked outside the checkout."""

    def package(self, generator, pattern):
        run(Path(CMAKE).with_name("cpack"), "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", self.dir / "made")
        (package,) = (self.dir / "made").glob(pattern)
        return package

    def assert_serves(self, prefix):
        manual = prefix / "share/doc/cukiln"
        self.assertEqual(sorted(os.listdir(manual / "docs")), sorted(os.listdir(ROOT / "docs")))
        app = build_consumer(self.dir / "app", "C", f"-DCMAKE_PREFIX_PATH={prefix}", *without("spdlog", "fmt"))
        for program in (app, prefix / "bin/cukiln"):
            self.assertRegex(run("ldd", program).stdout, rf"libcukiln\S* => {re.escape(str(prefix))}/")
        self.assert_compiles_its_kernel(app)
        done = run(prefix / "bin/cukiln", "run", manual / "kernels/fill.json", "--dry-run", "--json", cwd="/",
                   env={"CUKILN_CACHE_DIR": str(self.dir / "cache")})
        self.assertEqual((json.loads(done.stdout)["status"], done.stderr), ("dry-run", ""))

    def test_the_archive_serves_from_any_folder(self):
        run("tar", "-xf", self.package("TGZ", "*.tar.gz"), "-C", self.dir)
        (prefix,) = self.dir.glob("cukiln-*")
        self.assert_serves(prefix)
        run(CMAKE, "-S", prefix / "share/doc/cukiln/examples", "-B", self.dir / "examples", f"-DCMAKE_PREFIX_PATH={prefix}")
        run(CMAKE, "--build", self.dir / "examples", "--target", "example_fill")

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps") and shutil.which("file"), "no dpkg-dev or no file")
    def test_the_deb_serves_and_needs_only_the_c_and_cxx_runtimes(self):
        package = self.package("DEB", "*.deb")
        self.assertEqual(set(re.findall(r"lib[a-z+]+", run("dpkg-deb", "--field", package, "Depends").stdout)),
                         {"libc", "libgcc", "libstdc++"})
        run("dpkg-deb", "--extract", package, self.dir / "root")
        self.assert_serves(self.dir / "root/usr")
        opened = re.findall(rb"libhiredis\.so\.([\d.]+)", next(self.dir.glob("root/**/libcukiln.so")).read_bytes())
        self.assertEqual(set(run("dpkg-deb", "--field", package, "Suggests").stdout.split()),
                         {f"libhiredis{version.decode()}" for version in opened})


class Static(InstalledPackage, ConsumerCase):
    """Built as a subdirectory of a C project, and installed from there."""

    @classmethod
    def setUpClass(cls):
        folder = class_folder(cls)
        cls.app = build_consumer(folder / "build", "C", f"-DCUKILN_FOLDER={ROOT}", "-DBUILD_SHARED_LIBS=OFF", *REUSE_OBJECTS)
        cls.prefix = install_and_move(folder / "build", folder / "prefix")
        cls.library = next(cls.prefix.rglob("libcukiln.a"))

    def test_a_subdirectory_serves_its_parent(self):
        self.assert_compiles_its_kernel(self.app)
        self.assertNotIn("libcukiln", run("readelf", "-d", self.app).stdout)

    def test_a_program_that_is_taken_from_its_worker_says_where_it_looked(self):
        worker = next(self.app.parent.rglob("cukiln-worker"))
        self.addCleanup(worker.rename(worker.with_name("moved")).rename, worker)
        self.assertIn(str(worker), run(self.app, status=1, env={"PATH": ""}).stdout)

    def test_a_plugin_that_holds_the_library_is_never_unmapped(self):
        run(CMAKE, "--build", self.app.parent, "--target", "plugin")
        self.assertIn("NODELETE", run("readelf", "-d", self.app.parent / "libplugin.so").stdout)


class FromSource(ConsumerCase):
    @needs_git
    def test_fetch_content_builds_the_worker_and_sets_nothing_in_the_parent(self):
        origin = self.dir / "origin"
        for folder in ("cmake", "include", "src", "tools"):
            shutil.copytree(ROOT / folder, origin / folder)
        shutil.copy(ROOT / "CMakeLists.txt", origin)
        settings = write(self.dir / "gitconfig", "[user]\nname = test\nemail = test@localhost\n")
        for command in (["init", "-b", "main"], ["add", "."], ["commit", "-m", "Start"]):
            run("git", *command, cwd=origin, env={"GIT_CONFIG_GLOBAL": str(settings)})
        app = build_consumer(self.dir / "build", "CXX", f"-DCUKILN_URL={origin.as_uri()}", *REUSE_OBJECTS)
        self.assert_compiles_its_kernel(app)
        self.assertIn("libcukiln.so", run("readelf", "-d", app).stdout)
        self.assertNotRegex((self.dir / "build/CMakeCache.txt").read_text(), "BUILD_SHARED_LIBS|BUILD_TESTING")

    def test_without_testing_no_test_dependency_is_needed(self):
        run(CMAKE, "-S", ROOT, "-B", self.dir, "-DBUILD_TESTING=OFF", *without("GTest", "Python3", "PkgConfig"))
        self.assertFalse((self.dir / "tests").exists())
        self.assertFalse((self.dir / "examples").exists())
