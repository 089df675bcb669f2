#pragma once

#include <vector>

#include "session/session_rows.hpp"
#include "ulmus/cluster.hpp"

namespace ulmus {

// Fewer rows than this are too few to call a class.
inline constexpr Index min_novel_rows = 5;

// The fit's outliers that lie together, and whose neighbours are mostly outliers too, in rising
// order. Some rows of every class are outliers, but those lie alone.
std::vector<Index> novel_rows(const Context& context, const SessionRows& rows,
                              const Snapshot& snapshot);

// Of some of those rows. Their keywords tell them from all other rows.
std::vector<Cluster> novel_clusters(const Job& job, const Samples& samples,
                                    const Workspace& workspace, const std::vector<Index>& novel);

}  // namespace ulmus
