// From a recipe to the outline of its source. The source is preprocessed in two parts: the head, up
// to its last `#include`, and the body. The head is most of the work and is stored, so that a
// source whose body was edited starts from it, in any process.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "request/recipe.hpp"
#include "source/reach/obstacles.hpp"
#include "source/reach/selection.hpp"
#include "source/read/source_files.hpp"
#include "store/store.hpp"
#include "support/lru_map.hpp"
#include "worker/header_files.hpp"
#include "worker/nvidia/preprocessor.hpp"

namespace cukiln::compile {

/// How one reading of a source differs from the plain one.
struct Variation {
  source::Lacks lacks;
  /// Macros of the host's headers that are taken to be defined.
  std::vector<std::string> assumed_macros;
  bool reads_libraries = false;
  /// Directives that follow the source's own text.
  std::string epilogue;
};

/// Preprocessed code, and a digest of all that it read and looked for.
struct CheckedText {
  Preprocessed preprocessed;
  std::vector<std::string> paths;
  Digest fingerprint;

  static auto fields(auto& self) {
    return std::tie(self.preprocessed, self.paths, self.fingerprint);
  }
};

struct ReadSource {
  source::SourceFiles::Options file_options;
  /// The options with which its names must be preprocessed.
  std::vector<std::string> nvrtc_options;
  /// The head, if the source has one, and the body.
  std::vector<std::shared_ptr<const CheckedText>> parts;
  std::vector<const source::Directive*> directives;
  source::MacroTable macros;
  std::optional<source::Outline> outline;
  std::optional<source::Obstacles> obstacles;
  std::vector<std::string> set_aside;
  /// The preprocessor's warnings.
  std::string log;
};

/// What the functions of one compile share.
struct ReadContext {
  /// With nothing left to choose, and without the toolkit's folders.
  const Recipe& recipe;
  const Toolchain& toolchain;
  HeaderFiles& files;
  /// Null if there is no disk cache.
  const store::Store* store;

  source::SourceFiles files_of(const ReadSource& source) const {
    return {source.file_options, recipe.code,
            [this](const std::string& path) { return files.read(path); }};
  }
};

/// It keeps the latest sources, and checks one against its files before it is used again.
class SourceReader {
 public:
  explicit SourceReader(const Nvrtc& nvrtc) : nvrtc_(nvrtc) {}

  /// Throws `Rejection`.
  std::shared_ptr<ReadSource> read(const ReadContext& context, const Variation& variation);

  /// Kernels' names, with the source's macros expanded. Throws `Rejection`.
  std::vector<std::string> expand(const ReadContext& context, const ReadSource& source,
                                  std::vector<std::string> names) const;

 private:
  std::shared_ptr<const CheckedText> head_for(const ReadContext& context, const ReadSource& source,
                                              const NvrtcInput& input);
  CheckedText run(const ReadContext& context, const ReadSource& source,
                  const NvrtcInput& input) const;
  CheckedText run_after(const ReadContext& context, const ReadSource& source, std::string_view code,
                        std::size_t line) const;

  const Nvrtc& nvrtc_;
  LruMap<Digest, std::shared_ptr<ReadSource>> sources_{4};
  LruMap<Digest, std::shared_ptr<const CheckedText>> heads_{4};
};

}  // namespace cukiln::compile
