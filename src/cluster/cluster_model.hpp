// From samples to their clusters, and to a model that places new rows.
#pragma once

#include <optional>

#include "core/job.hpp"
#include "ulmus/cluster.hpp"

namespace ulmus {

// It uses the first group of columns, as no label can weigh the others. The summary is the job's.
Clustering fit_clustering(const Job& job, const Samples& samples, std::optional<Index> count);

}  // namespace ulmus
