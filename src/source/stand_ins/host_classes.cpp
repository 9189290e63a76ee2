#include "source/stand_ins/host_classes.hpp"

#include <initializer_list>
#include <utility>

#include "support/text.hpp"

namespace cukiln::source {
namespace {

bool is_among(std::string_view word, std::string_view words) {
  return contains(formatted(" {} ", words), formatted(" {} ", word));
}

constexpr std::string_view kOfContainers =
    "allocator_type begin cbegin cend clear const_iterator const_pointer const_reference "
    "const_reverse_iterator crbegin crend difference_type emplace empty end erase get_allocator "
    "insert iterator max_size pointer rbegin reference rend reserve reverse_iterator size "
    "size_type swap value_type";
constexpr std::string_view kOfSequences =
    "assign at back before_begin capacity cbefore_begin container_type data emplace_after "
    "emplace_back emplace_front erase_after flip front insert_after merge pop pop_back pop_front "
    "push push_back push_front remove remove_if resize reverse shrink_to_fit sort splice "
    "splice_after top unique value_compare";
constexpr std::string_view kOfStrings =
    "append assign at back c_str capacity compare contains copy data ends_with find "
    "find_first_not_of find_first_of find_last_not_of find_last_of front length npos pop_back "
    "push_back replace resize rfind shrink_to_fit starts_with substr traits_type";
constexpr std::string_view kOfMapsAndSets =
    "at bucket bucket_count bucket_size const_local_iterator contains count emplace_hint "
    "equal_range extract find hash_function hasher insert_or_assign insert_return_type key_comp "
    "key_compare key_eq key_equal key_type load_factor local_iterator lower_bound mapped_type "
    "max_bucket_count max_load_factor merge node_type rehash try_emplace upper_bound value_comp "
    "value_compare";

}  // namespace

HostFamily family_of(std::string_view std_name) {
  static const std::initializer_list<std::pair<HostFamily, std::string_view>> families = {
      {HostFamily::string, "basic_string string u16string u32string wstring"},
      {HostFamily::sequence, "deque forward_list list priority_queue queue stack vector"},
      {HostFamily::map_or_set,
       "map multimap multiset set unordered_map unordered_multimap unordered_multiset "
       "unordered_set"},
      {HostFamily::smart_pointer, "shared_ptr unique_ptr"},
      {HostFamily::function, "function"},
      {HostFamily::exception,
       "bad_alloc bad_cast domain_error exception invalid_argument length_error logic_error "
       "out_of_range overflow_error range_error runtime_error system_error underflow_error"},
      {HostFamily::stream,
       "basic_iostream basic_istream basic_ostream fstream ifstream iostream istream "
       "istringstream ofstream ostream ostringstream stringstream wostream"},
      {HostFamily::shared_from_this, "enable_shared_from_this"},
      {HostFamily::any, "any expected variant"},
  };
  for (const auto& [family, names] : families) {
    if (is_among(std_name, names)) return family;
  }
  return HostFamily::other;
}

bool may_have_member(HostFamily family, std::string_view name) {
  switch (family) {
    case HostFamily::string:
      return is_among(name, kOfContainers) || is_among(name, kOfStrings);
    case HostFamily::sequence:
      return is_among(name, kOfContainers) || is_among(name, kOfSequences);
    case HostFamily::map_or_set:
      return is_among(name, kOfContainers) || is_among(name, kOfMapsAndSets);
    case HostFamily::smart_pointer:
      return is_among(name,
                      "deleter_type element_type get get_deleter owner_before pointer release "
                      "reset swap unique use_count weak_type");
    case HostFamily::function:
      return is_among(name,
                      "argument_type first_argument_type result_type second_argument_type swap "
                      "target target_type");
    case HostFamily::exception:
      return is_among(name, "code what");
    case HostFamily::shared_from_this:
      return is_among(name, "shared_from_this weak_from_this");
    default:
      return true;
  }
}

}  // namespace cukiln::source
