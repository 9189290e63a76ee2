#include "worker/order_handler.hpp"

#include <algorithm>
#include <cukiln/error.hpp>
#include <utility>

#include "request/arch.hpp"
#include "store/disk_store.hpp"
#include "support/encoding.hpp"
#include "support/text.hpp"
#include "worker/describe/describe.hpp"
#include "worker/interference.hpp"
#include "worker/linking.hpp"
#include "worker/missing_headers.hpp"
#include "worker/translate/compile_cuda.hpp"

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

// A result holds only where it was made if it has a path in it, or if the user spelled one out.
std::vector<Anchor> anchors_for(const std::set<std::string>& paths, const Order& order,
                                const HeaderFiles& files) {
  auto texts = written_for(order, files);
  texts.insert(texts.end(), paths.begin(), paths.end());
  for (const MacroOption& macro : order.recipe.options.macros) texts.emplace_back(macro.value);
  std::vector<Anchor> anchors;
  for (const auto& folder : files.roots().folders()) {
    anchors.push_back(
        {folder, std::ranges::any_of(texts, [&](auto text) { return contains(text, folder); })});
  }
  return anchors;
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
  const auto& bundle = order.toolchain.bundle;
  if (!bundle || (order.recipe.is_ptx && order.recipe.links.empty()))
    return reply_for(attempt(order));
  BundledHeaders& headers = bundle_ ? *bundle_ : bundle_.emplace(*bundle);
  try {
    return reply_for(attempt_with(headers, order));
  } catch (const UnavailableError& error) {
    // Many kernels need none of them. But `__has_include` now differs, so nothing may be cached.
    Attempt bare = attempt(headers.left_out_of(order));
    bare.artifact.is_reproducible = false;
    bare.reply.notes.emplace_back(error.what());
    if (bare.reply.outcome == Reply::Outcome::rejected)
      bare.reply.message += formatted("\nnote: {}", error.what());
    return reply_for(std::move(bare));
  }
}

Reply OrderHandler::reply_for(Attempt done) {
  if (done.reply.outcome == Reply::Outcome::built) done.reply.artifact = encode(done.artifact);
  return std::move(done.reply);
}

// Throws `UnavailableError` if the headers can be kept nowhere.
OrderHandler::Attempt OrderHandler::attempt_with(BundledHeaders& headers, const Order& order) {
  const auto unpack = [&](const std::string& folder) {
    return translator(order.toolchain).nvrtc().unpack_headers(folder);
  };
  while (true) {
    if (headers.seem_installed()) {
      const Order redirected = headers.redirected(order);
      Attempt done = attempt(redirected);
      if (headers.confirm(done.artifact.inputs, Roots(redirected.recipe, redirected.toolchain)))
        return done;
    }
    headers.install(unpack);
  }
}

OrderHandler::Attempt OrderHandler::attempt(const Order& order) {
  HeaderFiles files(order, toolkit_);
  Artifact artifact;
  Reply reply = build(order, files, artifact);
  if (const auto& error = files.read_error()) {
    reply = Reply::failure(Reply::Outcome::rejected, "error: " + *error);
    reply.source_is_bad = true;
  }
  files.report(artifact.inputs, reply.files);
  if (reply.outcome == Reply::Outcome::rejected)
    reply.message += notes_on_missing_headers(reply.message, order.toolchain);
  return {std::move(reply), std::move(artifact)};
}

// Fills in all of `artifact` but its inputs.
Reply OrderHandler::build(const Order& order, HeaderFiles& files, Artifact& artifact) try {
  Object object = make_object(order, files);
  Reply reply;
  reply.notes = std::move(object.notes);
  const bool has_time = object.has_time;
  auto anchors = anchors_for(object.paths, order, files);
  artifact = describe(std::move(object));
  artifact.is_reproducible = !has_time;
  artifact.anchors = std::move(anchors);
  reply.names_interfere =
      order.names.size() > 1 && kernels_may_interfere(artifact.ptx, written_for(order, files));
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
  const Logger silence(LogLevel::off);  // The library warns of a cache that can't be used.
  std::optional<store::DiskStore> disk;
  if (const auto& cache = order.cache)
    disk.emplace(store::DiskOptions{cache->path, cache->max_bytes, cache->is_default}, silence);
  const auto compile = [&](const Order& one) {
    return compile_cuda(one, translator(order.toolchain), files, disk ? &*disk : nullptr);
  };

  Object object;
  if (recipe.is_ptx) {
    object.arch = recipe.arch;
    object.ptx = recipe.code;
    object.is_ptx = true;
    if (recipe.wants_debug_info()) object.paths = {recipe.name};
  } else {
    object = compile(order);
  }

  if (!recipe.links.empty() || compiles_relocatable(recipe)) {
    std::vector<Object> compiled;
    for (const Linked& input : recipe.links) {
      if (input.format != Linked::Format::cuda) continue;
      compiled.push_back(compile(order_for_input(order, input)));
    }
    link(object, std::move(compiled), order, linker(order.toolchain));
  } else if (recipe.is_ptx && !order.toolchain.nvjitlink.empty() &&
             !Arch::parse(recipe.arch).is_virtual) {  // else the driver gets the text as it is
    assemble(object, recipe, linker(order.toolchain));
  }
  return object;
}

Translator& OrderHandler::translator(const Toolchain& toolchain) {
  return translator_ ? *translator_ : translator_.emplace(toolchain.nvrtc);
}

const NvJitLink& OrderHandler::linker(const Toolchain& toolchain) {
  if (toolchain.nvjitlink.empty()) {
    throw UnavailableError("linking needs nvJitLink, which was not found beside NVRTC");
  }
  return linker_ ? *linker_ : linker_.emplace(toolchain.nvjitlink);
}

}  // namespace cukiln::compile
