// Results as text for people, or as JSON.
#pragma once

#include <string>

#include "ulmus/evaluate.hpp"

namespace ulmus::cli {

std::string evaluation_report(const Evaluation& evaluation, bool as_json);
std::string model_report(const Model& model, bool as_json);

}  // namespace ulmus::cli
