// A job's stored winners.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/job/params.hpp"
#include "tuning/winner_store.hpp"

namespace cukiln::runner {

using tuning::Winner;

/// The values of the parameters that depend on no axis of the job's space.
Winner::Texts problem_of(const Document& document, const Assignments& settings);

/// A digest of all that the job says of what to compile and how to launch it, with these settings.
/// It is stored in winners, so it must stay the same from release to release.
std::string code_digest(const Document& document, const Assignments& settings);

/// The winner for this GPU and problem. None if there is no GPU, or if `settings` name one of the
/// space's parameters. A stale winner costs a warning.
Assignments stored_winner(const Document& document, const Assignments& settings);

/// The settings, the problem's too, of the current winners on all GPUs. Throws `ArgumentError`.
std::vector<Assignments> all_winners(const Document& document);

/// Applies the outcome to the job's winners, and ties all that are current to the job's `text`.
/// Throws `ArgumentError` and `std::system_error`.
tuning::WinnerChange store_outcome(const Document& document, std::string_view text,
                                   const tuning::SearchOutcome& outcome);

}  // namespace cukiln::runner
