#include "runner/job/job.hpp"

#include <algorithm>
#include <cmath>

#include "runner/job/errors.hpp"
#include "runner/job/job_parts.hpp"
#include "runner/job/words.hpp"
#include "runner/run/output_file.hpp"
#include "support/text.hpp"
#include "tuning/winners.hpp"

namespace cukiln::runner {
namespace {

constexpr std::int64_t kJobVersion = 1;

template <class T>
const T* contents_as(const std::optional<Contents>& contents) {
  return contents ? std::get_if<T>(&*contents) : nullptr;
}

void check_job_keys(const Field& root) {
  // First, because a later version's keys are unknown for that reason.
  if (const auto version = root.find("version");
      version && version->whole_number(1) > kJobVersion) {
    version->fail(formatted("this cukiln reads version {} of the job format", kJobVersion));
  }
  root.allow_keys({"$schema", "version", "source", "code", "params", "defines", "include_dirs",
                   "options", "link", "arch", "buffers", "globals", "launches", "graph",
                   "reference", "work", "tune"});
  if (const auto tune = root.find("tune")) tune->allow_keys({"space", "constraints", "may_differ"});
}

ProgramOptions read_program_options(const Field& root, const std::filesystem::path& base) {
  ProgramOptions options{.base_dir = base};
  if (const auto arch = root.find("arch")) options.arch = arch->text();
  for (const auto& [name, value] : root.members_at("defines")) {
    options.defines.push_back(value.raw<std::nullptr_t>() != nullptr ? name
                                                                     : name + "=" + value.code());
  }
  for (const auto& folder : root.items_at("include_dirs")) {
    options.include_dirs.push_back(folder.written_path());
  }
  for (const auto& option : root.items_at("options")) options.options.push_back(option.text());
  for (const auto& file : root.items_at("link")) options.link.emplace_back(file.written_path());
  return options;
}

std::vector<ArrayId> order_of_init(const std::vector<ArraySpec>& arrays) {
  std::vector<ArrayId> order;
  std::vector<bool> ready(arrays.size());
  while (order.size() < arrays.size()) {
    const auto before = order.size();
    for (ArrayId id = 0; id < arrays.size(); ++id) {
      const auto* formula = contents_as<Formula>(arrays[id].init);
      if (ready[id] ||
          (formula != nullptr && !std::all_of(formula->reads.begin(), formula->reads.end(),
                                              [&](ArrayId read) { return bool{ready[read]}; }))) {
        continue;
      }
      ready[id] = true;
      order.push_back(id);
    }
    if (order.size() == before) {
      const auto stuck = std::find(ready.begin(), ready.end(), false) - ready.begin();
      throw ArgumentError(
          arrays[stuck].where +
          ".init.formula: initial formulas read themselves or each other in a circle");
    }
  }
  return order;
}

void check_reference(const Job& job, const Field& root) {
  const auto user = std::find_if(job.arrays.begin(), job.arrays.end(), [](const ArraySpec& array) {
    return contents_as<Reference>(array.expect) != nullptr;
  });
  if (user != job.arrays.end() && job.reference.empty()) {
    throw ArgumentError(user->where + ".expect.reference: the job has no 'reference' launches");
  }
  if (user == job.arrays.end() && !job.reference.empty()) {
    root.at("reference")
        .fail(R"(nothing is compared with it; give a buffer "expect": {"reference": true})");
  }
}

Work read_work(const Field& work) {
  work.allow_keys({"bytes", "flops"});
  const auto amount = [&](const char* key) -> std::optional<double> {
    const auto field = work.find(key);
    if (!field) return std::nullopt;
    const double value = as_real(field->number());
    if (!std::isfinite(value) || value < 0) field->fail("expected a finite number, 0 or more");
    return value;
  };
  return {amount("bytes"), amount("flops")};
}

}  // namespace

Job resolve(const Document& document, const Assignments& settings) {
  Params params;
  const Field root(document, params);
  check_job_keys(root);
  params = resolve_params(document, settings);

  Job job;
  job.name = document.name;
  if (root.one_of({"source", "code"}) == "source") {
    job.source = root.at("source").path();
  } else {
    job.code = root.at("code").text();
  }
  job.options = read_program_options(root, document.folder);
  // Only code with a quoted include gets the job's folder, so that other code has one cache entry
  // wherever its job is.
  if (contains(replaced(job.code, " ", ""), "#include\""))
    job.options.include_dirs.emplace_back(".");
  job.arrays = read_arrays(root);
  job.init_order = order_of_init(job.arrays);
  if (root.at("launches").size() == 0) root.at("launches").fail("a job needs a launch");
  job.launches = read_launches(root.items_at("launches"), job.arrays);
  job.reference = read_launches(root.items_at("reference"), job.arrays);
  if (const auto flag = root.find("graph")) job.as_graph = flag->boolean();
  if (const auto work = root.find("work")) job.work = read_work(*work);
  check_reference(job, root);
  check_saves(job, {});
  return job;
}

std::vector<std::filesystem::path> code_files(const Job& job) {
  std::vector<std::filesystem::path> files;
  for (const auto& input : job.options.link) {
    if (const auto* path = std::get_if<std::filesystem::path>(&input))
      files.push_back(job.options.base_dir / *path);
  }
  if (!job.source.empty()) files.push_back(job.source);
  return files;
}

std::vector<const ArrayFile*> data_files(const Job& job) {
  std::vector<const ArrayFile*> files;
  for (const auto& array : job.arrays) {
    for (const auto* contents : {&array.init, &array.expect}) {
      if (const auto* file = contents_as<ArrayFile>(*contents)) files.push_back(file);
    }
  }
  for (const auto* launches : {&job.launches, &job.reference}) {
    for (const auto& launch : *launches) {
      for (const auto& arg : launch.args) {
        const auto* record = std::get_if<StructArgument>(&arg);
        if (record != nullptr && record->file) files.push_back(&*record->file);
      }
    }
  }
  return files;
}

std::vector<std::filesystem::path> files_read(const Job& job) {
  auto files = code_files(job);
  files.emplace_back(job.name);
  for (const auto* file : data_files(job)) files.push_back(file->path);
  return files;
}

std::vector<std::filesystem::path> files_in_use(const Job& job) {
  auto files = files_read(job);
  files.push_back(tuning::winners_file_of(job.name));
  for (const auto& array : job.arrays) {
    if (!array.save.empty()) files.push_back(array.save);
  }
  return files;
}

void check_saves(const Job& job, std::vector<std::filesystem::path> in_use) {
  for (auto& file : files_read(job)) in_use.push_back(std::move(file));
  in_use.push_back(tuning::winners_file_of(job.name));
  for (const auto& array : job.arrays) {
    if (array.save.empty()) continue;
    located(array.where + ".save", [&] { check_outputs({array.save}, in_use); });
    in_use.push_back(array.save);
  }
}

std::string data_key(const Document& document, const Assignments& settings) {
  const Params params = resolve_params(document, settings);
  const Field root(document, params);
  // A reference launch or a variable makes the data depend on how the source is compiled.
  const bool code_counts = root.find("reference") || root.find("globals");
  std::string key;
  for (const auto& [name, field] : root.members()) {
    if (name == "params" || name == "launches" || name == "work" || name == "tune") continue;
    if (code_counts || name == "buffers") key += name + outline_of(field.node());
  }
  std::string words = " " + key + " ";
  std::replace_if(
      words.begin(), words.end(), [](char c) { return !is_word_char(c); }, ' ');
  for (const auto& param : params) {
    if (!contains(words, " " + param.first + " ")) continue;
    key += param.first + '=' + tuning::value_of(param.first, params) + '\0';
  }
  return key;
}

}  // namespace cukiln::runner
