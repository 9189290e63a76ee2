#include "runtime/tune_store.hpp"

#include <algorithm>
#include <cukiln/error.hpp>

#include "runtime/access.hpp"
#include "runtime/module_state.hpp"
#include "support/encoding.hpp"
#include "tuning/winner_store.hpp"

namespace cukiln::detail {
namespace {

// No parameter of the caller's can have this name.
constexpr const char* kSearchKey = "(search)";

const compile::Unit& unit_of_launch(const Launch& launch) {
  return Access::state(launch).module().unit();
}

std::string search_digest(const tuning::Space& space, const Launch& first,
                          const TuneOptions& options) {
  const compile::Recipe& recipe = unit_of_launch(first).given;
  std::string bytes = encode(first.kernel_name(), recipe.options, options.constraints,
                             options.may_differ, options.budget, options.seed);
  for (const tuning::Axis& axis : space.axes) bytes += encode(axis.name, axis.values);
  return digest_of(bytes).hex();
}

std::string code_and_shape_of(const Launch& launch) {
  const LaunchConfig& config = Access::config(launch);
  std::string bytes = encode(unit_of_launch(launch).key, launch.kernel_name(), config.shared_bytes);
  for (const Dim3& shape : {config.grid, config.block, config.cluster}) {
    bytes += encode(shape.x, shape.y, shape.z);
  }
  return bytes;
}

}  // namespace

StoredWinner::StoredWinner(const tuning::Space& space, const TuneProblem& problem,
                           const Launch& first, const TuneOptions& options)
    : space_(space),
      first_(first),
      log_(Access::state(first).module().services().compiler.log()),
      gpu_(driver::describe(driver::current_device()).name),
      problem_{{kSearchKey, search_digest(space, first, options)}},
      file_(options.file) {
  for (const auto& [name, value] : problem) problem_[name] = trimmed(value.text);
  const compile::Unit& unit = unit_of_launch(first);
  folder_ = unit.given.is_file ? std::filesystem::path(unit.given.name).parent_path() : "/";
  if (!file_.empty()) return;
  const auto& cache = Access::state(first).module().services().cache_folder;
  if (!cache.empty()) file_ = cache / "winners" / (unit.key.hex() + ".tuned");
}

std::string StoredWinner::code_digest(const Launch& best) const {
  return digest_of(code_and_shape_of(first_) + code_and_shape_of(best)).hex();
}

// The same source in another folder has the same key, but may read other headers.
bool StoredWinner::has_current_sources(const tuning::Winner& winner) const {
  const auto read = tuning::sources_of(compile::inputs_of(unit_of_launch(first_)), folder_);
  return std::ranges::includes(winner.sources, read) &&
         !tuning::changed_source(winner.sources, folder_);
}

std::optional<TuneResult> StoredWinner::find(const LaunchMaker& make_launch) const {
  std::vector<tuning::Winner> winners;
  try {
    winners = tuning::read_winners(file_);
  } catch (const ArgumentError& error) {
    log_.warn(error.what());
  }
  const auto winner = std::ranges::find_if(
      winners, [&](const auto& one) { return one.gpu == gpu_ && one.problem == problem_; });
  if (winner == winners.end() || !has_current_sources(*winner)) return std::nullopt;
  tuning::Assignments settings;
  settings.reserve(winner->best.size());
  for (const auto& [name, value] : winner->best) settings.push_back({name, value});
  const auto point = space_.point_of(settings);
  if (!point || !space_.allows(*point)) return std::nullopt;
  try {
    const Configuration best = configuration_at(space_, *point);
    TuneResult result{best, make_launch(best), winner->time_ms};
    if (code_digest(result.launch) == winner->code) return result;
  } catch (const CompileError& error) {
    log_.debug("the stored winner no longer compiles: {}", error.what());
  } catch (const ArgumentError& error) {
    log_.debug("the stored winner can no longer be launched: {}", error.what());
  }
  return std::nullopt;
}

void StoredWinner::store(const SearchInPlace& found) const try {
  if (file_.empty()) return;
  const TuneResult& result = found.result;
  const tuning::Winner winner{
      gpu_,     result.time_ms,     tuning::sources_of(found.inputs, folder_),
      problem_, result.best.params, code_digest(result.launch)};
  if (const auto changed = tuning::changed_source(winner.sources, folder_))
    throw ArgumentError(*changed + " has changed since it was compiled");
  if (file_.has_parent_path()) std::filesystem::create_directories(file_.parent_path());
  tuning::update_winners(file_, [&](std::vector<tuning::Winner>& winners) {
    apply_outcome({gpu_, problem_, winner}, winners, [](const tuning::Winner&) { return false; });
  });
} catch (const std::exception& error) {
  log_.warn(formatted("the winner is not stored: {}", error.what()));
}

}  // namespace cukiln::detail
