"""Our formats against other programs' readers and writers."""

import importlib.util
import json
import re
import subprocess
import unittest

import numpy
from harness import CUKILN, EXAMPLES, GOLDEN, NUMPY_DTYPES, ROOT, Case


class Npy(Case):
    def copy(self, array, version=None):
        with open(self.dir / "in.npy", "wb") as file:
            numpy.lib.format.write_array(file, array, version)
        return subprocess.run([CUKILN.with_name("npy_copy"), "in.npy", "out.npy"], cwd=self.dir,
                              capture_output=True, text=True, check=False)

    def assert_copies(self, array, expected, version=None):
        self.assertEqual(self.copy(array, version).stderr, "")
        got = numpy.load(self.dir / "out.npy")
        self.assertEqual((got.dtype, got.shape, got.tobytes()), (expected.dtype, expected.shape, expected.tobytes()))

    def test_every_dtype_in_either_byte_order(self):
        for name in [*NUMPY_DTYPES, "complex64", "complex128"]:
            for order in "<>":
                with self.subTest(dtype=order + name):
                    array = (numpy.arange(24) * (1 + 2j if "complex" in name else 1)).reshape(2, 3, 4).astype(name)
                    self.assert_copies(array.astype(array.dtype.newbyteorder(order)), array)

    def test_every_version_and_rank(self):
        for version in (1, 2, 3):
            for shape in [(), (0,), (5,), (2, 0, 3), (1,) * 30]:
                with self.subTest(version=version, shape=shape):
                    self.assert_copies(numpy.full(shape, 1.5), numpy.full(shape, 1.5), (version, 0))

    def test_fortran_order_is_noticed(self):
        array = numpy.arange(6).reshape(2, 3)
        self.assert_copies(numpy.asfortranarray(array), array.T)

    def test_array_of_several_chunks(self):
        array = numpy.arange(2_200_000)
        self.assert_copies(array.astype(">i8"), array)

    def test_bfloat16_is_two_plain_bytes(self):
        array = numpy.arange(4, dtype="uint16").view("V2")
        self.assert_copies(array, array)

    def test_fp8_is_one_plain_byte(self):
        array = numpy.arange(4, dtype="uint8").view("V1")
        self.assert_copies(array, array)
        for descr in (b"<V1", b"<f1"):  # what ml_dtypes writes for e4m3fn and e5m2
            self.write("other.npy", (self.dir / "in.npy").read_bytes().replace(b"|V1", descr))
            subprocess.run([CUKILN.with_name("npy_copy"), "other.npy", "out.npy"], cwd=self.dir, check=True)
            self.assertEqual(numpy.load(self.dir / "out.npy").tobytes(), array.tobytes())

    def test_other_dtypes_are_refused_by_name(self):
        for dtype, word in [("clongdouble", "c32"), ("U3", "U3"), (object, "|O"), ("i4,f4", "records")]:
            with self.subTest(dtype=dtype):
                self.assertIn(word, self.copy(numpy.zeros(2, dtype)).stderr)


def objects_in(value):
    children = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    own = [value] if isinstance(value, dict) else []
    return own + [found for child in children for found in objects_in(child)]


@unittest.skipUnless(importlib.util.find_spec("jsonschema"), "the Python package jsonschema is missing")
class Schema(unittest.TestCase):
    def setUp(self):
        import jsonschema
        self.schema = json.loads((ROOT / "schema/job.schema.json").read_text())
        jsonschema.Draft7Validator.check_schema(self.schema)
        self.validator = jsonschema.Draft7Validator(self.schema)
        self.goldens = [json.loads(re.sub(r"(?m)^//.*", "", (GOLDEN / name).read_text()))
                        for name in ("version1.json", "version1_launches.json", "version1_pointers.json",
                                     "version1_specialized.json")]

    def test_accepts_every_example_and_the_golden_job(self):
        self.assertTrue(EXAMPLES)
        for job in [*self.goldens, *(json.loads(path.read_text()) for path in EXAMPLES)]:
            with self.subTest(source=job.get("source")):
                self.validator.validate(job)

    def test_has_no_key_that_the_golden_job_or_the_manual_lacks(self):
        described = {key for part in objects_in(self.schema) for key in part.get("properties", {})}
        self.assertEqual(described - {key for part in objects_in(self.goldens) for key in part}, set())
        manual = (ROOT / "docs/jobs.md").read_text() + (ROOT / "docs/tuning.md").read_text()
        self.assertEqual([key for key in described if not re.search(f'[`"]{re.escape(key)}[`"]', manual)], [])

    def test_refuses_what_the_runner_refuses(self):
        for change in [{"sauce": "k.cu"}, {"code": ""}, {"version": 2}, {"launches": []},
                       {"launches": [{"kernel": "k", "grid": [1, 1, 1, 1], "block": 1}]},
                       {"buffers": {"x": {"init": {"values": [1], "formula": "i"}}}}]:
            with self.subTest(change=change):
                self.assertFalse(self.validator.is_valid({**self.goldens[0], **change}))
