// Options that contradict each other are refused, so that none is silently without effect.
#include "core/options.hpp"

#include <cmath>

#include "core/fail.hpp"

namespace ulmus {
namespace {

void refuse(bool contradiction, std::string_view message) {
  if (contradiction) fail<OptionError>("{}", message);
}

void validate_selm(const Options& options) {
  const Options defaults;
  if (options.method != Method::selm) {
    refuse(options.formulation != defaults.formulation, "--formulation needs --method selm");
    refuse(options.smoothness != defaults.smoothness, "--smoothness needs --method selm");
    refuse(options.pretrain, "--pretrain needs --method selm");
    refuse(options.graph_weights == GraphWeights::raw, "--graph-weights raw needs --method selm");
    return;
  }
  refuse(options.ensemble != Ensemble::none, "--ensemble does not work with --method selm");
  if (options.formulation == Formulation::paper) {
    refuse(!options.C.empty() && !options.pretrain,
           "--formulation paper has no ridge for --C to set; use --formulation objective");
    return;
  }
  refuse(options.graph_weights == GraphWeights::raw,
         "--graph-weights raw needs --formulation paper: signed weights can make the objective "
         "unbounded");
  refuse(options.formulation == Formulation::propagate && options.task == Task::regress,
         "--formulation propagate spreads classes; for --task regress use objective");
}

}  // namespace

void validate_graph(const Options& options) {
  // A value is in range if its own text can be read back.
  Options scratch;
  for (const OptionField& field : option_fields()) field.set(scratch, field.get(options));

  const GraphKind kind = graph_kind(options);
  refuse(kind != GraphKind::l1 &&
             (options.l1_noise || options.l1_positive || options.l1_alpha != Options().l1_alpha),
         "--l1-alpha, --l1-noise and --l1-positive need --graph l1");
  refuse(options.l1_candidates && (kind == GraphKind::knn || kind == GraphKind::lle),
         "--l1-candidates needs --graph l1 or fused");
  refuse(options.n_neighbors && kind == GraphKind::l1,
         "the l1 graph chooses its own neighbours; use --l1-candidates in place of --n-neighbors");
  refuse(options.kernel_width && (kind == GraphKind::l1 || kind == GraphKind::lle),
         "--kernel-width needs --graph knn or fused");
}

void validate(const Options& options) {
  validate_graph(options);
  validate_selm(options);
  refuse(!uses_graph(options) && (options.graph || options.n_neighbors || options.kernel_width ||
                                  options.l1_candidates),
         "this method uses no graph; the graph options need --method selm");
  refuse(is_pretrained(options) && options.activation && is_radial(*options.activation),
         "pre-training learns weights, not centres; use --activation sigmoid, tanh, relu or sine");
  refuse(options.rescale_hidden && !is_pretrained(options),
         "--rescale-hidden needs --method pelm or --pretrain");
  refuse(options.n_members && options.ensemble == Ensemble::none, "--n-members needs --ensemble");
  refuse(options.class_weight != ClassWeight::none && options.task == Task::regress,
         "--class-weight needs --task classify");
  refuse(options.class_prior && !classifies_automatically(options),
         "--class-prior needs --method auto and --task classify");
}

}  // namespace ulmus
