#include "papers/pretrained_elm.hpp"

#include <optional>
#include <span>

#include "core/arrays.hpp"
#include "core/options.hpp"
#include "learners/elm/gaussian_elm.hpp"
#include "papers/autoencoder.hpp"

namespace ulmus {
namespace {

// On the validation rows if they are enough, as a fit in parts has the same ones.
HiddenLayer rescaled_layer(const Job& job, const Autoencoder& autoencoder, const Network& decoder,
                           const Examples& examples) {
  constexpr std::size_t max_sampled_rows = 500;
  const std::vector<Index>& rows = examples.validation_rows;
  if (rows.size() < max_sampled_rows) return autoencoder.rescaled_encoder(decoder);
  const std::vector<double>& weights = examples.targets.weights;
  return rescaled(job, autoencoder.encoder(decoder), SelectedRows(examples.inputs.rows, rows),
                  weights.empty() ? weights : take(weights, rows));
}

class PretrainedElm final : public ElmLearner {
 public:
  using ElmLearner::ElmLearner;

 private:
  // Algorithm 1 has one C for both stages; a rescaled layer's outputs get their own, unless C is
  // given. Pre-training needs no labels, so it sees all rows.
  TrainedNetwork fit_network(const Job& job, LayerShape shape, const Examples& examples,
                             std::span<const double> weights, Random& random) const override {
    Autoencoder autoencoder(job, shape, {inputs(), examples.inputs.whole}, random, weights);
    const Options& options = job.options;
    std::optional<TrainedNetwork> best;
    bool is_rescaled = false;
    const auto try_encoder = [&](const double& c, bool rescales) {
      const Network decoder = autoencoder.fit({&c, 1}).network;
      const bool shares_c = !rescales || !options.C.empty();
      HiddenLayer layer = rescales ? rescaled_layer(job, autoencoder, decoder, examples)
                                   : autoencoder.encoder(decoder);
      TrainedNetwork candidate =
          fit_output(job, std::move(layer), examples, {&c, shares_c ? 1U : 0U});
      if (best && !(candidate.loss < best->loss)) return;
      best = std::move(candidate);
      is_rescaled = rescales;
    };
    if (tries_paper_encoder(options)) {
      const std::vector<double> usual{1, 0.01, 0.1, 10, 100, 1000};
      for (const double c : options.C.empty() ? usual : options.C) try_encoder(c, false);
    }
    if (tries_rescaled_encoder(options)) {
      for (const double c : autoencoder.rescaled_cs()) try_encoder(c, true);
    }
    note_encoder(job, is_rescaled);
    return std::move(best.value());
  }
};

}  // namespace

std::unique_ptr<InductiveLearner> elm_learner(const Options& options, TrainingInputs inputs,
                                              std::vector<LayerShape> shapes) {
  if (is_pretrained(options)) return std::make_unique<PretrainedElm>(inputs, std::move(shapes));
  if (options.method == Method::kelm)
    return std::make_unique<GaussianElm>(inputs, std::move(shapes));
  return std::make_unique<ElmLearner>(inputs, std::move(shapes));
}

}  // namespace ulmus
