// The complex numbers of formulas, without the time that <cuda/std/complex> takes to compile.
#pragma once

namespace cukiln::runner::device {

/// What a formula computes with. Its functions are found through their arguments.
struct Complex {
  __device__ Complex(double real_part, double imaginary_part = 0)
      : re(real_part), im(imaginary_part) {}

  friend __device__ Complex operator-(Complex a) { return {-a.re, -a.im}; }
  friend __device__ Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
  friend __device__ Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
  friend __device__ Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  friend __device__ Complex operator/(Complex a, Complex b) {
    const double size = ::hypot(b.re, b.im);
    return Complex(a.re / size, a.im / size) * Complex(b.re / size, -b.im / size);
  }

  friend __device__ double real(Complex a) { return a.re; }
  friend __device__ double imag(Complex a) { return a.im; }
  friend __device__ double abs(Complex a) { return ::hypot(a.re, a.im); }
  friend __device__ Complex conj(Complex a) { return {a.re, -a.im}; }
  friend __device__ Complex exp(Complex a) {
    return {::exp(a.re) * ::cos(a.im), ::exp(a.re) * ::sin(a.im)};
  }

  double re;
  double im;
};

/// What an array holds.
template <class Part>
struct StoredComplex {
  __device__ explicit StoredComplex(Complex value)
      : re(static_cast<Part>(value.re)), im(static_cast<Part>(value.im)) {}

  Part re;
  Part im;
};

}  // namespace cukiln::runner::device
