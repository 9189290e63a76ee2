// Usage: npy_copy IN OUT
// Reads an array and writes it again, for a test that has NumPy at both ends and no GPU. The GPU is
// what reorders an array in Fortran's order, so here such an array comes out transposed.
#include <algorithm>
#include <cstdio>
#include <exception>

#include "runner/arrays/array_file.hpp"
#include "runner/run/output_file.hpp"

int main(int argc, char** argv) try {
  using namespace cukiln::runner;
  if (argc != 3) return 2;
  const ArrayFile in = inspect_array_file(argv[1]);
  NpyHeader header = in.npy.value();
  if (header.fortran_order) std::reverse(header.shape.begin(), header.shape.end());
  OutputFile out(argv[2]);
  out.write(npy_header(header.dtype, header.shape));
  read_elements(in, [&](std::string_view chunk) { out.write(chunk); });
  out.commit();
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
