"""The default tolerances, on results that are computed with the rounding and the orders of summation of real
kernels, and expected from NumPy in float64. The rule is the GPU's, compiled for the CPU."""

import itertools
import subprocess
import unittest

import numpy
from harness import CUKILN

# The bits after the point, and the lowest exponent of a normal number.
FORMATS = {"float8_e4m3fn": (3, -6), "float8_e5m2": (2, -14), "bfloat16": (7, -126), "float16": (10, -14),
           "float32": (23, -126), "float64": (52, -1022)}
WIDE = ["bfloat16", "float16", "float32", "float64"]


def rounded(values, dtype):
    values = numpy.asarray(values, "float64")
    bits, lowest = FORMATS[dtype]
    exponent = numpy.maximum(numpy.frexp(values)[1] - 1, lowest) - bits
    return numpy.ldexp(numpy.rint(numpy.ldexp(values, -exponent)), exponent)


def mismatches(dtype, got, expected):
    values = numpy.concatenate([numpy.ravel(got), numpy.ravel(expected)])
    values = numpy.stack([rounded(values.real, dtype), rounded(values.imag, dtype)], axis=1)
    return int(subprocess.run([CUKILN.with_name("count_mismatches"), dtype], input=values.tobytes(),
                              capture_output=True, check=True).stdout)


def accumulator(dtype):
    return "float64" if dtype == "float64" else "float32"


def sum_in_order(terms, dtype):
    return numpy.cumsum(terms, axis=0, dtype=accumulator(dtype))[-1]


def sum_by_blocks(terms, dtype):
    """A tree in each block of 256, and then an atomic add for each block."""
    terms = terms.astype(accumulator(dtype)).reshape(256, -1, *terms.shape[1:])
    while len(terms) > 1:
        terms = terms[::2] + terms[1::2]
    return sum_in_order(terms[0], dtype)


def product(a, b, dtype):
    total = numpy.zeros((len(a), b.shape[1]), accumulator(dtype))
    for column, row in zip(a.T.astype(total.dtype), b.astype(total.dtype), strict=True):
        total += numpy.outer(column, row)
    return total


def convolution(signal, taps, dtype):
    return product(numpy.lib.stride_tricks.sliding_window_view(signal, len(taps)), taps[::-1, None], dtype)


def softmax(x, dtype="float64"):
    """Every step is rounded to `dtype`, and exp is __expf: a power of 2 that flushes to zero."""
    exponent = rounded(rounded(x - x.max(-1, keepdims=True), dtype) * numpy.log2(numpy.e), accumulator(dtype))
    powers = rounded(numpy.exp2(exponent) * (exponent >= FORMATS[accumulator(dtype)][1]), dtype)
    return rounded(powers / rounded(sum_in_order(powers.T, "float64"), dtype)[..., None], dtype)


class Tolerances(unittest.TestCase):
    def setUp(self):
        self.random = numpy.random.default_rng(7)

    def normal(self, dtype, *shape, scale=1):
        return rounded(scale * self.random.standard_normal(shape), dtype)


