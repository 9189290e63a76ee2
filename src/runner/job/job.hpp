// A job with its parameters given values: every number computed, every path and name resolved.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cukiln/launch_config.hpp>
#include <cukiln/program.hpp>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "runner/arrays/array_file.hpp"
#include "runner/job/document.hpp"
#include "runner/job/params.hpp"

namespace cukiln::runner {

/// A position in `Job::arrays`.
using ArrayId = std::size_t;

struct Values {
  std::string bytes;
};

struct Formula {
  /// As in `buffers.y.expect.formula`.
  std::string json_path;
  /// With the parameters' values in it, and the generated kernel's name for each array.
  std::string code;
  std::vector<ArrayId> reads;
};

struct Uniform {
  Number low;
  Number high;
  std::uint64_t seed = 0;
};

struct Normal {
  double mean = 0;
  double deviation = 1;
  std::uint64_t seed = 0;
};

/// What the job's reference launches leave in the array.
struct Reference {};

using Contents = std::variant<Values, ArrayFile, Formula, Uniform, Normal, Reference>;

struct Tolerance {
  double relative = 0;
  double absolute = 0;
};

/// One of the job's `buffers` or `globals`.
struct ArraySpec {
  std::string name;
  /// Opens a message about it.
  std::string where;
  bool is_global = false;
  Scalar dtype = Scalar::other;
  Shape shape;
  std::int64_t count = 0;
  std::optional<Contents> init;
  std::optional<Contents> expect;
  /// Nothing for the dtype's default.
  std::optional<Tolerance> tolerance;
  std::filesystem::path save;

  /// A global with no `init` keeps the value that its module gives it.
  bool starts_poisoned() const { return !init && !is_global; }
};

struct BufferArgument {
  ArrayId array = 0;
};

struct StructArgument {
  std::string bytes;
  /// The offsets that take a buffer's address.
  std::vector<std::pair<std::size_t, ArrayId>> pointers;
};

/// What a texture gives outside its coordinates.
enum class Edge { clamp, border, wrap, mirror };

/// A texture or a surface.
struct ImageArgument {
  ArrayId array = 0;
  bool is_surface = false;
  int channels = 1;
  bool linear = false;
  Edge edge = Edge::clamp;
  bool normalized = false;

  friend bool operator==(const ImageArgument&, const ImageArgument&) = default;
};

struct TensorMapArgument {
  ArrayId array = 0;
  /// In C's order, as the array's shape is.
  Shape box{};
  int swizzle_bytes = 0;
};

using ArgumentSpec = std::variant<std::nullptr_t, Number, BufferArgument, StructArgument,
                                  ImageArgument, TensorMapArgument>;

struct LaunchSpec {
  std::string where;
  std::string kernel;
  LaunchConfig config;
  /// The threads to cover, where the kernel has yet to choose the grid and the block.
  std::optional<Dim3> problem;
  std::vector<ArgumentSpec> args;
};

/// The fewest whole clusters of the config's blocks that have a thread for each element.
Dim3 grid_covering(const Dim3& problem, const LaunchConfig& config);

/// What one run of the launches does.
struct Work {
  std::optional<double> bytes;
  std::optional<double> flops;
};

struct Job {
  std::string name;
  /// Empty if the job holds its `code`.
  std::filesystem::path source;
  std::string code;
  ProgramOptions options;
  std::vector<ArraySpec> arrays;
  /// Each array after those that its initial formula reads.
  std::vector<ArrayId> init_order;
  std::vector<LaunchSpec> launches;
  /// The launches are recorded, and replayed as a CUDA graph.
  bool as_graph = false;
  std::vector<LaunchSpec> reference;
  Work work;
};

/// Makes every check that needs no compiler, and throws `ArgumentError`. Of the job's files it
/// reads only the arrays' headers.
Job resolve(const Document& document, const Assignments& settings = {});

/// Its source, and what it links with.
std::vector<std::filesystem::path> code_files(const Job& job);
/// Those of its `init`s and `expect`s. They point into the job.
std::vector<const ArrayFile*> data_files(const Job& job);
/// The job's own file, and those that it names to be read. Its headers are not among them.
std::vector<std::filesystem::path> files_read(const Job& job);
/// Those, its stored winners, and the files that it saves.
std::vector<std::filesystem::path> files_in_use(const Job& job);
/// Throws `ArgumentError` if a `save` can't be written, or would replace a file of the job's or
/// one of `in_use`.
void check_saves(const Job& job, std::vector<std::filesystem::path> in_use);

/// If it is equal for two sets of settings, so are the arrays and what is expected of them.
std::string data_key(const Document& document, const Assignments& settings);

}  // namespace cukiln::runner
