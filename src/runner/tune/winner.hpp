// A job's stored winners.
#pragma once

#include "runner/job/job.hpp"
#include "tuning/winners.hpp"

namespace cukiln::runner {

/// The values of the parameters that depend on no axis of the job's space.
Winner::Texts problem_of(const Document& document, const Assignments& settings);
/// The source, what it links, and the headers that they name and that lie in the job's folders.
Winner::Texts sources_of(const Job& job);

/// The winner for this GPU, problem and source. None if there is no GPU, or if `settings` name one
/// of the space's parameters. A winner that no longer fits costs a warning.
Assignments stored_winner(const Document& document, const Assignments& settings);

/// The settings, the problem's too, of the current winners on all GPUs. Throws `ArgumentError`.
std::vector<Assignments> all_winners(const Document& document);

/// Replaces the one for the same GPU and problem or, if `only_if_faster`, a slower or stale one.
/// Returns whether it did. Throws `ArgumentError` and `std::system_error`.
bool store_winner(const std::filesystem::path& job, const Winner& winner, bool only_if_faster);

}  // namespace cukiln::runner
