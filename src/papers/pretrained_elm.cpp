#include "papers/pretrained_elm.hpp"

#include <optional>
#include <span>

#include "core/options.hpp"
#include "papers/autoencoder.hpp"

namespace ulmus {
namespace {

class PretrainedElm final : public ElmLearner {
 public:
  using ElmLearner::ElmLearner;

 private:
  // Algorithm 1, with one C for both stages. Pre-training needs no labels, so it sees all rows.
  TrainedNetwork fit_network(const Job& job, LayerShape shape, const Examples& examples,
                             std::span<const double> weights, Random& random) const override {
    Autoencoder autoencoder(job, shape, {inputs(), examples.inputs.whole}, random, weights);
    const std::vector<double> usual{1, 0.01, 0.1, 10, 100, 1000};
    std::optional<TrainedNetwork> best;
    for (const double& c : job.options.C.empty() ? usual : job.options.C) {
      const Network decoder = autoencoder.fit({&c, 1}).network;
      TrainedNetwork candidate = fit_output(job, autoencoder.encoder(decoder), examples, {&c, 1});
      if (!best || candidate.loss < best->loss) best = std::move(candidate);
    }
    return *std::move(best);
  }
};

}  // namespace

std::unique_ptr<InductiveLearner> elm_learner(const Options& options, TrainingInputs inputs,
                                              std::vector<LayerShape> shapes) {
  if (is_pretrained(options)) return std::make_unique<PretrainedElm>(inputs, std::move(shapes));
  return std::make_unique<ElmLearner>(inputs, std::move(shapes));
}

}  // namespace ulmus
