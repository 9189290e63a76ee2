#include "request/flag_rules.hpp"

#include <cukiln/error.hpp>

#include "request/flag_syntax.hpp"
#include "support/text.hpp"

namespace cukiln::compile {
namespace {

using Action = FlagRule::Action;
using Takes = FlagRule::Takes;

constexpr std::string_view kHostOnly = "it concerns host code";
constexpr std::string_view kAlways = "that is how cukiln always compiles";
constexpr std::string_view kMessages = "it concerns the messages of nvcc or of the host's compiler";
constexpr std::string_view kNoFiles = "cukiln writes no files while it compiles";
constexpr std::string_view kOwnPch = "cukiln manages precompiled headers, to keep them fresh";

[[noreturn]] void refuse_value(const Flag& flag, std::string_view wanted) {
  throw ArgumentError(formatted("the option {} takes {}", joined(flag.words, " "), wanted));
}

template <auto Member, bool Value = true>
void set_switch(CompileOptions& options, const Flag& flag) {
  if (!flag.value.empty()) refuse_value(flag, "no value");
  options.*Member = Value;
}

template <auto Member>
void set_truth(CompileOptions& options, const Flag& flag) {
  const std::string value = unquoted(flag.value);
  if (value != "true" && value != "false") refuse_value(flag, "true or false");
  options.*Member = value == "true";
}

template <auto Member>
void set_number(CompileOptions& options, const Flag& flag) {
  const auto number = parse_unsigned(unquoted(flag.value));
  if (!number || *number > UINT32_MAX) refuse_value(flag, "a whole number");
  options.*Member = static_cast<std::uint32_t>(*number);
}

void set_dialect(CompileOptions& options, const Flag& flag) {
  options.dialect = unquoted(flag.value);
  if (options.dialect.empty()) refuse_value(flag, "a dialect, such as c++20");
}

void add_for_assembler(CompileOptions& options, const Flag& flag) {
  const std::string words = replaced(unquoted(flag.value), ",", " ");
  for (const auto word : split(words, ' ')) {
    const auto name = word.substr(0, word.find('='));
    if (name == "--options-file" || name == "-optf") {
      refuse_value(flag, "the flags themselves, since a change to that file would go unnoticed");
    }
    if (!word.empty()) options.assembler.emplace_back(word);
  }
}

void add_for_nvrtc(CompileOptions& options, const Flag& flag) {
  options.others.push_back(formatted("{}={}", flag.name(), unquoted(flag.value)));
}

constexpr FlagRule setting(std::string_view long_name, std::string_view short_name, Takes takes,
                           decltype(FlagRule::set) set) {
  return {long_name, short_name, takes, Action::set, {}, set};
}

constexpr FlagRule kRules[] = {
    {"--define-macro", "-D", Takes::attached_value, Action::define},
    {"--undefine-macro", "-U", Takes::attached_value, Action::undefine},
    {"--include-path", "-I", Takes::attached_value, Action::include_dir},
    {"--system-include", "-isystem", Takes::attached_value, Action::system_dir},
    {"--pre-include", "-include", Takes::attached_value, Action::pre_include},
    {"--gpu-architecture", "-arch", Takes::value, Action::arch},
    {"--gpu-code", "-code", Takes::value, Action::ignore, "the architecture decides the code"},
    {"--generate-code", "-gencode", Takes::value, Action::gencode},
    setting("--std", "-std", Takes::value, set_dialect),
    setting("--device-as-default-execution-space", "-default-device", Takes::nothing,
            set_switch<&CompileOptions::default_device>),
    setting("--relocatable-device-code", "-rdc", Takes::value,
            set_truth<&CompileOptions::relocatable>),
    setting("--device-c", "-dc", Takes::nothing, set_switch<&CompileOptions::relocatable>),
    setting("--device-w", "-dw", Takes::nothing, set_switch<&CompileOptions::relocatable, false>),
    setting("--dlink-time-opt", "-dlto", Takes::nothing, set_switch<&CompileOptions::lto>),
    setting("--lto", "-lto", Takes::nothing, set_switch<&CompileOptions::lto>),
    setting("--generate-line-info", "-lineinfo", Takes::nothing,
            set_switch<&CompileOptions::line_info>),
    setting("--device-debug", "-G", Takes::nothing, set_switch<&CompileOptions::debug>),
    setting("--use_fast_math", "-use_fast_math", Takes::nothing,
            set_switch<&CompileOptions::fast_math>),
    setting("--ftz", "-ftz", Takes::value, set_truth<&CompileOptions::ftz>),
    setting("--fmad", "-fmad", Takes::value, set_truth<&CompileOptions::fmad>),
    setting("--prec-div", "-prec-div", Takes::value, set_truth<&CompileOptions::prec_div>),
    setting("--prec-sqrt", "-prec-sqrt", Takes::value, set_truth<&CompileOptions::prec_sqrt>),
    setting("--maxrregcount", "-maxrregcount", Takes::value,
            set_number<&CompileOptions::max_registers>),
    setting("--jump-table-density", "-jtd", Takes::value,
            set_number<&CompileOptions::jump_table_density>),
    setting("--device-stack-protector", "-device-stack-protector", Takes::value,
            set_truth<&CompileOptions::stack_protector>),
    setting("--ptxas-options", "-Xptxas", Takes::value, add_for_assembler),
    setting("--dopt", "-dopt", Takes::value, add_for_nvrtc),
    setting("--diag-suppress", "-diag-suppress", Takes::value, add_for_nvrtc),
    setting("--diag-error", "-diag-error", Takes::value, add_for_nvrtc),
    setting("--diag-warn", "-diag-warn", Takes::value, add_for_nvrtc),
    setting("--split-compile", "-split-compile", Takes::value, add_for_nvrtc),
    {"--optimize", "-O", Takes::attached_value, Action::ignore,
     "it concerns host code, and device code is always optimized"},
    {"--debug", "-g", Takes::nothing, Action::ignore, "it concerns host code; -G is for kernels"},
    {"--compiler-options", "-Xcompiler", Takes::value, Action::host},
    {"--linker-options", "-Xlinker", Takes::value, Action::ignore, kHostOnly},
    {"--compiler-bindir", "-ccbin", Takes::value, Action::ignore, kHostOnly},
    {"--cudart", "-cudart", Takes::value, Action::ignore, kHostOnly},
    {"--default-stream", "-default-stream", Takes::value, Action::ignore, kHostOnly},
    {"--shared", "-shared", Takes::nothing, Action::ignore, kHostOnly},
    {"-fPIC", "-pthread", Takes::nothing, Action::ignore, kHostOnly},
    {"--machine", "-m", Takes::value, Action::ignore, kAlways},
    {"--cudadevrt", "-cudadevrt", Takes::value, Action::ignore, "it is linked where it is needed"},
    {"--compress-mode", "-compress-mode", Takes::value, Action::ignore, kHostOnly},
    {"--static-global-template-stub", "-static-global-template-stub", Takes::value, Action::ignore,
     kHostOnly},
    {"--forward-unknown-to-host-linker", "-forward-unknown-to-host-linker", Takes::nothing,
     Action::ignore, kHostOnly},
    {"--ftemplate-backtrace-limit", "-ftemplate-backtrace-limit", Takes::value, Action::ignore,
     kMessages},
    {"--verbose", "-v", Takes::nothing, Action::ignore, kMessages},
    {"-MD", "-MMD", Takes::nothing, Action::ignore, kNoFiles},
    {"-MF", "-MT", Takes::value, Action::ignore, kNoFiles},
    {"--forward-unknown-to-host-compiler", "-forward-unknown-to-host-compiler", Takes::nothing,
     Action::ignore, kHostOnly},
    {"--allow-unsupported-compiler", "-allow-unsupported-compiler", Takes::nothing, Action::ignore,
     kHostOnly},
    {"--library", "-l", Takes::attached_value, Action::ignore, kHostOnly},
    {"--library-path", "-L", Takes::attached_value, Action::ignore, kHostOnly},
    {"--expt-relaxed-constexpr", "-expt-relaxed-constexpr", Takes::nothing, Action::ignore,
     kAlways},
    {"--expt-extended-lambda", "-expt-extended-lambda", Takes::nothing, Action::ignore, kHostOnly},
    {"--extended-lambda", "-extended-lambda", Takes::nothing, Action::ignore, kHostOnly},
    {"--m64", "-m64", Takes::nothing, Action::ignore, kAlways},
    {"--compile", "-c", Takes::nothing, Action::ignore, kAlways},
    {"--link", "-link", Takes::nothing, Action::ignore, kAlways},
    {"--device-link", "-dlink", Takes::nothing, Action::ignore, kAlways},
    {"--x", "-x", Takes::value, Action::ignore, kAlways},
    {"--threads", "-t", Takes::value, Action::ignore, "cukiln has workers of its own"},
    {"--resource-usage", "-res-usage", Takes::nothing, Action::ignore, kAlways},
    {"--no-cache", "-no-cache", Takes::nothing, Action::ignore, kAlways},
    {"--Werror", "-Werror", Takes::optional_value, Action::ignore,
     "NVRTC has only --diag-error=NUMBER"},
    {"--W", "-W", Takes::attached_value, Action::ignore, kMessages},
    {"--nvlink-options", "-Xnvlink", Takes::value, Action::ignore, "cukiln does not run that tool"},
    {"-Xcudafe", "-Xfatbin", Takes::value, Action::ignore, "cukiln does not run that tool"},
    {"--pch", "-pch", Takes::nothing, Action::ignore, kOwnPch},
    {"--pch-dir", "-pch-dir", Takes::value, Action::ignore, kOwnPch},
    {"--create-pch", "-create-pch", Takes::value, Action::refuse, kOwnPch},
    {"--use-pch", "-use-pch", Takes::value, Action::refuse, kOwnPch},
    {"--output-file", "-o", Takes::value, Action::refuse, kNoFiles},
    {"--keep", "-keep", Takes::nothing, Action::refuse, kNoFiles},
    {"--ptx", "-ptx", Takes::nothing, Action::refuse, kNoFiles},
    {"--cubin", "-cubin", Takes::nothing, Action::refuse, kNoFiles},
    {"--fatbin", "-fatbin", Takes::nothing, Action::refuse, kNoFiles},
    {"--ltoir", "-ltoir", Takes::nothing, Action::refuse, kNoFiles},
    {"--lib", "-lib", Takes::nothing, Action::refuse, kNoFiles},
    {"--libdevice-directory", "-ldir", Takes::value, Action::refuse, "NVRTC has its own libdevice"},
    {"--fdevice-syntax-only", "-fdevice-syntax-only", Takes::nothing, Action::refuse,
     "the code that it gives can't be run"},
    {"--preprocess", "-E", Takes::nothing, Action::refuse, kNoFiles},
    {"--fdevice-time-trace", "-fdevice-time-trace", Takes::value, Action::refuse, kNoFiles},
    {"--time", "-time", Takes::value, Action::refuse, kNoFiles},
    {"--options-file", "-optf", Takes::value, Action::refuse, "give the flags themselves"},
    {"--optix-ir", "-optix-ir", Takes::nothing, Action::refuse, "the driver can't load OptiX IR"},
};

}  // namespace

std::span<const FlagRule> flag_rules() { return kRules; }

}  // namespace cukiln::compile
