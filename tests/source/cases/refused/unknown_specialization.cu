// "unknown_t" is undefined
template <class T>
struct Code {
  static constexpr int value = 0;
};
template <>
struct Code<unknown_t> {
  static constexpr int value = 7;
};
__device__ int value = Code<int>::value;
