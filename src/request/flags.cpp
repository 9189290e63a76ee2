#include "request/flags.hpp"

#include <algorithm>
#include <cukiln/error.hpp>
#include <filesystem>
#include <set>
#include <string_view>
#include <utility>

#include "request/arch.hpp"
#include "request/arch_flags.hpp"
#include "request/flag_syntax.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

// These change the layout or the meaning of the types that kernels share with the host.
bool changes_types(std::string_view flag) {
  return flag == "-funsigned-char" || flag == "-fsigned-char" || flag == "-fshort-enums" ||
         flag == "-fshort-wchar" || flag.starts_with("-fpack-struct");
}

// `..` stays, since it means something else after a symbolic link.
std::filesystem::path tidy_absolute(const std::filesystem::path& path) {
  std::filesystem::path tidy;
  for (const auto& step : std::filesystem::absolute(path)) {
    if (!step.empty() && step != ".") tidy /= step;
  }
  return tidy;
}

Flag flag_for(FlagRule::Action action, std::string value) {
  return {&*std::ranges::find(flag_rules(), action, &FlagRule::action), std::move(value), {}};
}

class FlagReader {
 public:
  explicit FlagReader(const ProgramOptions& options) : given_(options) {}

  Flags read() {
    for (const auto& folder : given_.include_dirs) {
      add(flag_for(Action::include_dir, folder), members_);
    }
    for (const auto& define : given_.defines) add(flag_for(Action::define, define), members_);
    for (const Flag& flag : flags_in(words_in(given_.options))) read_flag(flag);

    // nvcc gives its preprocessor the flags of -Xcompiler before its own.
    for (const auto* group : {&members_, &host_flags_, &nvcc_flags_}) {
      for (const Flag& flag : *group) apply(flag);
    }
    // As in GCC, a system folder comes after every -I, even if an -I names it too.
    for (const auto& folder : system_dirs_) std::erase(flags_.include_dirs, folder);
    flags_.include_dirs.insert(flags_.include_dirs.end(), system_dirs_.begin(), system_dirs_.end());
    flags_.options.relocatable = flags_.options.relocatable || flags_.options.lto;
    choose_arch();
    return std::move(flags_);
  }

 private:
  using Action = FlagRule::Action;

  void read_flag(const Flag& flag) {
    if (flag.rule == nullptr) return add(flag, nvcc_flags_);
    const std::string written = joined(flag.words, " ");
    switch (flag.rule->action) {
      case Action::set:
        return add(flag, nvcc_flags_);
      case Action::define:
      case Action::undefine:
        return add_each(flag, macros_in(flag.value));
      case Action::include_dir:
      case Action::system_dir:
      case Action::pre_include:
        return add_each(flag, paths_in(flag.value));
      case Action::arch:
        return read_arch(unquoted(flag.value));
      case Action::gencode:
        archs_.insert(arch_of_gencode(unquoted(flag.value)).name());
        return;
      case Action::host:
        for (const Flag& inner : host_flags_in(flag.value)) read_host_flag(inner);
        return;
      case Action::ignore:
        return flags_.notes.push_back(formatted("ignoring {}: {}", written, flag.rule->reason));
      case Action::refuse:
        throw ArgumentError(
            formatted("the option {} can't be used: {}", written, flag.rule->reason));
    }
  }

  // Under nvcc the host's compiler preprocesses device code too, so its macros and folders count.
  void read_host_flag(const Flag& flag) {
    if (flag.rule != nullptr)
      return add({flag.rule, unquoted(flag.value), flag.words}, host_flags_);
    const std::string& word = flag.words.front();
    if (changes_types(word)) {
      throw ArgumentError(
          formatted("the option -Xcompiler {} can't be used: NVRTC has no such setting, and "
                    "kernels would lay out data differently",
                    word));
    }
    if (word == "-fopenmp") {
      members_.insert(members_.begin(), flag_for(Action::define, "_OPENMP=201511"));
    } else {
      flags_.notes.push_back(formatted("ignoring -Xcompiler {}: it concerns host code", word));
    }
  }

