#include "runner/tune/pending_trials.hpp"

#include <algorithm>
#include <cukiln/error.hpp>
#include <set>
#include <thread>

#include "runner/run/plan.hpp"
#include "support/encoding.hpp"
#include "support/machine.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

// Much further ahead, the disk cache might drop an entry before the executor asks for it.
constexpr std::size_t kMostPending = 256;
// A program holds its headers in memory, so fewer of those are kept: enough to occupy the workers.
constexpr std::size_t kProgramsPerCore = 4;

Digest program_key(const Job& job) {
  const ProgramOptions& options = job.options;
  std::string bytes = encode(job.code, options.arch, options.defines, options.options);
  for (const auto& folder : options.include_dirs) bytes += encode('I', folder.native());
  for (const auto& file : code_files(job)) bytes += encode(file.native());
  return digest_of(bytes);
}

}  // namespace

PendingTrials::PendingTrials(Jit jit)
    : jit_(std::move(jit)), most_programs_(kProgramsPerCore * usable_capacity().cores) {}

bool PendingTrials::is_running_low() const { return pending_.size() <= kMostPending / 2; }

bool PendingTrials::is_full() const {
  std::set<Digest> programs;
  std::size_t threads = 0;
  for (const Pending& one : pending_) {
    if (one.kernels) programs.insert(one.kernels->key);
    if (one.module.valid()) ++threads;
  }
  return pending_.size() >= kMostPending || std::max(programs.size(), threads) >= most_programs_;
}

PendingTrials::Keyed PendingTrials::find_or_make(const Digest& key,
                                                 const std::function<Program()>& make) const {
  for (const Pending& one : pending_) {
    if (one.kernels && one.kernels->key == key) return *one.kernels;
    if (one.formulas && one.formulas->key == key) return *one.formulas;
  }
  return {key, make()};
}

void PendingTrials::start(tuning::Point point, const std::function<Job()>& make_job) {
  Pending& one = pending_.emplace_back(Pending{{point}});
  try {
    const Job job = make_job();
    one.kernels = find_or_make(program_key(job), [&] { return program_of(jit_, job); });
    const Program program = one.kernels->program;
    const auto names = kernel_names(job);
    std::vector<std::string> specializations;
    std::copy_if(names.begin(), names.end(), std::back_inserter(specializations),
                 [](const std::string& name) { return contains(name, "<"); });
    // A specialization's module has the non-template kernels too. A module of several is in no
    // batch, and `Program` has only a call that waits for it.
    if (specializations.size() > 1) {
      one.module = std::async(std::launch::async, [=] { return program.module(names); });
    } else {
      one.kernel = program.kernel_async(specializations.empty() ? names[0] : specializations[0]);
    }
    if (const std::string code = formulas_code(job); !code.empty()) {
      one.formulas = find_or_make(digest_of(code), [&] { return formulas_program(jit_, code); });
      one.formula = one.formulas->program.kernel_async(formula_kernel_name(0));
    }
  } catch (const Error& error) {
    one.result.failure = {status_of(error), error.what()};
  }
}

bool PendingTrials::Pending::poll() {
  using namespace std::chrono_literals;
  try {
    if (formula && !formula->try_get()) return false;
  } catch (const Error&) {
    formula.reset();  // the executor meets the same error, and adds advice to it
  }
  try {
    if (kernel) return kernel->try_get().has_value();
    if (module.valid() && module.wait_for(0s) != std::future_status::ready) return false;
    if (module.valid()) module.get();
  } catch (const Error& error) {
    result.failure = {status_of(error), error.what()};
  }
  return true;
}

PendingTrials::Finished PendingTrials::take() {
  while (true) {
    for (auto one = pending_.begin(); one != pending_.end(); ++one) {
      if (!one->poll()) continue;
      Finished result = std::move(one->result);
      if (one->kernels) result.inputs = one->kernels->program.inputs();
      pending_.erase(one);
      return result;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

}  // namespace cukiln::runner
