#include "source/reach/signature.hpp"

namespace cukiln::source {

std::vector<Range> SignatureParts::all() const {
  std::vector<Range> ranges{header, result, suffix};
  for (const Parameter& parameter : parameters) ranges.push_back(parameter.type);
  std::erase_if(ranges, [](Range range) { return range.empty(); });
  return ranges;
}

SignatureParts signature_parts(const Outline& outline, const Declaration& function) {
  const Code& code = outline.code;
  SignatureParts parts;
  parts.header = {function.tokens.begin, function.specifiers};
  const bool is_conversion = function.is_operator && function.type.empty();
  parts.result = is_conversion ? Range{function.name + 1, function.parameters} : function.type;
  parts.parameters = outline.syntax.parameters(function.parameters);

  const Index last = function.tokens.end - 1;
  const Index end = function.body != kNone  ? function.body
                    : code[last - 2] == "=" ? last - 2
                                            : last;
  parts.suffix = {code.after(function.parameters), end};
  for (Index at = parts.result.begin; at < parts.result.end; ++at) {
    parts.deduces_result = parts.deduces_result || code[at] == "auto";
  }
  for (Index at = parts.suffix.begin; at < end; at = code.after(at)) {
    parts.deduces_result = parts.deduces_result && code[at] != "->";
  }
  return parts;
}

}  // namespace cukiln::source
