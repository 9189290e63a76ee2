// <type_traits> and <limits>.
#include <limits>
#include <type_traits>
#include <utility>

using namespace std;
#define CHECK(...) static_assert(__VA_ARGS__, #__VA_ARGS__)
#define SAME(...) static_assert(is_same_v<__VA_ARGS__>, #__VA_ARGS__)

enum Plain { kPlain };
enum Negative { kNegative = -1 };
enum Wide { kWide = 1L << 40 };
enum Fixed : int { kFixed };
enum class Scoped { kScoped };
struct Empty {};
struct Derived : Empty {
  int member;
  __device__ long method(int) const noexcept;
};
struct MoveOnly {
  MoveOnly(MoveOnly&&) = default;
};
struct Throwing {
  __device__ Throwing(int);
  __device__ ~Throwing() noexcept(false);
};
struct Explicit {
  __device__ explicit Explicit(int);
};
struct Padded {
  char c;
  int i;
};
struct Abstract {
  __device__ virtual void f() = 0;
};

SAME(underlying_type_t<Plain>, unsigned);
SAME(underlying_type_t<Negative>, int);
SAME(underlying_type_t<Wide>, unsigned long);
SAME(underlying_type_t<Fixed>, int);
SAME(underlying_type_t<const Scoped>, int);
SAME(make_signed_t<const Plain>, const int);
SAME(make_unsigned_t<long long>, unsigned long long);
SAME(make_unsigned_t<char>, unsigned char);
SAME(make_signed_t<size_t>, long);
SAME(make_signed_t<char16_t>, short);
SAME(decay_t<const int (&)[2]>, const int*);
SAME(decay_t<int(int)>, int (*)(int));
SAME(add_pointer_t<const void>, const void*);
SAME(add_pointer_t<int&>, int*);
SAME(add_pointer_t<int() const>, int() const);
SAME(add_lvalue_reference_t<void>, void);
SAME(remove_pointer_t<const int* const>, const int);
SAME(remove_all_extents_t<int[][2]>, int);
SAME(common_type_t<char, short&, const float>, float);
SAME(common_type_t<Derived*, Empty*>, Empty*);
SAME(common_type_t<void, void>, void);
SAME(invoke_result_t<decltype(&Derived::method), Derived*, char>, long);
SAME(invoke_result_t<int Derived::*, const Derived&>, const int&);
SAME(invoke_result_t<int Derived::*, Derived>, int&&);
SAME(result_of_t<int (*(char))(int)>, int);
SAME(make_integer_sequence<int, 5>, integer_sequence<int, 0, 1, 2, 3, 4>);
SAME(make_index_sequence<0>, index_sequence<>);

CHECK(is_integral_v<const bool> && !is_integral_v<Plain> && is_floating_point_v<long double>);
CHECK(is_signed_v<float>&& is_unsigned_v<bool> && !is_signed_v<Negative> && !is_unsigned_v<int*>);
CHECK(is_scalar_v<nullptr_t>&& is_scalar_v<int Derived::*> && !is_scalar_v<int[1]>);
CHECK(is_member_function_pointer_v<decltype(&Derived::method)>&& is_function_v<int() const&>);
CHECK(is_object_v<int[]> && !is_object_v<int&> && is_compound_v<Plain> && is_fundamental_v<void>);
CHECK(rank_v<int[][2][3]> == 3 && extent_v<int[][2][3], 2> == 3 && extent_v<int[]> == 0);
CHECK(is_convertible_v<Derived*, Empty*> && !is_convertible_v<int, Explicit>);
CHECK(is_convertible_v<void, const void> && !is_convertible_v<int, void> &&
      !is_convertible_v<int*, int[1]>);
CHECK(is_constructible_v<Explicit, int> && !is_constructible_v<Abstract> &&
      !is_constructible_v<void>);
CHECK(is_move_constructible_v<MoveOnly> && !is_copy_constructible_v<MoveOnly>);
CHECK(!is_nothrow_constructible_v<Throwing, int> && !is_nothrow_destructible_v<Throwing>);
CHECK(is_destructible_v<int&> && !is_destructible_v<int[]> &&
      !is_trivially_destructible_v<Throwing>);
CHECK(is_trivially_copy_assignable_v<Padded> && !is_assignable_v<int, int> &&
      !is_copy_assignable_v<void>);
CHECK(is_swappable_v<int[2]>&& is_nothrow_swappable_v<Padded> && !is_swappable_v<MoveOnly>);
CHECK(is_invocable_r_v<void, int (*)(int), char> && !is_invocable_r_v<int*, int (*)(int), char>);
CHECK(is_nothrow_invocable_v<decltype(&Derived::method), Derived, int> && !is_invocable_v<int>);
CHECK(has_unique_object_representations_v<int> && !has_unique_object_representations_v<Padded>);
CHECK(is_aggregate_v<Padded>&& is_abstract_v<Abstract>&& is_base_of_v<Empty, Derived>);
CHECK(disjunction<integral_constant<int, 0>, integral_constant<int, 3>, void>::value == 3);
CHECK(!conjunction_v<false_type, void> && is_base_of_v<true_type, is_void<void>>);
CHECK(sizeof(aligned_storage_t<4>) == 16 && alignof(aligned_storage_t<4, 2>) == 2);
CHECK(sizeof(aligned_union_t<9, int, short>) == 12);

using Float = numeric_limits<float>;
using Double = numeric_limits<const double>;
using LongDouble = numeric_limits<long double>;
CHECK(Float::digits10 == 6 && Float::max_digits10 == 9 && Float::min_exponent == -125);
CHECK(Float::min_exponent10 == -37 && Float::max_exponent10 == 38 && !Float::traps);
CHECK(Double::digits10 == 15 && Double::max_digits10 == 17 && Double::min_exponent == -1021);
CHECK(Double::min_exponent10 == -307 && Double::max_exponent10 == 308 && Double::is_iec559);
CHECK(LongDouble::digits >= 64 && LongDouble::min_exponent10 == -4931 &&
      LongDouble::max_exponent10 == 4932);
CHECK(Float::lowest() == -Float::max() && Float::infinity() > Float::max());
CHECK(Float::denorm_min() == Float::min() * Float::epsilon() &&
      Float::has_denorm == denorm_present);
CHECK(numeric_limits<bool>::max() && !numeric_limits<bool>::min() &&
      numeric_limits<bool>::digits == 1);
CHECK(numeric_limits<signed char>::min() == -128 && numeric_limits<unsigned short>::max() == 65535);
CHECK(numeric_limits<long>::lowest() == LONG_MIN && numeric_limits<size_t>::max() == ULONG_MAX);
CHECK(numeric_limits<long>::digits10 == 18 && numeric_limits<unsigned>::is_modulo &&
      numeric_limits<int>::traps);
CHECK(!numeric_limits<Plain>::is_specialized && numeric_limits<int*>::max() == nullptr);

__global__ void library(float* x, double* y) {
  x[0] = Float::quiet_NaN();
  x[1] = Float::signaling_NaN();
  y[0] = Double::quiet_NaN();
  y[1] = Double::signaling_NaN();
  y[2] = Double::denorm_min();
}
