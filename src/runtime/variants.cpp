#include "runtime/variants.hpp"

#include <algorithm>
#include <bit>
#include <cukiln/error.hpp>
#include <set>
#include <utility>

#include "runtime/module_state.hpp"
#include "support/text.hpp"

namespace cukiln::detail {
namespace {

std::size_t slots_for_variants(std::size_t count) {
  constexpr std::size_t kMost = 65536;
  if (count >= 1 && count <= kMost) return std::bit_ceil(2 * count);
  throw ArgumentError(formatted("max_variants is {}, but must be from 1 to {}", count, kMost));
}

// A plain kernel that shares its name with a template is told from it by its parameters.
std::string unambiguous_name(const KernelState& kernel) {
  const auto& names = kernel.entry().names;
  const bool is_shared =
      std::ranges::count(kernel.module().artifact().templates, kernel.name()) > 0;
  return is_shared && names.size() > 1 ? names[1] : kernel.name();
}

// Code with no PTX may hold any kernel. The worker then refuses one that the source lacks.
bool is_linked_in(const KernelState& kernel) {
  const std::string& ptx = kernel.module().artifact().ptx;
  return kernel.module().unit().recipe.is_linked() && !ptx.empty() &&
         !contains(ptx, formatted(".entry {}(", kernel.entry().symbol));
}

// Its values would be split between two modules, at a moment that differs from run to run.
bool writes_variables(const KernelState& kernel) {
  const compile::Artifact& artifact = kernel.module().artifact();
  if (!artifact.has_state) return false;
  return std::ranges::any_of(VariableRoles(artifact, {}).of_kernel(kernel.entry()),
                             [](const auto& use) { return use.second != VariableRole::reads; });
}

}  // namespace

Variants::Variants(KernelState& generic, Constants constants, const SpecializeOptions& options)
    : generic_(generic),
      constants_(std::move(constants)),
      options_(options),
      slots_(slots_for_variants(options.max_variants)),
      shift_(64 - std::countr_zero(slots_.size())),
      always_waits_(options.wait || writes_variables(generic)),
      generic_name_(unambiguous_name(generic)) {}

void check_can_specialize(const KernelState& kernel) {
  const compile::Recipe& recipe = kernel.module().unit().recipe;
  const bool is_ptx = recipe.is_ptx;
  if (!is_ptx && (recipe.options.dialect == "c++03" || recipe.options.dialect == "c++98")) {
    throw ArgumentError(
        formatted("cannot specialize {}: that needs -std=c++11 or later", kernel.name()));
  }
  if (!is_ptx && !is_linked_in(kernel)) return;
  throw ArgumentError(
      formatted("cannot specialize {}: it is {}, and only a kernel that the "
                "program's CUDA C++ source defines can be compiled again",
                kernel.name(), is_ptx ? "PTX" : "linked in"));
}

std::atomic<Variants::Entry*>& Variants::slot_for(const Dim3& block, void** values) {
  for (std::size_t at = constants_.hash_of(block, values) >> shift_;; ++at) {
    std::atomic<Entry*>& slot = slots_[at & (slots_.size() - 1)];
    const Entry* entry = slot.load(std::memory_order_acquire);
    if (entry == nullptr || constants_.matches(entry->key, block, values)) return slot;
  }
}

inline KernelState& Variants::usable(const Entry& entry, KernelState& kernel, const Dim3& block) {
  const auto side = [](std::int64_t length) { return static_cast<std::uint64_t>(length); };
  if (side(block.x) * side(block.y) * side(block.z) > entry.max_threads) [[unlikely]] {
    if (has_warned_) return generic_;
    return generic_because(formatted(
        "{} has too many registers for a block of over {} threads; specialize blockDim too",
        kernel.name(), entry.max_threads));
  }
  if (entry.has_state && generic_.module().has_separate_variables()) [[unlikely]] {
    if (has_warned_) return generic_;
    return generic_because(
        "its module has a separate copy of a variable, which no variant would see; set variables "
        "through program.module()");
  }
  return kernel;
}

KernelState& Variants::choose(const LaunchConfig& config, void** values, bool must_wait) {
  for (std::size_t at = constants_.hash_of(config.block, values) >> shift_;; ++at) {
    const Entry* entry = slots_[at & (slots_.size() - 1)].load(std::memory_order_acquire);
    if (entry == nullptr) break;
    if (!constants_.matches(entry->key, config.block, values)) continue;
    KernelState* kernel = entry->kernel.load(std::memory_order_acquire);
    if (kernel == nullptr) break;
    return usable(*entry, *kernel, config.block);
  }
  return choose_new(config, values, must_wait || always_waits_);
}

std::string Variants::name_for(const LaunchConfig& config, void** values) const {
  return constants_.name_for(generic_name_, constants_.key_of(config.block, values));
}

KernelState& Variants::choose_new(const LaunchConfig& config, void** values, bool must_wait) {
  // Nothing is compiled for a launch that will be refused, or that does nothing.
  const Limits limits = generic_.typical_limits();
  limits.check({.grid = limits.required_cluster.value_or(Dim3()), .block = config.block},
               generic_.name());
  if (is_empty(config)) return generic_;

  Entry* entry = add(config.block, values);
  if (entry == nullptr) {
    if (options_.wait) {
      throw ArgumentError(formatted("cannot launch {}: {}", generic_.name(), too_many_message()));
    }
    return has_warned_ ? generic_ : generic_because(too_many_message());
  }
  KernelState* kernel = build(*entry, must_wait);
  return kernel != nullptr ? usable(*entry, *kernel, config.block) : generic_;
}

Variants::Entry* Variants::add(const Dim3& block, void** values) {
  const std::lock_guard lock(mutex_);
  std::atomic<Entry*>& slot = slot_for(block, values);
  if (slot != nullptr || entries_.size() == options_.max_variants) return slot;
  Constants::Key key = constants_.key_of(block, values);
  Entry& entry = entries_.emplace_back();
  entry.key = std::move(key);
  slot.store(&entry, std::memory_order_release);
  return &entry;
}

// The compiler may log, so it is never called under the lock. It joins equal requests into one.
KernelState* Variants::build(Entry& entry, bool must_wait) {
  ModuleState& module = generic_.module();
  compile::Compiler& compiler = module.services().compiler;
  std::unique_lock lock(mutex_);
  if (entry.kernel != nullptr) return entry.kernel;
  auto pending = must_wait ? std::exchange(entry.pending, nullptr) : entry.pending;
  lock.unlock();
  if (pending) {
    pending = compiler.in_this_process(std::move(pending));
  } else {
    const auto request = module.request_for(constants_.name_for(generic_name_, entry.key));
    const auto priority = must_wait ? compile::Priority::awaited : compile::Priority::background;
    pending = compiler.start({request}, priority).front();
  }
  if (!must_wait && !pending->done) {
    lock.lock();
    if (entry.kernel == nullptr) entry.pending = std::move(pending);
    return nullptr;
  }
  try {
    return &settle(entry, module.variant(pending->request, compiler.finish(pending)));
  } catch (const Error& error) {
    if (options_.wait || !pending->done) throw;
    return &settle(entry, generic_because(error.what()));
  }
}

KernelState& Variants::settle(Entry& entry, KernelState& kernel) {
  // A block that the generic kernel can't have either gets that kernel's error.
  const int threads = kernel.typical_limits().max_threads;
  const bool is_tighter = threads < generic_.typical_limits().max_threads;
  const std::lock_guard lock(mutex_);
  if (entry.kernel != nullptr) return *entry.kernel;
  entry.max_threads = is_tighter ? static_cast<std::uint64_t>(threads) : UINT64_MAX;
  entry.has_state = kernel.module().artifact().has_state;
  entry.pending.reset();
  entry.kernel.store(&kernel, std::memory_order_release);
  return kernel;
}

std::string Variants::too_many_message() {
  std::vector<std::string> counts = constants_.names();
  const std::lock_guard lock(mutex_);
  for (std::size_t at = 0; at < counts.size(); ++at) {
    std::set<std::uint64_t> seen;
    for (const Entry& entry : entries_) seen.insert(entry.key[at]);
    counts[at] =
        formatted("'{}' has had {} value{}", counts[at], seen.size(), seen.size() == 1 ? "" : "s");
  }
  return formatted(
      "it has reached its limit of {} variants ({}); do not specialize an argument that keeps "
      "changing, or raise max_variants",
      options_.max_variants, joined(counts));
}

KernelState& Variants::generic_because(const std::string& reason) {
  if (!has_warned_.exchange(true)) {
    generic_.module().services().compiler.log().warn(
        formatted("{} runs without its constants: {}", generic_.name(), reason));
  }
  return generic_;
}

}  // namespace cukiln::detail
