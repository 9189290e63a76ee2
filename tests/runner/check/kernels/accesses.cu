// Each kernel is right, and wrong with BUG. A comment that names a kind of finding and a buffer
// marks where the mistake must be reported. `in` is 0, 1, 2, ..., and `out` starts unwritten.
__device__ int id() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <bool BUG>
__global__ void past_the_end(int* out, const int* in) {
  out[id() + (BUG ? 1000 : 0)] = 1;  // out-of-bounds out
}

template <bool BUG>
__global__ void before_the_start(int* out, const int* in) {
  out[id()] = in[id() - BUG];  // out-of-bounds in
}

template <bool BUG>
__global__ void unsigned_index(int* out, const int* in) {
  out[id()] = in[threadIdx.x - BUG];  // out-of-bounds in
}

template <bool BUG>
__global__ void null_pointer(int* out, const int* in) {
  int* to = BUG ? reinterpret_cast<int*>(static_cast<long long>(in[0])) : out;
  to[id()] = 1;  // out-of-bounds None
}

template <bool BUG>
__global__ void misaligned(int* out, const int* in) {
  const int4 four = *reinterpret_cast<const int4*>(in + 4 * id() + BUG);  // out-of-bounds in
  out[id()] = four.x + four.y + four.z + four.w;
}

template <bool BUG>
__global__ void last_lane_of_a_vector(int* out, const int* in) {
  __stcg(reinterpret_cast<int4*>(out), {1, 2, 3, BUG ? id() : 4});  // write-conflict out
}

template <bool BUG>
__global__ void high_half_of_a_double(int* out, const int* in) {
  *reinterpret_cast<double*>(out) = BUG ? id() : 0.5;  // write-conflict out
}

template <bool BUG>
__global__ void neighbouring_bytes(int* out, const int* in) {
  reinterpret_cast<char*>(out)[BUG ? id() / 2 : id()] = id();  // write-conflict out
}

template <bool BUG>
__global__ void own_element_twice(int* out, const int* in) {
  for (int n = 0; n < in[2]; ++n) out[id() + BUG * n] = n;  // write-conflict out
}

#define STORE_UNLESS "{ .reg .pred skip; setp.gt.s32 skip, %1, %2; @!skip st.u32 [%0+4], %1; }"

template <bool BUG>
__global__ void predicated(int* out, const int* in) {
  asm volatile(STORE_UNLESS::"l"(out), "r"(id()), "n"(BUG ? 1 : 0));  // write-conflict out
}

template <bool BUG>
__global__ void reads_its_output(int* out, const int* in) {
  if (!BUG) out[id()] = 1;
  __syncthreads();
  out[512 + id()] = out[id() ^ 1];  // uninitialized-read out
}

template <bool BUG>
__global__ void atomics(int* out, const int* in) {
  atomicExch(out + BUG, id());
  atomicAdd(out, 1);  // uninitialized-read out
}

__constant__ int constants[2] = {1, 2};

template <bool BUG>
__device__ __noinline__ int element_of(const int* anywhere, int at) {
  return anywhere[at];  // out-of-bounds in, for generic_addresses
}

template <bool BUG>
__global__ void generic_addresses(int* out, const int* in) {
  __shared__ int shared[64];
  const int local[] = {id(), 2 * id()};
  shared[threadIdx.x] = id();
  const int* places[] = {shared + threadIdx.x, local, constants, in};
  int sum = 0;
  for (int n = 0; n < in[4]; ++n) sum += element_of<BUG>(places[n], BUG && n == 3 ? 1024 : 0);
  out[id()] = sum;
}

template <int DIVISOR>
__device__ void put(int* out) {
  out[id() / DIVISOR] = id();  // write-conflict out, for function_pointer
}

template <bool BUG>
__global__ void function_pointer(int* out, const int* in) {
  (in[BUG] == 0 ? put<1> : put<2>)(out);
}

namespace tables {
__device__ int squares[128];
}

template <bool BUG>
__global__ void variable(int* out, const int* in) {
  tables::squares[id() - BUG * 128] = id() * id();  // out-of-bounds tables::squares
}

// The format and the table that reduces large angles are variables of the compiler's own.
template <bool BUG>
__global__ void library_calls(int* out, const int* in) {
  if (id() == 0) printf("%s %f\n", "sine", sinf(1e20f * in[1]));
  atomicMax(const_cast<int*>(in) + (BUG ? 1024 : 0), 0);  // out-of-bounds in
}

template <bool BUG>
__global__ void heap(int* out, const int* in) {
  auto* own = static_cast<volatile int*>(malloc(sizeof(int)));
  *own = id();
  out[*own + (BUG ? 1000 : 0)] = 1;  // out-of-bounds out
  free(const_cast<int*>(own));
}

#define COPY(FROM, BYTES) \
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(FROM), "r"(BYTES))

template <bool BUG>
__global__ void asynchronous_copy(int* out, const int* in) {
#if __CUDA_ARCH__ >= 800
  __shared__ int4 tile[64];
  const auto to = static_cast<unsigned>(__cvta_generic_to_shared(tile + threadIdx.x));
  COPY(in + 1000 + 4 * threadIdx.x, BUG || threadIdx.x < 6 ? 16 : 0);  // out-of-bounds in
  asm volatile("cp.async.wait_all;" ::: "memory");
  out[id()] = tile[threadIdx.x].x;
#endif
}
