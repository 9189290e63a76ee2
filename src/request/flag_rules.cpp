#include "request/flag_rules.hpp"

namespace cukiln::compile {
namespace {

using Action = FlagRule::Action;
using Takes = FlagRule::Takes;

constexpr std::string_view kHostOnly = "it concerns host code";
constexpr std::string_view kAlways = "that is how cukiln always compiles";
constexpr std::string_view kMessages = "it concerns the messages of nvcc or of the host's compiler";
constexpr std::string_view kNoFiles = "cukiln writes no files while it compiles";
constexpr std::string_view kOwnPch = "cukiln manages precompiled headers, to keep them fresh";

constexpr FlagRule kRules[] = {
    {"--define-macro", "-D", Takes::attached_value, Action::macro},
    {"--undefine-macro", "-U", Takes::attached_value, Action::macro},
    {"--include-path", "-I", Takes::attached_value, Action::include_dir},
    {"--system-include", "-isystem", Takes::attached_value, Action::include_dir},
    {"--pre-include", "-include", Takes::value, Action::pre_include},
    {"--gpu-architecture", "-arch", Takes::value, Action::arch},
    {"--gpu-code", "-code", Takes::value, Action::ignore, "the architecture decides the code"},
    {"--generate-code", "-gencode", Takes::value, Action::gencode},
    {"--std", "-std", Takes::value, Action::pass},
    {"--maxrregcount", "-maxrregcount", Takes::value, Action::pass},
    {"--ftz", "-ftz", Takes::value, Action::pass},
    {"--fmad", "-fmad", Takes::value, Action::pass},
    {"--prec-div", "-prec-div", Takes::value, Action::pass},
    {"--prec-sqrt", "-prec-sqrt", Takes::value, Action::pass},
    {"--dopt", "-dopt", Takes::value, Action::pass},
    {"--diag-suppress", "-diag-suppress", Takes::value, Action::pass},
    {"--diag-error", "-diag-error", Takes::value, Action::pass},
    {"--diag-warn", "-diag-warn", Takes::value, Action::pass},
    {"--relocatable-device-code", "-rdc", Takes::value, Action::pass},
    {"--ptxas-options", "-Xptxas", Takes::value, Action::pass_list},
    {"--split-compile", "-split-compile", Takes::value, Action::pass},
    {"--device-as-default-execution-space", "-default-device", Takes::nothing, Action::pass},
    {"--use_fast_math", "-use_fast_math", Takes::nothing, Action::pass},
    {"--generate-line-info", "-lineinfo", Takes::nothing, Action::pass},
    {"--device-debug", "-G", Takes::nothing, Action::pass},
    {"--device-c", "-dc", Takes::nothing, Action::pass},
    {"--dlink-time-opt", "-dlto", Takes::nothing, Action::pass},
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
    {"--preprocess", "-E", Takes::nothing, Action::refuse, kNoFiles},
    {"--fdevice-time-trace", "-fdevice-time-trace", Takes::value, Action::refuse, kNoFiles},
    {"--time", "-time", Takes::value, Action::refuse, kNoFiles},
    {"--options-file", "-optf", Takes::value, Action::refuse, "give the flags themselves"},
    {"--optix-ir", "-optix-ir", Takes::nothing, Action::refuse, "the driver can't load OptiX IR"},
};

}  // namespace

std::span<const FlagRule> flag_rules() { return kRules; }

}  // namespace cukiln::compile
