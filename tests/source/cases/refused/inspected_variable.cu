// 'count' is a host variable
struct Tally {
  static int count;
};
__global__ void k(int* out) { *out = sizeof(&Tally::count) + Tally::count; }
