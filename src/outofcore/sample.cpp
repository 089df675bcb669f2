#include "outofcore/sample.hpp"

#include "core/arrays.hpp"
#include "core/random.hpp"
#include "model/model_data.hpp"
#include "schema/columns/columns.hpp"

namespace ulmus {
namespace {

// These bound the time of the one process that fits, which also embeds the sample's texts and
// images. Images gain from unlabelled rows for longest: docs/large-data.md has the figures.
constexpr Index max_sampled_unlabeled = 100'000;
constexpr Index max_sampled_labeled = 200'000;
// A class that expects this many rows in the sample has none once in 500 million draws.
constexpr Index min_sampled_per_class = 20;
// What a fit takes whatever its rows: its kernels' matrices, and Python's libraries.
constexpr double fixed_fit_bytes = 400e6;

}  // namespace

Index sample_capacity(const Context& context, const PartSchema& whole) {
  // A row is held as it arrives, stacked, typed and as features. The fit adds its edges and
  // components, and about ten scores for each class.
  const double row_bytes =
      32 * whole.cells_per_row + 4096 + bytes_of<double>(10, std::ssize(whole.class_sizes));
  const double budget = memory_budget(context);
  return static_cast<Index>((budget - std::min(budget / 2, fixed_fit_bytes)) / row_bytes);
}

// Labelled rows come first, but leave half of the room to unlabelled ones that can fill it.
SampleRule::SampleRule(const PartSchema& whole, Index capacity, std::uint64_t seed)
    : whole_(whole), seed_(seed) {
  const Index n_unlabeled = whole.n_rows - whole.n_labeled;
  const Index wanted = std::min(n_unlabeled, max_sampled_unlabeled);
  const Index n_labeled =
      std::min({whole.n_labeled, max_sampled_labeled, capacity - std::min(wanted, capacity / 2)});
  labeled_share_ = ratio(n_labeled, whole.n_labeled);
  unlabeled_share_ = ratio(std::min(wanted, capacity - n_labeled), n_unlabeled);
}

bool SampleRule::takes(Index position, bool is_labeled, const std::string& name) const {
  double share = is_labeled ? labeled_share_ : unlabeled_share_;
  if (is_labeled && !whole_.class_sizes.empty()) {
    const auto size = whole_.class_sizes.find(name);
    if (size == whole_.class_sizes.end()) fail("the rows changed during the fit");
    share = std::max(share, ratio(min_sampled_per_class, size->second));
  }
  return Random(seed_, Stream::nodes, position).uniform() < share;
}

std::vector<Index> sampled_rows(const PartSchema& whole, Index capacity, std::uint64_t seed,
                                Index first_row, const Labels& labels) {
  const SampleRule rule(whole, capacity, seed);
  return indices_where(labels.rows(), [&](Index row) {
    const bool has_class = labels.is_labeled(row) && !labels.indices.empty();
    return rule.takes(first_row + row, labels.is_labeled(row),
                      has_class ? labels.classes[labels.indices[row]] : std::string());
  });
}

Samples screened_sample(const Samples& sample, const PartSchema& whole, Summary& summary) {
  if (sample.rows() == whole.n_rows) return sample;
  note(summary, "The sample took {} of the {} rows.", sample.rows(), whole.n_rows);
  std::vector<Column> columns = sample.columns();
  for (Index j = 0; j < std::ssize(columns); ++j) {
    if (columns[j].kind != ColumnKind::number || whole.columns.at(j).kind != ColumnKind::ignored)
      continue;
    note(summary, "Left out {}: it counts or names the rows.",
         place_text(column_place(columns, j)));
    columns[j] = {columns[j].name, ColumnKind::ignored};
  }
  return {sample.values(), std::move(columns)};
}

Matrix<double> part_results(const Context& context, const Model& model, const Samples& samples,
                            const Labels& labels) {
  const Targets targets = targets_of(labels, model.options().task, samples.rows());
  Matrix<double> results = model_results(context, model, samples);
  if (targets.n_outputs() != results.cols()) fail("the labels' classes differ from the model's");
  const std::vector<Index> labeled = labeled_rows(targets);
  put_rows(given_results(targets, labeled), labeled, results);
  return results;
}

}  // namespace ulmus
