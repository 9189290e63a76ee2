#include "runtime/kernel_state.hpp"

#include <algorithm>
#include <cukiln/error.hpp>

#include "request/arch.hpp"
#include "request/variant.hpp"
#include "runtime/capture/capture.hpp"
#include "runtime/module_state.hpp"
#include "runtime/variants.hpp"
#include "support/text.hpp"

namespace cukiln::detail {
namespace {

std::size_t alignment_of_target(const compile::Param& param) {
  const compile::Type type = compile::declared_type_of(param);
  if (type.kind != compile::Type::Kind::pointer || type.parts.empty()) return 1;
  const compile::Type& target = type.parts.front();
  if (target.kind == compile::Type::Kind::number) return target.size;
  if (target.kind != compile::Type::Kind::vector) return std::max<std::size_t>(target.alignment, 1);
  // CUDA aligns its vectors of two and four as a whole. Some classes of complex numbers are not.
  const bool is_whole = target.parts.size() % 2 == 0 && !target.name.starts_with("complex");
  return is_whole ? std::min<std::size_t>(target.size, 16) : target.parts.front().size;
}

}  // namespace

struct KernelState::FixedValues {
  Constants constants;
  Constants::Key key;
};

KernelState::KernelState(ModuleState& module, const compile::CompiledKernel& entry,
                         std::string name)
    : params_(entry.params), module_(module), entry_(entry), name_(std::move(name)) {
  for (const compile::Param& param : params_) {
    const bool is_pointer = param.kind == compile::Param::Kind::pointer;
    const bool has_scalar = is_pointer || param.kind == compile::Param::Kind::number;
    signature_.add(has_scalar ? param.scalar : Scalar::other, is_pointer);
  }
  if (!compile::is_variant(name_)) return;
  const auto variant = compile::Variant::parse(name_);
  std::vector<std::string> names;
  names.reserve(variant.values.size() + 1);
  for (const auto& value : variant.values) names.push_back(value.param);
  if (variant.block) names.emplace_back(compile::kBlockName);
  const Constants constants(variant.kernel, params_, names);
  fixed_ = std::make_unique<FixedValues>(FixedValues{constants, constants.key_in(name_)});
  has_constants_ = true;
}

KernelState::~KernelState() = default;

KernelState& KernelState::specialized(std::vector<std::string> names,
                                      const SpecializeOptions& options) {
  if (variants_) {
    for (auto& name : variants_->constants().names()) names.push_back(std::move(name));
    return variants_->generic().specialized(std::move(names), options);
  }
  if (names.empty()) return *this;
  if (fixed_) {
    throw ArgumentError(formatted("cannot specialize {}, which has constants; specialize {}", name_,
                                  compile::generic_name(name_)));
  }
  check_can_specialize(*this);
  Constants constants(name_, params_, names);
  const std::lock_guard lock(mutex_);
  for (const auto& known : specialized_) {
    const Variants& variants = *known->variants_;
    if (variants.options() == options && variants.constants().names() == constants.names())
      return *known;
  }
  auto kernel = std::make_unique<KernelState>(module_, entry_, name_);
  kernel->variants_ = std::make_unique<Variants>(*this, std::move(constants), options);
  kernel->has_constants_ = true;
  return *specialized_.emplace_back(std::move(kernel));
}

KernelState& KernelState::code_for(const LaunchConfig& config, void** params, bool must_wait) {
  if (variants_) return variants_->choose(config, params, must_wait);
  check_constants(config, params);
  return *this;
}

std::string KernelState::name_for(const LaunchConfig& config, void** params) const {
  if (!variants_) return name_;
  typical_limits().check(config, name_);
  return variants_->name_for(config, params);
}

void KernelState::check_constants(const LaunchConfig& config, void** params) const {
  if (!fixed_ || fixed_->constants.matches(fixed_->key, config.block, params)) return;
  const Constants& constants = fixed_->constants;
  throw ArgumentError(formatted("cannot launch {} with {}", name_,
                                constants.name_for("", constants.key_of(config.block, params))));
}

const KernelInfo& KernelState::info() {
  std::call_once(info_is_made_, [&] {
    info_.name = name_;
    info_.symbol = entry_.symbol;
    for (const auto& param : entry_.params) {
      info_.params.push_back({param.name, param.type, param.size, param.takes_address(),
                              param.points_at_const(), param.scalar, alignment_of_target(param)});
    }
    info_.arch = module_.artifact().arch;
    info_.origin = module_.origin();
    info_.registers = entry_.resources.registers;
    info_.shared_bytes = entry_.resources.shared_bytes;
    info_.local_bytes = entry_.resources.local_bytes;
    info_.spill_bytes = entry_.resources.spill_bytes;
    info_.ptx = module_.ptx();
    info_.log = module_.log();
  });
  return info_;
}

Function* KernelState::loaded_here() {
  if (variants_) return variants_->generic().loaded_here();
  Loaded* newest = newest_.load(std::memory_order_acquire);
  if (newest == nullptr) return nullptr;
  return find(newest, driver::ContextScope::quick_id(newest->function.cuda()));
}

Limits KernelState::typical_limits() const {
  return {entry_, driver::typical_device(compile::Arch::parse(module_.artifact().arch).capability)};
}

Limits KernelState::best_known_limits() {
  if (variants_) return variants_->generic().best_known_limits();
  const bool needs_driver = newest_ != nullptr || module_.artifact().cubin.empty();
  if (!needs_driver || !driver::available()) return typical_limits();
  if (!module_.runs_on(driver::describe(driver::current_device()))) return typical_limits();
  return in(driver::ContextScope()).limits();
}

void KernelState::load_and_launch(const LaunchConfig& config, void** params) {
  const driver::ContextScope context;
  in(context, config.stream).launch(config, params);
}

Function& KernelState::load(const driver::ContextScope& context, CUstream stream) {
  if (variants_) return variants_->generic().in(context, stream);
  driver::Device device = driver::describe(driver::current_device());
  Image& image = module_.code_for(device);
  // On another architecture the symbol may differ, and `__CUDA_ARCH__` may even change a struct.
  const auto& entries = image.artifact().entries;
  const auto entry = std::ranges::find_if(entries, [&](const compile::CompiledKernel& candidate) {
    return std::ranges::count(candidate.names, name_) > 0 &&
           std::ranges::equal(candidate.params, entry_.params, {}, &compile::Param::size,
                              &compile::Param::size);
  });
  if (entry == entries.end()) {
    throw CompileError(formatted("{} is missing for {}, or has other parameters than for {}", name_,
                                 image.artifact().arch, module_.artifact().arch));
  }

  const std::lock_guard lock(mutex_);
  if (Function* function = find(newest_, context.id())) return *function;
  KernelVariables variables = module_.variables_for(device).of_kernel(*entry, stream);
  Loaded& loaded = loaded_.emplace_back(newest_.load(), context, image, *entry, std::move(device),
                                        std::move(variables), stream, name_);
  loaded.function.set_observer(capturing::observer_for(*this));
  newest_.store(&loaded, std::memory_order_release);
  return loaded.function;
}

}  // namespace cukiln::detail
