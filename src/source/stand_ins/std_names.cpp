#include "source/stand_ins/stand_ins.hpp"
#include "source/stand_ins/word_table.hpp"

namespace cukiln::source {
namespace {

std::string_view value_or_empty(const WordTable& table, std::string_view word) {
  const auto found = table.find(word);
  return found == table.end() ? std::string_view() : found->second;
}

}  // namespace

bool is_host_class(std::string_view std_name) {
  static const WordTable names = word_table({
      // libcu++ has a few of these, with other layouts.
      {"allocator allocator_traits any any_cast async atomic atomic_bool atomic_flag atomic_int "
       "atomic_ref atomic_uint bad_alloc bad_cast bad_optional_access barrier basic_ios "
       "basic_iostream basic_istream basic_istringstream basic_ostream basic_ostringstream "
       "basic_streambuf basic_string basic_stringstream bernoulli_distribution binary_semaphore "
       "bind bitset cerr chrono chrono_literals cin clog condition_variable counting_semaphore "
       "cout default_delete default_random_engine deque discrete_distribution domain_error "
       "enable_shared_from_this endl error_category error_code exception exception_ptr execution "
       "expected exponential_distribution filebuf filesystem flush forward_list fstream function "
       "future hash ifstream invalid_argument ios ios_base iostream istream istream_iterator "
       "istringstream jthread latch length_error list literals locale lock_guard logic_error "
       "make_shared make_unique map minstd_rand monostate mt19937 mt19937_64 multimap multiset "
       "mutex normal_distribution ofstream once_flag ostream ostream_iterator ostringstream "
       "out_of_range overflow_error packaged_task placeholders pmr poisson_distribution "
       "priority_queue promise queue random_device range_error ranges recursive_mutex regex "
       "runtime_error scoped_lock seed_seq set shared_future shared_lock shared_mutex shared_ptr "
       "stack streambuf string string_literals stringbuf stringstream system_error this_thread "
       "thread type_index type_info u16string u32string underflow_error uniform_int_distribution "
       "uniform_real_distribution unique_lock unique_ptr unordered_map unordered_multimap "
       "unordered_multiset unordered_set valarray variant variant_alternative variant_size "
       "vector views visit weak_ptr wostream wstring"},
      // libcu++ would leave the elements in another order.
      {"make_heap nth_element partial_sort partial_sort_copy partition pop_heap push_heap sample "
       "shuffle sort sort_heap"},
  });
  return names.contains(std_name);
}

std::string_view stand_in_declaring(std::string_view std_name) {
  static const WordTable headers = word_table({
      {"all_of any_of binary_search clamp copy copy_backward copy_if copy_n count count_if equal "
       "fill fill_n find find_if find_if_not for_each generate is_sorted iter_swap "
       "lexicographical_compare lower_bound max_element min_element minmax minmax_element "
       "none_of partition_point reverse swap_ranges transform upper_bound",
       "cukiln/algorithm.h"},
      {"array to_array", "cukiln/array.h"},
      {"bit_cast bit_ceil bit_floor bit_width countl_one countl_zero countr_one countr_zero "
       "endian has_single_bit popcount rotl rotr",
       "cukiln/bit.h"},
      {"byte to_integer", "cukiln/byte.h"},
      {"arg complex conj imag norm polar real", "cukiln/complex.h"},
      {"identity invoke", "cukiln/functional.h"},
      {"binary_function bit_and bit_not bit_or bit_xor cref divides equal_to greater "
       "greater_equal less less_equal logical_and logical_not logical_or minus modulus "
       "multiplies negate not_equal_to plus ref unary_function",
       "cukiln/functors.h"},
      {"streamoff streamsize", "cukiln/ios.h"},
      {"advance distance iterator make_reverse_iterator next prev reverse_iterator",
       "cukiln/iterator.h"},
      {"numbers", "cukiln/numbers.h"},
      {"accumulate gcd inner_product iota lcm midpoint", "cukiln/numeric.h"},
      {"make_optional nullopt nullopt_t optional", "cukiln/optional.h"},
      {"begin cbegin cend crbegin crend data empty end rbegin rend size ssize",
       "cukiln/range_access.h"},
      {"as_bytes as_writable_bytes dynamic_extent span", "cukiln/span.h"},
      {"basic_string_view string_view", "cukiln/string_view.h"},
      {"apply forward_as_tuple ignore make_from_tuple make_tuple tie tuple tuple_cat",
       "cukiln/tuple.h"},
  });
  return value_or_empty(headers, std_name);
}

std::string_view header_of(std::string_view std_name) {
  static const WordTable headers = word_table({
      {"byteswap", "bit"},
      {"assignable_from common_with constructible_from copy_constructible copyable "
       "default_initializable destructible equality_comparable movable move_constructible "
       "predicate regular regular_invocable semiregular swappable totally_ordered",
       "concepts"},
      {"bind_front mem_fn not_fn", "functional"},
      {"back_insert_iterator bidirectional_iterator bidirectional_iterator_tag "
       "contiguous_iterator contiguous_iterator_tag forward_iterator forward_iterator_tag "
       "input_iterator input_iterator_tag iter_difference_t iter_reference_t iter_value_t "
       "iterator_traits make_move_iterator move_iterator output_iterator_tag "
       "random_access_iterator random_access_iterator_tag",
       "iterator"},
      {"default_accessor dextents extents layout_left layout_right layout_stride mdspan", "mdspan"},
      {"assume_aligned destroy_at pointer_traits to_address", "memory"},
      {"adjacent_difference exclusive_scan inclusive_scan partial_sum transform_exclusive_scan "
       "transform_inclusive_scan",
       "numeric"},
      {"centi giga kilo mega micro milli nano ratio ratio_add ratio_divide ratio_equal "
       "ratio_less ratio_multiply ratio_subtract",
       "ratio"},
      {"source_location", "source_location"},
      {"basic_common_reference common_reference common_reference_t is_scoped_enum "
       "is_scoped_enum_v",
       "type_traits"},
      {"forward_like to_underlying unreachable", "utility"},
  });
  return value_or_empty(headers, std_name);
}

bool replaces_built_in(std::string_view word) {
  return word == "pow" || word == "isnan" || word == "isinf" || word == "isfinite" ||
         word == "signbit";
}

}  // namespace cukiln::source
