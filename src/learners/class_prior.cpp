#include <cmath>
#include <memory>
#include <vector>

#include "core/arrays.hpp"
#include "learners/classifiers.hpp"
#include "learners/soft_labels.hpp"

namespace ulmus {
namespace {

class ClassPriorLearner final : public Learner {
 public:
  Matrix<double> scores(const Job& /*job*/, const Targets& targets,
                        const ScoreList& /*earlier*/) const override {
    std::vector<double> logits = class_shares(targets.classes());
    for (double& logit : logits) logit = std::log(std::max(logit, 1e-9));
    center(logits);
    Matrix<double> scores(targets.rows(), std::ssize(logits));
    for (Index i = 0; i < scores.rows(); ++i) std::ranges::copy(logits, scores.row(i).begin());
    return scores;
  }
};

}  // namespace

std::unique_ptr<Learner> class_prior_learner() { return std::make_unique<ClassPriorLearner>(); }

}  // namespace ulmus
