// One step of a search that is kept in sheets.
#pragma once

#include "core/job.hpp"
#include "ulmus/suggest.hpp"

namespace ulmus {

// The likeliest rows, and the progress, which it also tells in the job's summary.
LikeliestRows finding_round(const Job& job, const Samples& samples, const Labels& labels,
                            Index count, const Finding& finding);

}  // namespace ulmus
