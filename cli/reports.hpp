// Results as text for people, or as JSON.
#pragma once

#include <string>
#include <vector>

#include "ulmus/cluster.hpp"
#include "ulmus/evaluate.hpp"

namespace ulmus::cli {

std::string evaluation_report(const Evaluation& evaluation, bool as_json);
std::string model_report(const Model& model, bool as_json);
// `paths` are those of the two models.
std::string comparison_report(const Comparison& comparison, const std::vector<std::string>& paths,
                              bool as_json);
// A heading, and a line for each cluster.
std::vector<std::string> cluster_table(const Clustering& clustering);

}  // namespace ulmus::cli
