#include "cache/version1/option_strings.hpp"

#include <algorithm>
#include <cukiln/error.hpp>
#include <string_view>
#include <utility>

#include "request/flag_syntax.hpp"
#include "request/flags.hpp"
#include "support/text.hpp"

namespace cukiln::compile::version1 {
namespace {

// These are stored under their long names. Other flags are stored word for word.
constexpr std::string_view kRespelled[] = {"--define-macro",  "--undefine-macro",
                                           "--pre-include",   "--std",
                                           "--maxrregcount",  "--ftz",
                                           "--fmad",          "--prec-div",
                                           "--prec-sqrt",     "--dopt",
                                           "--diag-suppress", "--diag-error",
                                           "--diag-warn",     "--relocatable-device-code",
                                           "--split-compile", "--device-as-default-execution-space",
                                           "--use_fast_math", "--generate-line-info",
                                           "--device-debug",  "--device-c",
                                           "--dlink-time-opt"};

bool names_folder(const Flag& flag) {
  return flag.name() == "--include-path" || flag.name() == "--system-include";
}

}  // namespace

std::vector<std::string> option_strings(const std::vector<Flag>& flags) {
  std::vector<std::string> strings;
  const auto add = [&](std::string_view name, std::string_view value) {
    strings.push_back(formatted("{}{}{}", name, value.empty() ? "" : "=", value));
  };
  for (const Flag& flag : flags) {
    if (std::ranges::count(kRespelled, flag.name()) > 0) {
      add(flag.name(), flag.value);
    } else if (flag.name() == "--ptxas-options") {
      add(flag.name(), replaced(unquoted(flag.value), ",", " "));
    } else if (!names_folder(flag)) {
      strings.insert(strings.end(), flag.words.begin(), flag.words.end());
    }
  }
  return strings;
}

std::vector<std::string> folders_as_written(const std::vector<Flag>& flags) {
  std::vector<std::string> folders;
  for (const Flag& flag : flags) {
    if (names_folder(flag)) folders.push_back(flag.value);
  }
  return folders;
}

// A string holds one macro or one path, whatever commas and spaces are in it.
std::optional<CompileOptions> options_from(const std::vector<std::string>& strings) try {
  std::vector<MacroOption> macros;
  std::vector<std::string> pre_includes;
  ProgramOptions rest;
  for (const std::string& string : strings) {
    const std::string value = string.substr(string.find('=') + 1);
    if (string.starts_with("--define-macro=")) {
      macros.push_back(MacroOption::defining(value));
    } else if (string.starts_with("--undefine-macro=")) {
      macros.push_back({value, "", true});
    } else if (string.starts_with("--pre-include=")) {
      pre_includes.push_back(value);
    } else {
      const bool is_list = string.starts_with("--ptxas-options=");
      rest.options.push_back(is_list ? replaced(string, " ", ",") : string);
    }
  }
  CompileOptions options = read_flags(rest).options;
  options.macros = std::move(macros);
  options.pre_includes = std::move(pre_includes);
  return options;
} catch (const ArgumentError&) {
  return std::nullopt;
}

}  // namespace cukiln::compile::version1
