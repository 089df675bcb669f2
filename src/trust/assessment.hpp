// What a model keeps of its held-out labels: the estimate, and what accepts or bounds a result.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/targets.hpp"
#include "trust/conformal.hpp"
#include "trust/held_out.hpp"
#include "ulmus/trust.hpp"

namespace ulmus {

struct Assessment {
  Estimate estimate{};
  Matrix<double> thresholds{};   // Of classes; see acceptance.hpp.
  std::vector<Errors> errors{};  // Of values, for each output.
};

// All that an assessment rests on.
struct TestedFit {
  const Targets& targets;
  const HeldOut& held_out;
  // The probabilities of the unlabelled rows, if the fit inferred them.
  Matrix<double> inferred{};
  ClassWeight weighting = ClassWeight::none;
  std::span<const double> tag_thresholds{};
  // Whether the fit had more labels than these targets.
  bool is_sample = false;

  // How many independent rows the held-out ones are worth, as a measure of the unlabelled rows.
  double effective_count() const;
};

// Empty if fewer than two labels were held out, or their errors overflow.
std::optional<Assessment> assess(const TestedFit& fit);

// Whether nothing beats guessing, although there are labels enough to show it.
inline bool only_guesses(const Estimate& estimate) {
  return !estimate.beats_guessing && estimate.n_held_out >= 10;
}

}  // namespace ulmus
