"""The rules of the source tree: layers, the id of a build, public headers, and code in the docs."""

import json
import os
import re
import unittest
from pathlib import Path

from harness import ROOT, Case, run, write

# From the table in the manual: what each part of src may include, besides itself and the public headers.
ROWS = re.findall(r"^\| `src/([\w/]+)` \|[^|]*\|([^|]*)\|([^|]*)\|$", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
LAYERS = {part: {"support", *re.findall(r"[\w/]+", uses)} for part, uses, _ in ROWS}
IN_LIBRARY = {part for part, _, mark in ROWS if mark.strip() == "yes"}
CUDA_HEADER = re.compile(r"cuda[\w./]*|nvrtc\.h|nvJitLink\.h")
PUBLIC_HEADERS = sorted((ROOT / "include/cukiln").iterdir())


def includes_of(path):
    """The includes of a file, less those of the CUDA code that it holds in raw strings."""
    code = re.sub(r'R"(\w*)\(.*?\)\1"', "", path.read_text(), flags=re.DOTALL)
    return re.findall(r'^\s*#\s*include\s*[<"](.*?)[>"]', code, re.MULTILINE)


def part_of(name):
    """The most specific row for a path below src. A row may name one file, without its ending."""
    return max((part for part in LAYERS if re.match(f"{part}[/.]", name)), key=len, default=None)


def includes_in(part):
    files = [str(file.relative_to(ROOT / "src")) for file in sorted((ROOT / "src").rglob("*.[ch]pp"))]
    return [(file, name) for file in files if part_of(file) == part for name in includes_of(ROOT / "src" / file)]


class Layers(unittest.TestCase):
    def test_the_manual_lists_exactly_the_folders(self):
        self.assertEqual({path.name for path in (ROOT / "src").iterdir() if path.is_dir()},
                         {part.split("/")[0] for part in LAYERS})

    def test_includes_follow_the_manual(self):
        for part, allowed in LAYERS.items():
            self.assertEqual([(file, name) for file, name in includes_in(part)
                              if name.startswith("..") or part_of(name) not in {*allowed, part, None}], [])

    def test_each_part_uses_only_those_above_it_in_the_table(self):
        parts = list(LAYERS)
        for position, part in enumerate(parts):
            self.assertLessEqual(LAYERS[part], set(parts[:position + 1]), part)

    def test_the_library_uses_nothing_that_is_outside_it(self):
        for part in IN_LIBRARY:
            self.assertLessEqual(LAYERS[part], IN_LIBRARY, part)

    def test_the_library_has_no_call_of_the_compiler(self):
        library = min((Path(os.environ["BUILD_DIR"]) / "lib").glob("libcukiln.*"))
        self.assertEqual(re.findall(rb"nvrtcCompileProgram|nvJitLinkComplete", library.read_bytes()), [])

    def test_the_store_and_the_c_api_know_no_cuda(self):
        includes = includes_in("store") + includes_in("capi")
        self.assertEqual([(file, name) for file, name in includes if CUDA_HEADER.fullmatch(name)], [])


class BuildId(Case):
    def id_of(self, *contents):
        files = [write(self.dir / f"{number}.cpp", content) for number, content in enumerate(contents)]
        run(os.environ["CMAKE"], "-Dversion=1.2.3", f"-Dfiles={';'.join(map(str, files))}", "-P",
            ROOT / "cmake/build_id.cmake", cwd=self.dir)
        return re.findall(r'"(1\.2\.3\+\w+)"', (self.dir / "build_id.cpp").read_text())[0]

    def test_it_follows_the_sources_and_nothing_else(self):
        self.assertEqual(self.id_of("a", "b"), self.id_of("a", "b"))
        self.assertNotEqual(self.id_of("a", "b"), self.id_of("a", "c"))

    def test_another_build_shares_no_entry_and_no_worker(self):
        """The other build is a copy of this one, with another id written into its files."""
        build = Path(os.environ["BUILD_DIR"])
        ours = re.findall(rb'\+\w+', (build / "src/build_id.cpp").read_bytes())[0]
        for file in (build / "bin/cukiln", build / "lib/cukiln/cukiln-worker", *build.glob("lib/libcukiln.so.*")):
            write(self.dir / file.relative_to(build), file.read_bytes().replace(ours, b"+".ljust(len(ours), b"0"))).chmod(0o755)
        source = write(self.dir / "k.cu", "__global__ void k() {}")

        def compile_with(prefix, status=0, **variables):
            env = {"CUKILN_CACHE_DIR": str(self.dir / "cache"), "LD_LIBRARY_PATH": str(prefix / "lib"), **variables}
            return json.loads(run(prefix / "bin/cukiln", "compile", source, "--arch", "sm_80", "--json", env=env, status=status).stdout)

        def origin(prefix):
            return compile_with(prefix)["kernels"][0]["cache"]

        self.assertEqual([origin(build), origin(build)], ["miss", "disk"])
        refusal = compile_with(self.dir, status=4, CUKILN_WORKER_PATH=str(build / "lib/cukiln/cukiln-worker"))
        self.assertIn("another build", str(refusal))
        self.assertEqual([origin(self.dir), origin(self.dir), origin(build)], ["miss", "disk", "disk"])


class PublicHeaders(unittest.TestCase):
    def compiles(self, header, compiler, language, standard):
        run(os.environ[compiler], "-x", language, f"-std={standard}", "-fsyntax-only", "-Wall", "-Wextra", "-pedantic",
            "-Wshadow", "-Wconversion", "-Werror", f"-I{ROOT}/include", "-",
            input=f"#include <cukiln/{header.name}>\nint main(void) {{ return 0; }}\n")

    def test_each_compiles_alone(self):
        for header in PUBLIC_HEADERS:
            with self.subTest(header.name):
                if header.suffix == ".h":
                    self.compiles(header, "CC", "c", "c99")
                    self.compiles(header, "CXX", "c++", "c++11")
                else:
                    self.compiles(header, "CXX", "c++", "c++20")

    def test_they_include_only_each_other_and_the_standard_library(self):
        for header in PUBLIC_HEADERS:
            for name in includes_of(header):
                self.assertRegex(name, r"^(cukiln/.*|[a-z_]+|std\w+\.h)$", header.name)


def code_lines(text):
    """Ready for a search that ignores indentation and blank lines."""
    return "".join(f"\n{' '.join(line.split())}" for line in text.splitlines() if line.strip()) + "\n"


class Docs(unittest.TestCase):
    def test_code_comes_from_what_is_built(self):
        """A block is consecutive lines of one file. A line of `...`, or a comment with it, marks a gap."""
        suffixes = (".c", ".cpp", ".hpp", ".cu", ".cuh", ".ptx", ".py", ".txt", ".json")
        examples = [code_lines(file.read_text()) for folder in ("examples", "kernels", "tests/project/consumer")
                    for file in (ROOT / folder).rglob("*") if file.suffix in suffixes]
        pages = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]
        blocks = [(page.name, block) for page in pages for block in re.findall(
            r"^ *```(?:c|cpp|c\+\+|cuda|ptx|python|cmake|json)\n(.*?)^ *```", page.read_text(), re.MULTILINE | re.DOTALL)]
        self.assertTrue(blocks)
        for page, block in blocks:
            parts = [code_lines(part) for part in re.split(r"(?m)^\s*(?://|#|/\*)? ?\.\.\.(?: \*/)?$", block)]
            with self.subTest(page=page):
                self.assertTrue(any(all(part in example for part in parts) for example in examples),
                                f"no example has this code:\n{block}")