  void read_arch(const std::string& name) {
    if (name == "native" || name.starts_with("all")) {
      wants_any_gpu_ = true;
    } else {
      archs_.insert(Arch::parse(name).name());
    }
  }

  void add_each(const Flag& list, const std::vector<std::string>& items) {
    if (items.empty()) {
      throw ArgumentError(formatted("the option {} needs a value", joined(list.words, " ")));
    }
    for (const auto& item : items) add({list.rule, item, list.words}, nvcc_flags_);
  }

  void add(Flag flag, std::vector<Flag>& group) {
    if (flag.rule != nullptr) flag.value = resolved(flag.rule->action, flag.value);
    flags_.in_order.push_back(flag);
    group.push_back(std::move(flag));
  }

  std::string resolved(Action action, const std::string& value) const {
    if (action == Action::define || action == Action::undefine) {
      if (value.empty() || !is_word_char(value[0])) {
        throw ArgumentError(formatted("the define '{}' is not NAME or NAME=VALUE", value));
      }
    } else if (action == Action::include_dir || action == Action::system_dir) {
      if (value.empty()) throw ArgumentError("an include folder is empty; for this one, give '.'");
      return tidy_absolute(given_.base_dir / value);
    } else if (action == Action::pre_include) {
      // One that is not in the base folder may be in memory or in an include folder.
      const auto path = tidy_absolute(given_.base_dir / ".") / value;
      std::error_code unreadable;  // reading it will say why
      const auto type = std::filesystem::status(path, unreadable).type();
      using Type = std::filesystem::file_type;
      if (type != Type::not_found && type != Type::directory) return path;
    }
    return value;
  }

  void apply(const Flag& flag) {
    CompileOptions& options = flags_.options;
    if (flag.rule == nullptr) return options.others.push_back(flag.words.front());
    switch (flag.rule->action) {
      case Action::define:
        return options.macros.push_back(MacroOption::defining(flag.value));
      case Action::undefine:
        return options.macros.push_back({flag.value, "", true});
      case Action::include_dir:
        return flags_.include_dirs.push_back(flag.value);
      case Action::system_dir:
        return system_dirs_.push_back(flag.value);
      case Action::pre_include:
        return options.pre_includes.push_back(flag.value);
      default:
        return flag.rule->set(options, flag);
    }
  }

  void choose_arch() {
    if (!given_.arch.empty() && given_.arch != "native") {
      flags_.arch = Arch::parse(given_.arch).name();
    } else if (archs_.size() == 1 && !wants_any_gpu_) {
      flags_.arch = *archs_.begin();
    } else {
      flags_.named_archs.assign(archs_.begin(), archs_.end());
    }
    archs_.erase(flags_.arch);
    if (archs_.empty()) return;
    const std::string names = joined({archs_.begin(), archs_.end()});
    flags_.notes.push_back(
        flags_.arch.empty()
            ? formatted("the flags name {}, but the code is compiled only for the GPU that runs it",
                        names)
            : formatted("ignoring the flags for {}: the code is compiled for {}", names,
                        flags_.arch));
  }

  const ProgramOptions& given_;
  // From `defines` and `include_dirs`, from -Xcompiler, and from the other flags.
  std::vector<Flag> members_;
  std::vector<Flag> host_flags_;
  std::vector<Flag> nvcc_flags_;
  std::vector<std::string> system_dirs_;
  std::set<std::string> archs_;
  bool wants_any_gpu_ = false;
  Flags flags_;
};

}  // namespace

Flags read_flags(const ProgramOptions& options) { return FlagReader(options).read(); }

bool remove_flags_for(bool CompileOptions::*setting, ProgramOptions& options) {
  bool found = false;
  std::vector<std::string> kept;
  for (const Flag& flag : flags_in(words_in(options.options))) {
    CompileOptions alone;
    if (flag.rule != nullptr && flag.rule->set != nullptr) flag.rule->set(alone, flag);
    found = found || alone.*setting;
    if (!(alone.*setting)) kept.insert(kept.end(), flag.words.begin(), flag.words.end());
  }
  options.options = std::move(kept);
  return found;
}

}  // namespace cukiln::compile
