#include "runner/job/formula.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "runner/job/words.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

std::string_view device_type(Scalar dtype) {
  constexpr std::array kTypes{"void",
                              "bool",
                              "signed char",
                              "short",
                              "int",
                              "long long",
                              "unsigned char",
                              "unsigned short",
                              "unsigned",
                              "unsigned long long",
                              "device::Half",
                              "device::Bfloat",
                              "float",
                              "double",
                              "device::Float8<device::Real::float8_e4m3fn>",
                              "device::Float8<device::Real::float8_e5m2>",
                              "device::StoredComplex<float>",
                              "device::StoredComplex<double>"};
  return kTypes.at(static_cast<std::size_t>(dtype));
}

std::string as_identifier(std::string text, std::string_view kept = {}) {
  std::replace_if(
      text.begin(), text.end(),
      [&](char c) {
        return (!is_word_char(c) || c == '$' || (c & 0x80) != 0) && !contains(kept, {&c, 1});
      },
      '_');
  return text;
}

std::string formula_name(ArrayId id, const std::vector<ArraySpec>& arrays) {
  return formatted("{}_{}", as_identifier(arrays[id].name), id);
}

// Text such as `sqrt(2.0) + 1` needs parentheses, which a type or a lone operator must not get.
bool is_calculation(std::string_view text) {
  text = trimmed(text);
  return text.find_first_of("+-*/%?") != std::string_view::npos &&
         (is_word_char(text.back()) || text.back() == ')');
}

std::string param_code(const tuning::ParamValue& param) {
  if (const auto* text = std::get_if<std::string>(&param))
    return is_calculation(*text) ? "(" + *text + ")" : *text;
  const Number& number = std::get<Number>(param);
  if (const auto* real = std::get_if<double>(&number)) {
    if (std::isnan(*real)) return "double(NAN)";
    if (std::isinf(*real)) return *real > 0 ? "double(INFINITY)" : "double(-INFINITY)";
    return formatted("({})", spelled(number));
  }
  if (number == Number(std::numeric_limits<std::int64_t>::min()))
    return "(-9223372036854775807LL - 1)";
  return formatted("({}{})", spelled(number),
                   std::holds_alternative<std::uint64_t>(number) ? "ULL" : "LL");
}

// These headers take longer to compile than most formulas, so they are included only if needed.
std::string includes_for(std::string_view code) {
  std::string lines;
  for (const auto name : tuning::names_in(code)) {
    const bool is_builtin = name.starts_with("__");
    if (name == "half" || (is_builtin && contains(name, "half")))
      lines += "#include <cuda_fp16.h>\n";
    if (name == "nv_bfloat16" || (is_builtin && contains(name, "bfloat16")))
      lines += "#include <cuda_bf16.h>\n";
    if (name.starts_with("__nv_fp8")) lines += "#include <cuda_fp8.h>\n";
    if (name.starts_with("FLT_") || name.starts_with("DBL_")) lines += "#include <cfloat>\n";
  }
  return lines;
}

}  // namespace

Formula read_formula(const Field& field, const std::vector<ArraySpec>& arrays) {
  const std::string text = field.code();
  if (trimmed(text).empty()) field.fail("the formula is empty");
  Formula formula{field.json_path(), {}, {}};
  std::size_t copied = 0;
  for (const auto name : tuning::names_in(text)) {
    const auto start = static_cast<std::size_t>(name.data() - text.data());
    const auto after = trimmed(std::string_view(text).substr(start + name.size()));
    const auto array = std::find_if(arrays.begin(), arrays.end(),
                                    [&](const ArraySpec& known) { return known.name == name; });
    const auto param = field.params().find(name);
    std::string replacement;
    if (array != arrays.end() && after.starts_with('[')) {
      const auto id = static_cast<ArrayId>(array - arrays.begin());
      if (std::count(formula.reads.begin(), formula.reads.end(), id) == 0)
        formula.reads.push_back(id);
      replacement = formula_name(id, arrays);
    } else if (param != field.params().end() &&
               !(after.starts_with('(') && std::holds_alternative<Number>(param->second))) {
      replacement = param_code(param->second);
    } else {
      continue;
    }
    formula.code.append(text, copied, start - copied).append(replacement);
    copied = start + name.size();
    if (formula.code.size() > kMaxTextBytes) {
      field.fail("the text grows past the limit of " + readable_size(kMaxTextBytes));
    }
  }
  formula.code.append(text, copied);
  return formula;
}

std::string formula_advice(std::string_view log, const std::vector<ArraySpec>& arrays) {
  for (const auto& array : arrays) {
    if (!contains(log, formatted("identifier \"{}\" is undefined", array.name))) continue;
    return formatted("; an element of {0} is written {0}[i] or {0}[0]", array.name);
  }
  return contains(log, "expression has no effect") ? "; an array takes one flat index" : "";
}

std::string formula_kernel(const std::string& name, const Formula& formula, Scalar dtype,
                           const std::vector<ArraySpec>& arrays) {
  std::string params;
  std::string views;
  for (const auto id : formula.reads) {
    params += formatted(", const void* data{0}, long long count{0}", id);
    views += formatted("  const device::View<{0}> {1}{{data{2}, count{2}, {2}, stray}};\n",
                       device_type(arrays[id].dtype), formula_name(id, arrays), id);
  }
  return includes_for(formula.code) + formatted(R"(
namespace cukiln::runner::formulas {{
extern "C" __global__ void {0}(void* cukiln_out, long long cukiln_count,
                               device::StrayRead* stray{2}) {{
{3}  for (long long cukiln_at = device::first(); cukiln_at < cukiln_count;
       cukiln_at += device::stride()) {{
    [[maybe_unused]] const long long i = cukiln_at;
    static_cast<{1}*>(cukiln_out)[cukiln_at] = static_cast<{1}>(
#pragma nv_diag_error 174  // an expression with no effect, as the first in x[row, column]
#line 1 "{4}"
{5}
#pragma nv_diag_default 174
    );
  }}
}}
}}
)",
                                                name, device_type(dtype), params, views,
                                                as_identifier(formula.json_path, "."),
                                                formula.code);
}

}  // namespace cukiln::runner
