// Fitting rows that never meet in one memory: the batches of a file, or the partitions on a
// cluster. The fit puts questions to the parts, and needs only the sum of their answers.
//
// The Python module uses this header, but it is no part of the public interface.
#pragma once

#include <functional>

#include "ulmus/fit.hpp"

namespace ulmus {

enum class Topic { statistics, root_statistics, rows, label_sums, input_sums };

struct Question {
  Topic topic = Topic::statistics;
  // For rows: their ranks among the labelled rows, and the rank at which each part starts.
  std::vector<Index> ranks{};
  std::vector<Index> starts{};
  // For sums: a model with the layer and precision to use; each class's weight, or a regression's
  // means and then its deviations.
  std::optional<Model> model{};
  std::vector<double> target_scales{};
};

// Fields that the topic does not use are empty.
struct Answer {
  Matrix<double> statistics{};  // A row for each encoded column, then for each of a regression's.
  Matrix<double> stacked{};     // Rows that are kept in the parts' order.
  Matrix<double> gram{};
  Matrix<double> cross{};
  std::vector<double> totals{};
  double farthest = 0;
};

struct Part {
  Index number = 0;
  Samples samples;
  const Labels& labels;  // With the classes of all parts.
  // If the labels were inferred, their probabilities.
  MatrixView<const double> certainty{};
};

// `columns` are those of all parts together.
ULMUS_API Answer answer(const Context& context, const Question& question,
                        const std::vector<Column>& columns, const Part& part);

// Adds the answer of later parts.
ULMUS_API void add_answer(const Answer& later, Answer& total);

using Survey = std::function<Answer(const Question&)>;

// Any method that needs no graph. With `inferred` labels, it fits the networks of `auto`. `kind`
// gives the labels' classes, name and type.
ULMUS_API Fit fit_in_parts(const Context& context, const Survey& survey,
                           const std::vector<Column>& columns, const Labels& kind,
                           const Options& options, bool inferred = false);

}  // namespace ulmus
