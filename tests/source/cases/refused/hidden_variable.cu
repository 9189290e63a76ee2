// 'level' is a host variable
const int level = 1;
namespace inner {
int level = 2;
__global__ void k(int* out) { *out = sizeof(level) + level; }
}  // namespace inner
