// because it holds 'std::vector'
#include <vector>
struct Solver {
  std::vector<float> history;
  int steps;
};
__global__ void k(Solver* solver, int* out) { *out = solver->steps; }
