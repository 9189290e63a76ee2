// because it holds 'std::vector'
#include <vector>
struct Solver {
  int steps;
  std::vector<float> history;
};
template <class T>
__device__ int size_of() {
  return sizeof(T);
}
__global__ void k(int* out) { *out = size_of<Solver>(); }
