// Options that contradict each other are refused, so that none is silently without effect.
#include "core/options.hpp"

#include "core/capabilities.hpp"
#include "core/messages.hpp"

namespace ulmus {
namespace {

void validate_selm(const Options& options) {
  const Options defaults;
  const OptionMention selm = option("method", "selm");
  const OptionMention raw = option("graph_weights", "raw");
  const bool is_raw = options.graph_weights == GraphWeights::raw;
  if (options.method != Method::selm) {
    refuse(options.formulation != defaults.formulation, "{} needs {}", option("formulation"), selm);
    refuse(options.smoothness != defaults.smoothness, "{} needs {}", option("smoothness"), selm);
    refuse(options.pretrain, "{} needs {}", option("pretrain"), selm);
    refuse(is_raw, "{} needs {}", raw, selm);
    return;
  }
  refuse(options.ensemble != Ensemble::none, "{} does not work with {}", option("ensemble"), selm);
  const OptionMention paper = option("formulation", "paper");
  const OptionMention objective = option("formulation", "objective");
  if (options.formulation == Formulation::paper) {
    refuse(!options.C.empty() && !options.pretrain, "{} has no ridge for {} to set; use {}", paper,
           option("C"), objective);
    return;
  }
  refuse(is_raw, "{} needs {}: signed weights can make the objective unbounded", raw, paper);
  if (options.formulation == Formulation::propagate) require_support(options.task, "propagate");
}

void validate_pretraining(const Options& options) {
  const OptionMention pelm = option("method", "pelm");
  const OptionMention pretrain = option("pretrain");
  refuse(is_pretrained(options) && options.activation && is_radial(*options.activation),
         "pre-training learns weights, not centres; set {} to sigmoid, tanh, relu or sine",
         option("activation"));
  const OptionMention selm = option("method", "selm");
  refuse(options.rescale_hidden == true && !is_pretrained(options), "{} needs {}, or {} with {}",
         option("rescale_hidden"), pelm, selm, pretrain);
  refuse(!options.layers.empty() && !is_pretrained(options), "{} needs {}, or {} with {}",
         option("layers"), pelm, selm, pretrain);
}

void validate_kelm(const Options& options) {
  if (options.method != Method::kelm) return;
  const OptionMention kelm = option("method", "kelm");
  refuse(options.activation.value_or(Activation::rbf) != Activation::rbf,
         "{} has a Gaussian kernel, and takes no other {}", kelm, option("activation"));
  refuse(options.ensemble != Ensemble::none, "{} does not work with {}", option("ensemble"), kelm);
}

}  // namespace

void validate_graph(const Options& options) {
  // A value is in range if its own text can be read back.
  Options scratch;
  for (const OptionField& field : option_fields()) field.set(scratch, field.get(options));

  const GraphKind kind = graph_kind(options);
  const OptionMention l1 = option("graph", "l1");
  const OptionMention fused = option("graph", "fused");
  refuse(kind != GraphKind::l1 &&
             (options.l1_noise || options.l1_positive || options.l1_alpha != Options().l1_alpha),
         "{}, {} and {} need {}", option("l1_alpha"), option("l1_noise"), option("l1_positive"),
         l1);
  refuse(options.l1_candidates && (kind == GraphKind::knn || kind == GraphKind::lle),
         "{} needs {} or {}", option("l1_candidates"), l1, fused);
  refuse(options.n_neighbors && kind == GraphKind::l1,
         "the l1 graph chooses its own neighbours; use {} in place of {}", option("l1_candidates"),
         option("n_neighbors"));
  refuse(options.kernel_width && (kind == GraphKind::l1 || kind == GraphKind::lle),
         "{} needs {} or {}", option("kernel_width"), option("graph", "knn"), fused);
}

void validate(const Options& options) {
  validate_graph(options);
  validate_selm(options);
  validate_pretraining(options);
  validate_kelm(options);
  const bool has_graph_width = options.kernel_width && options.method != Method::kelm;
  refuse(!uses_graph(options) &&
             (options.graph || options.n_neighbors || has_graph_width || options.l1_candidates),
         "this method uses no graph; the graph options need {}", option("method", "selm"));
  refuse(options.n_members && options.ensemble == Ensemble::none, "{} needs {}",
         option("n_members"), option("ensemble"));
  if (options.class_weight != ClassWeight::none) require_support(options.task, "class_weight");
  if (options.class_prior) require_support(options.task, "class_prior");
  refuse(options.class_prior && options.method != Method::automatic, "{} needs {}",
         option("class_prior"), option("method", "auto"));
}

}  // namespace ulmus
