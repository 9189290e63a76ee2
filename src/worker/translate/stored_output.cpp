#include "worker/translate/stored_output.hpp"

#include <algorithm>
#include <ctime>

#include "source/messages/diagnostics.hpp"
#include "support/build_id.hpp"
#include "support/encoding.hpp"

namespace cukiln::compile {
namespace {

/// A quicker compile is not worth a second copy of its code on disk.
constexpr std::clock_t kMinStoredTime = CLOCKS_PER_SEC / 10;

struct OutputEntry {
  NvrtcOutput output;
  Digest text;

  static auto fields(auto& self) { return std::tie(self.output, self.text); }
};

}  // namespace

StoredOutput::StoredOutput(const ReadContext& context, const NvrtcInput& input,
                           const source::DeviceText& written)
    : store_(written.has_time ? nullptr : context.store), text_(digest_of(input.code)) {
  const bool needs_lines = context.recipe.wants_debug_info() || written.has_places;
  const std::string_view preamble =
      std::string_view(input.code).substr(0, input.code.size() - written.text.size());
  key_ = digest_of(encode(std::string_view("output"), build_id(), context.toolchain.nvrtc_build,
                          input.name, input.options, input.expressions, preamble,
                          needs_lines ? text_ : written.tokens));
}

NvrtcOutput StoredOutput::find_or(const std::function<NvrtcOutput()>& compile) const {
  if (auto entry =
          store_ != nullptr ? decode<OutputEntry>(store_->get(key_).payload) : std::nullopt) {
    const bool names_no_line = std::ranges::all_of(source::parse_log(entry->output.log),
                                                   [](const auto& it) { return it.file.empty(); });
    if (names_no_line || entry->text == text_) return std::move(entry->output);
  }
  const std::clock_t start = std::clock();
  OutputEntry entry{compile(), text_};
  if (store_ != nullptr && entry.output.ok && std::clock() - start >= kMinStoredTime)
    store_->put(key_, encode(entry));
  return std::move(entry.output);
}

}  // namespace cukiln::compile