class CorrectResultsPass(Tolerances):
    def passes(self, dtype, got, expected, note=None):
        with self.subTest(dtype=dtype, note=note):
            self.assertEqual(mismatches(dtype, got, expected), 0)

    def test_reductions(self):
        for dtype, add, mean in itertools.product(WIDE, (sum_in_order, sum_by_blocks), (0, 1)):
            terms = rounded(self.normal(dtype, 2048, 256) + mean, dtype)
            self.passes(dtype, add(terms, dtype), terms.sum(0), (add.__name__, mean))
        terms = rounded(self.random.random(1 << 20), "float32")
        self.passes("float32", sum_by_blocks(terms, "float32"), terms.sum())

    def test_matrix_products_at_any_scale(self):
        for dtype, (depth, scale) in itertools.product(FORMATS, [(16, 1), (256, 0.01), (4096, 1)]):
            a, b = self.normal(dtype, 64, depth, scale=scale), self.normal(dtype, depth, 96)
            got = product(a, b, dtype)
            self.passes(dtype, got, a @ b, depth)
            self.passes(dtype, numpy.maximum(got, 0), numpy.maximum(a @ b, 0), (depth, "ReLU"))

    def test_rows_of_different_scales(self):
        a, b = self.normal("float32", 32, 512) * 4.0 ** numpy.arange(32)[:, None], self.normal("float32", 512, 256)
        self.passes("float32", product(a, b, "float32"), a @ b)

    def test_product_that_cancels_to_the_identity(self):
        for dtype in ("float32", "float64"):
            q = rounded(numpy.linalg.qr(self.normal(dtype, 64, 64))[0], dtype)
            self.passes(dtype, product(q, q.T, dtype), q @ q.T)
            self.passes(dtype, product(q, q.T, dtype), numpy.eye(64))

    def test_convolutions_of_noise_and_of_smooth_signals(self):
        wave = numpy.sin(numpy.arange(8000) / 300)
        for dtype in WIDE:
            for n, signal in enumerate([self.normal(dtype, 8000), rounded(wave, dtype), rounded(100 * wave, dtype)]):
                taps = rounded(self.normal(dtype, 49) + (n == 2), dtype)
                self.passes(dtype, convolution(signal, taps, dtype), numpy.convolve(signal, taps, "valid"), n)

    def test_softmaxes_from_flat_to_peaked(self):
        for dtype, scale in itertools.product(FORMATS, (0.1, 1, 4, 10, 40)):
            x = self.normal(dtype, 8, 2048, scale=scale)
            self.passes(dtype, softmax(x, accumulator(dtype)), softmax(x), scale)
            if dtype in ("float16", "bfloat16"):
                self.passes(dtype, softmax(x, dtype), softmax(x), (scale, "in 16 bits throughout"))

    def test_attention_whose_weights_are_rounded(self):
        for dtype in WIDE:
            scores, values = self.normal(dtype, 128, 256, scale=2), self.normal(dtype, 256, 64)
            weights = rounded(softmax(scores, accumulator(dtype)), dtype)
            self.passes(dtype, product(weights, values, dtype), softmax(scores) @ values)

    def test_activation_whose_tail_cancels_to_zero(self):
        x = numpy.linspace(-8, 8, 4001)
        narrow = x.astype("float32")
        self.passes("float32", narrow * (1 + numpy.tanh(narrow)) / 2, x / (1 + numpy.exp(-2 * x)))

    def test_fourier_transform(self):
        x = self.normal("float32", 512) + 1j * self.normal("float32", 512)
        turns = numpy.exp(-2j * numpy.pi * numpy.outer(numpy.arange(512), numpy.arange(512)) / 512)
        got = numpy.cumsum((turns * x[:, None]).astype("complex64"), axis=0)[-1]
        self.passes("float32", got, numpy.fft.fft(x))


class WrongResultsFail(Tolerances):
    def test_small_values_zeroed_beside_a_large_one(self):
        smalls = {"float8_e4m3fn": [2**-9], "float8_e5m2": [1e-4, 2**-16], "float16": [1e-4, 2**-24],
                  "bfloat16": [1e-4, 1e-30], "float32": [1e-7, 1e-30], "float64": [1e-14, 1e-200]}
        for dtype, large, sign in itertools.product(FORMATS, (0.9, 400), (1, -1)):
            for small in smalls[dtype]:
                expected = small * sign ** numpy.arange(4096)
                expected[100] = large
                with self.subTest(dtype=dtype, large=large, small=small, sign=sign):
                    self.assertEqual(mismatches(dtype, numpy.where(expected == large, large, 0), expected), 4095)

    def test_softmax_with_one_row_wrong_but_for_its_peak(self):
        for dtype, factor in itertools.product(WIDE, (0, 0.5, 2)):
            x = self.normal(dtype, 4, 4096, scale=0.5)
            x[:, 0] = 9
            got = softmax(x)
            got[2, 1:] *= factor
            with self.subTest(dtype=dtype, factor=factor):
                self.assertGreater(mismatches(dtype, got, softmax(x)), 4000)

    def test_product_that_skips_a_term_or_drops_bits(self):
        for dtype in WIDE:
            a, b = self.normal(dtype, 64, 256), self.normal(dtype, 256, 64)
            self.assertGreater(mismatches(dtype, a[:, 1:] @ b[1:], a @ b), 500, dtype)
        self.assertGreater(mismatches("float32", rounded(a, "float16") @ rounded(b, "float16"), a @ b), 3000)
        self.assertGreater(mismatches("float64", product(a, b, "float32"), a @ b), 4000)

    def test_index_that_is_off_by_one_in_a_long_ramp(self):
        ramp = numpy.arange(300_000)
        self.assertGreater(mismatches("float32", ramp + 1, ramp), 10_000)

    def test_values_between_masks_are_checked_at_their_own_scale(self):
        for mask in (-1e9, -numpy.inf):
            scores = numpy.where(numpy.arange(4096) % 64 < 8, self.normal("float32", 4096), mask)
            self.assertEqual(mismatches("float32", scores + 1e-3, scores), 512)

    def test_one_wrong_element_and_one_wrong_imaginary_part(self):
        for dtype in FORMATS:
            expected = self.normal(dtype, 1000)
            self.assertEqual(mismatches(dtype, expected + 2 * (numpy.arange(1000) == 999), expected), 1, dtype)
        self.assertEqual(mismatches("float32", [1 + 1j, 2 + 1e-7j, 3 - 1j], [1 + 1j, 2, 3 + 1j]), 1)

    def test_nan_and_infinity_match_only_themselves(self):
        values = [numpy.nan, numpy.inf, -numpy.inf, 1e38, 0]
        for got, expected in itertools.product(values, values):
            self.assertEqual(mismatches("float32", [got], [expected]), got is not expected, (got, expected))
