// A job with its parameters given values: every number computed, every path and name resolved.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cukiln/launch_config.hpp>
#include <cukiln/program.hpp>
#include <filesystem>
#include <optional>
#include <set>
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

/// A pointer into a buffer.
struct BufferArgument {
  ArrayId array = 0;
  /// In the buffer's elements.
  std::int64_t offset = 0;
  /// What it points at, if not the buffer's dtype. `Scalar::other` is `void`.
  std::optional<Scalar> as{};
};

struct TensorMapArgument {
  ArrayId array = 0;
  /// In C's order, as the array's shape is.
  Shape box{};
  int swizzle_bytes = 0;
};

/// Bytes of a struct or of an array that are known only once the buffers have addresses.
struct Relocation {
  /// Where they start.
  std::size_t at = 0;
  std::variant<BufferArgument, TensorMapArgument> target;

  ArrayId array() const {
    return std::visit([](const auto& one) { return one.array; }, target);
  }
};

constexpr std::size_t kTensorMapBytes = 128;

/// What is compared in place of an array of partial results. Each sum is of `length` elements,
/// which are `step` apart.
struct Sum {
  Scalar dtype = Scalar::other;
  Shape shape{};
  std::int64_t length = 0;
  std::int64_t step = 1;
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
  /// Written over `init`, in the order of their places.
  std::vector<Relocation> relocations;
  /// It is an array of pointers, and its dtype is `uint64`.
  bool holds_pointers = false;
  std::optional<Contents> expect;
  std::optional<Sum> sum;
  /// Nothing for the dtype's default.
  std::optional<Tolerance> tolerance;
  std::filesystem::path save;

  /// A global with no `init` keeps the value that its module gives it.
  bool starts_poisoned() const { return !init && !is_global; }
  Scalar expected_dtype() const { return sum ? sum->dtype : dtype; }
  std::int64_t expected_count() const { return sum ? element_count(sum->shape) : count; }
};

/// What the argument check is told that a pointer points at.
Scalar pointee_of(const BufferArgument& pointer, const std::vector<ArraySpec>& arrays);

struct StructArgument {
  std::string bytes;
  std::vector<Relocation> relocations{};
  /// Nothing for raw bytes, of which only the size is checked.
  std::optional<std::vector<Member>> members{};
  /// Where raw bytes were read from.
  std::optional<ArrayFile> file{};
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

using ArgumentSpec = std::variant<std::nullptr_t, Number, BufferArgument, StructArgument,
                                  ImageArgument, TensorMapArgument>;

struct LaunchSpec {
  std::string where;
  std::string kernel;
  LaunchConfig config;
  /// The threads to cover, where the kernel has yet to choose the grid and the block.
  std::optional<Dim3> problem;
  std::vector<ArgumentSpec> args;
  /// The parameters that are to be constants. A plan has them in the name of the kernel instead.
  std::vector<std::string> specialize{};
};

/// The buffers whose addresses a launch can get: from its arguments, from the globals, and through
/// the pointers in those buffers.
std::set<ArrayId> buffers_reached(const LaunchSpec& launch, const std::vector<ArraySpec>& arrays);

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
/// Those of its `init`s, `expect`s and raw structs. They point into the job.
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
