// What a person needs to name a cluster: its typical rows and its keywords.
#pragma once

#include <vector>

#include "core/job.hpp"
#include "features/input_map.hpp"
#include "ulmus/cluster.hpp"

namespace ulmus {

// Orders each cluster's rows by their distance from its mean. Further copies of a row, and rows
// without a text or an image, come last.
void put_typical_first(const MappedRows& rows, std::vector<Cluster>& clusters);

// Gives each cluster the traits with the largest (p - q) log(1 / q), where p is the share of its
// rows that have the trait, and q that of all the clusters' rows. This is the TF-IDF of the excess,
// so it needs no list of stop words.
void add_keywords(const Job& job, const Samples& samples, const InputMap& map,
                  std::vector<Cluster>& clusters);

}  // namespace ulmus
