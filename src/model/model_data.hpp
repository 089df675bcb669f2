// What every method ends in.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "features/input_map.hpp"
#include "features/profile.hpp"
#include "learners/predictor.hpp"
#include "trust/coverage.hpp"
#include "trust/support.hpp"
#include "trust/target_kind.hpp"
#include "ulmus/model.hpp"

namespace ulmus {

// The format that models are saved in. Every earlier one is read.
inline constexpr int model_format_version = 3;

// The model of one group of columns.
struct GroupModel {
  InputMap input{};
  Predictor predictor{};
  Support support{};
};

struct ModelData {
  // Not braces, which g++ 12 destroys twice if a later member throws.
  Options options = Options();
  std::vector<std::string> classes{};
  LabelType label_type = LabelType::text;
  std::string target_name{};
  Index n_samples = 0;
  Index n_labeled = 0;

  std::vector<GroupModel> groups{};  // The heaviest first.
  // Several groups are fused by these; see fused_scores().
  std::vector<double> group_weights{};
  std::vector<double> group_bias{};
  std::vector<Column> columns{};  // Of all groups.

  Calibration calibration{};
  // One for each group, or none in a model of an earlier format.
  std::vector<Coverage> coverage{};
  std::optional<Assessment> assessment{};
  // Of the rows that it was fitted to.
  std::vector<ClassEstimate> class_estimates{};
  double outlier_share = 0;
  Profile profile{};
  // The categories that its file spells out. It hashes the others.
  std::set<std::string> common_categories{};
  // Whether the classes are clusters. A row then has one or none, and no probabilities.
  bool is_clustering = false;
  // False if the fit was for its rows' results alone, and left no predictor.
  bool can_predict = true;
  int format_version = model_format_version;  // Of the file that it was read from.

  const TargetKind& kind() const { return kind_of(options.task); }
  Legend legend() const { return {classes, calibration.thresholds}; }
  // Whether each row has one of the classes, so that a softmax gives its probabilities.
  bool classifies() const { return options.task == Task::classify; }
};

void require_predictor(const ModelData& model);

// Each column as the group that uses it has it.
std::vector<Column> joined_columns(const std::vector<GroupModel>& groups);

// From the `outputs` of a group's predictor, for rows at these squared distances from its support's
// centre.
void to_probabilities(const GroupModel& group, std::span<const double> distances,
                      Matrix<double>& outputs);

// The classes' probabilities, the tags' scores or a regression's values, by one group.
Matrix<double> group_results(const Context& context, const GroupModel& group,
                             const MappedRows& rows, bool classifies);

// The bias plus the weighted sum of the groups' `results`, or for classes of their logarithms.
Matrix<double> fused_scores(const ModelData& model, std::vector<Matrix<double>> results);
// The same for some samples.
Matrix<double> fused_scores(const Context& context, const ModelData& model, const Samples& samples);

// The probabilities of the classes or tags, or the values, by all groups.
Matrix<double> model_results(const Context& context, const Model& model, const Samples& samples);

}  // namespace ulmus
