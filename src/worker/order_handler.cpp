#include "worker/order_handler.hpp"

#include <algorithm>
#include <cukiln/error.hpp>
#include <utility>

#include "request/arch.hpp"
#include "support/encoding.hpp"
#include "support/text.hpp"
#include "worker/cuda_build.hpp"
#include "worker/describe/describe.hpp"
#include "worker/interference.hpp"
#include "worker/linking.hpp"

namespace cukiln::compile {
namespace {

// Everything that the user wrote for this compile.
std::vector<std::string_view> written_for(const Order& order, const HeaderFiles& files) {
  auto texts = files.user_texts();
  texts.emplace_back(order.recipe.code);
  for (const auto& header : order.recipe.headers) texts.emplace_back(header.code);
  for (const Linked& input : order.recipe.links) {
    if (input.format == Linked::Format::cuda) texts.emplace_back(input.bytes);
    for (const auto& header : input.headers) texts.emplace_back(header.code);
  }
  texts.insert(texts.end(), order.names.begin(), order.names.end());
  return texts;
}

// Notes under which conditions the artifact may be used again.
void record_inputs(Artifact& artifact, Reply& reply, const Order& order, const HeaderFiles& files) {
  const auto texts = written_for(order, files);
  const auto is_written = [&](std::string_view word) {
    return std::ranges::any_of(texts, [&](auto text) { return contains(text, word); });
  };
  if (is_written("__DATE__") || is_written("__TIME__") || is_written("__TIMESTAMP__")) {
    artifact.is_reproducible = false;
  }
  // A path can be folded into a constant, and PTX spells its strings as numbers.
  const bool may_hide_paths = is_written("__FILE__") || is_written("__BASE_FILE__") ||
                              is_written("__builtin_FILE") ||
                              (artifact.cubin.empty() && contains(artifact.ptx, "$str"));
  for (const auto& folder : files.roots().folders()) {
    artifact.anchors.push_back({folder, may_hide_paths || is_written(folder) ||
                                            contains(artifact.ptx, folder) ||
                                            contains(artifact.cubin, folder)});
  }
  files.report(artifact.inputs, reply.files);
}

Order order_for_input(Order order, const Linked& input) {
  order.names.clear();
  order.recipe.name = input.name;
  order.recipe.code = input.bytes;
  order.recipe.is_file = input.is_file;
  order.recipe.headers = input.headers;
  return order;
}

}  // namespace

Reply OrderHandler::handle(const Order& order) {
  HeaderFiles files(order, toolkit_);
  Reply reply = build(order, files);
  if (const auto& error = files.read_error()) {
    reply = Reply::failure(Reply::Outcome::rejected, "error: " + *error);
    reply.source_is_bad = true;
  }
  if (reply.outcome != Reply::Outcome::built) {
    std::vector<Dependency> unused;
    files.report(unused, reply.files);
  }
  return reply;
}

Reply OrderHandler::build(const Order& order, HeaderFiles& files) try {
  Artifact artifact = describe(make_object(order, files));
  artifact.is_reproducible = !frontend_ || frontend_->sees_headers();
  Reply reply;
  record_inputs(artifact, reply, order, files);
  reply.names_interfere =
      order.names.size() > 1 && kernels_may_interfere(artifact.ptx, written_for(order, files));
  reply.artifact = encode(artifact);
  return reply;
} catch (Rejection& rejection) {
  Reply reply = Reply::failure(Reply::Outcome::rejected, std::move(rejection.log));
  reply.suspects = std::move(rejection.suspects);
  reply.source_is_bad = rejection.source_is_bad;
  return reply;
} catch (const ArgumentError& error) {
  return Reply::failure(Reply::Outcome::bad_argument, error.what());
} catch (const UnavailableError& error) {
  return Reply::failure(Reply::Outcome::unavailable, error.what());
}

Object OrderHandler::make_object(const Order& order, HeaderFiles& files) {
  const Recipe& recipe = order.recipe;
  Object object;
  if (recipe.is_ptx) {
    object.arch = recipe.arch;
    object.ptx = recipe.code;
    object.is_ptx = true;
  } else {
    object = build_cuda(order, frontend(order.toolchain), files);
  }

  if (!recipe.links.empty() || compiles_relocatable(recipe)) {
    std::vector<Object> compiled;
    for (const Linked& input : recipe.links) {
      if (input.format != Linked::Format::cuda) continue;
      compiled.push_back(
          build_cuda(order_for_input(order, input), frontend(order.toolchain), files));
    }
    link(object, std::move(compiled), order, linker(order.toolchain));
  } else if (recipe.is_ptx && !order.toolchain.nvjitlink.empty() &&
             !Arch::parse(recipe.arch).is_virtual) {  // else the driver gets the text as it is
    assemble(object, recipe, linker(order.toolchain));
  }
  return object;
}

Frontend& OrderHandler::frontend(const Toolchain& toolchain) {
  return frontend_ ? *frontend_ : frontend_.emplace(toolchain.nvrtc);
}

const NvJitLink& OrderHandler::linker(const Toolchain& toolchain) {
  if (toolchain.nvjitlink.empty()) {
    throw UnavailableError("linking needs nvJitLink, which was not found beside NVRTC");
  }
  return linker_ ? *linker_ : linker_.emplace(toolchain.nvjitlink);
}

}  // namespace cukiln::compile
