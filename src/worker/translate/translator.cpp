#include "worker/translate/translator.hpp"

#include <algorithm>
#include <utility>

#include "request/variant.hpp"
#include "source/messages/quotes.hpp"
#include "source/write/host_macros.hpp"
#include "support/text.hpp"
#include "worker/object.hpp"
#include "worker/translate/nvrtc_input.hpp"
#include "worker/translate/stored_output.hpp"
#include "worker/translate/type_headers.hpp"
#include "worker/translate/variant_copy.hpp"

namespace cukiln::compile {
namespace {

std::string unsettled_message(const source::SourceFiles& files, const source::UnsettledTest& test) {
  const std::string definer = test.header.empty()
                                  ? "nvcc or its host compiler"
                                  : formatted("<{}>, which is set aside,", test.header);
  return source::message_at(
      files, test.condition->file, test.condition->line, "error",
      formatted(
          "this decides device code, and {1} may define '{0}'; settle it with -D{0}=VALUE or -U{0}",
          replaced(test.macro, source::kNvccPrefix, ""), definer));
}

void refuse_what_nvrtc_lacks(const ReadContext& context, const Reached& reached) {
  const source::SourceFiles files = context.files_of(*reached.source);
  const source::Outline& outline = reached.device->outline;
  std::string log;
  for (const source::Refusal& refusal : reached.device->dialect.refusals) {
    log += source::message_at(files, outline.code, refusal.token, "error", refusal.reason);
  }
  for (const source::Declaration& d : outline.declarations) {
    const bool is_tile = d.is_tile || outline.code[d.specifiers] == "__tile_global__";
    if (is_tile && outline.author_of(d) >= source::Author::header) {
      log += source::message_at(files, outline.code, d.specifiers, "error",
                                "cukiln compiles __global__ kernels, and not Tile kernels");
    }
  }
  if (!log.empty()) throw Rejection{std::string(trimmed(log))};
}

}  // namespace

Reached Translator::reach(const ReadContext& context, const std::vector<std::string>& names) {
  Variation variation;
  Reached reached = reach_with(context, names, variation);
  settle_host_macros(context, names, variation, reached);
  add_type_headers(context, names, variation, reached);
  refuse_what_nvrtc_lacks(context, reached);
  return reached;
}

// Only what is reached tells which of libcu++'s and Thrust's headers are needed. The source is then
// read again with them, which may reach a little more.
Reached Translator::reach_with(const ReadContext& context, const std::vector<std::string>& names,
                               Variation& variation) {
  std::vector<std::string> generic_names;
  generic_names.reserve(names.size());
  for (const auto& name : names) generic_names.emplace_back(generic_name(name));
  while (true) {
    Reached reached{reader_.read(context, variation), nullptr, {}};
    ReadSource& source = *reached.source;
    reached.names = reader_.expand(context, source, generic_names);
    reached.compiled_names = reached.names;
    std::vector<source::KernelCopy> copies;
    for (std::size_t at = 0; at < names.size(); ++at) {
      if (!is_variant(names[at])) continue;
      VariantCopy variant = copy_for(*source.outline, names[at], reached.names[at]);
      copies.push_back(std::move(variant.copy));
      reached.compiled_names[at] = std::move(variant.name);
    }
    const source::Range tokens = source.outline->code.append(joined(reached.names, ";"));
    reached.device = std::make_unique<source::DeviceCode>(
        *source.outline, *source.obstacles, tokens,
        [&](std::string_view header) {
          return std::ranges::any_of(source.directives, [&](const source::Directive* it) {
            return it->kind == source::Directive::Kind::enter &&
                   source.file_options.search.stand_in_at(it->text) == header;
          });
        },
        copies);
    if (!variation.lacks.add(reached.device->selection.lacks)) return reached;
  }
}

// An `#if` may test a macro of a header that was set aside. Whether that matters shows when the
// source is read again, with the library itself or with the macro defined.
void Translator::settle_host_macros(const ReadContext& context,
                                    const std::vector<std::string>& names, Variation& variation,
                                    Reached& reached) {
  const auto source = reached.source;
  const source::SourceFiles files = context.files_of(*source);
  auto tests = source::unsettled_tests(source->directives, files, source->outline->code,
                                       reached.device->pruned.edits);
  if (tests.empty()) return;
  variation.reads_libraries = std::ranges::any_of(tests, &source::UnsettledTest::is_of_library);
  try {
    if (variation.reads_libraries) {
      reached = reach_with(context, names, variation);
      std::erase_if(tests, [](const auto& test) { return test.is_of_library; });
    }
    Variation assuming = variation;
    for (const auto& test : tests) {
      if (std::ranges::count(assuming.assumed_macros, test.macro) == 0)
        assuming.assumed_macros.push_back(test.macro);
    }
    if (tests.empty() || reach_with(context, names, assuming).device->written.tokens ==
                             reached.device->written.tokens)
      return;
  } catch (const Rejection&) {  // NOLINT(bugprone-empty-catch): so the macros do matter
  }
  std::string log;
  for (const auto& test : tests) log += unsettled_message(files, test);
  throw Rejection{std::string(trimmed(log))};
}

// It comes last, so that all else about the source is settled as it would be without them.
void Translator::add_type_headers(const ReadContext& context, const std::vector<std::string>& names,
                                  Variation variation, Reached& reached) {
  const auto headers = missing_type_headers(reached.device->outline, reached.names);
  if (headers.empty()) return;
  variation.epilogue = epilogue_including(headers, *reached.source);
  try {
    reached = reach_with(context, names, variation);
  } catch (Rejection& rejection) {
    // The source is sound, so the other names of a batch are tried again.
    rejection.source_is_bad = false;
    rejection.log += formatted("\nnote: {} is included after the source, for a type in the name",
                               joined(headers, " and "));
    throw;
  }
}

NvrtcOutput Translator::compile(const ReadContext& context, const Reached& reached,
                                const std::vector<std::string>& expressions, bool expect_more,
                                std::vector<std::string>& notes) {
  NvrtcInput input = nvrtc_input(context.recipe, reached, expressions);
  const StoredOutput stored(context, input, reached.device->written);
  NvrtcOutput output =
      stored.find_or([&] { return pchs_.compile(std::move(input), expect_more, notes); });
  explain(output, context, reached);
  return output;
}

}  // namespace cukiln::compile
