// The traits of tuples, pairs and optionals whose elements lack some special members.
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

using namespace std;

struct Empty {};
struct Other {};
struct OnlyAssigned {
  OnlyAssigned(const OnlyAssigned&) = delete;
  OnlyAssigned& operator=(const OnlyAssigned&) = default;
  int x;
};
struct Moved {
  Moved(Moved&&) = default;
  Moved& operator=(const Moved&) = default;
  int x;
};
struct NeverMoved {
  NeverMoved(const NeverMoved&) = default;
  NeverMoved(NeverMoved&&) = delete;
  NeverMoved& operator=(const NeverMoved&) = default;
  int x;
};

static_assert(!is_aggregate_v<tuple<>> && is_trivial_v<tuple<>>);
static_assert(is_standard_layout_v<tuple<Empty>> && is_standard_layout_v<tuple<int>>);
static_assert(!is_standard_layout_v<tuple<Empty, int>> && sizeof(tuple<Empty, int>) == 4);
static_assert(!is_standard_layout_v<tuple<Empty, Other>> && is_empty_v<tuple<Empty, Other>>);

static_assert(!is_swappable_v<tuple<OnlyAssigned>> && !is_swappable_v<pair<NeverMoved, int>>);
static_assert(!is_swappable_v<optional<NeverMoved>> && is_nothrow_swappable_v<optional<int>>);
static_assert(!is_nothrow_move_constructible_v<tuple<NeverMoved, int>>);

static_assert(!is_move_assignable_v<optional<OnlyAssigned>>);
static_assert(!is_copy_assignable_v<optional<Moved>> && is_move_assignable_v<optional<Moved>>);
static_assert(!is_trivially_copyable_v<optional<OnlyAssigned>>);
