// Clusters of rows that have no labels. docs/clusters.md describes them.
#pragma once

#include <string>
#include <vector>

#include "ulmus/fit.hpp"

namespace ulmus {

struct Cluster {
  std::vector<Index> rows{};  // The most typical comes first.
  // Its texts' keywords, or telling columns such as "age high" and "country = FR". Images have
  // none.
  std::vector<std::string> keywords{};
};

}  // namespace ulmus
