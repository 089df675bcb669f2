#include <optional>

#include "core/arrays.hpp"
#include "core/options.hpp"
#include "learners/elm/elm.hpp"
#include "papers/autoencoder.hpp"
#include "papers/methods.hpp"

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

// Algorithm 1 has one C for both stages. A rescaled layer's outputs get another, unless C is given.
// Pre-training needs no labels, so it sees all rows.
TrainedNetwork pretrained_network(const Job& job, const NetworkProblem& problem) {
  const Examples& examples = problem.examples;
  Autoencoder autoencoder(job, problem.shape, {problem.all_inputs, examples.inputs.whole},
                          problem.random, problem.all_weights);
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

}  // namespace

Elm named_elm(const Options& options) {
  Elm elm{{method_layer(options)}};
  if (options.method == Method::kelm) elm.fit_network = gaussian_network;
  if (is_pretrained(options)) elm.fit_network = pretrained_network;
  return elm;
}

}  // namespace ulmus
