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

}  // namespace

Index sample_capacity(const Context& context, const PartSchema& whole) {
  // A row is held as it arrives, stacked, typed and as features. The fit adds its edges and
  // components, and about ten scores for each class.
  const double row_bytes =
      32 * whole.cells_per_row + 4096 + bytes_of<double>(10, std::ssize(whole.class_sizes));
  return static_cast<Index>(memory_budget(context) / row_bytes);
}

std::vector<Index> sampled_rows(const PartSchema& whole, Index capacity, std::uint64_t seed,
                                Index first_row, const Labels& labels) {
  // Labelled rows come first, but leave half of the room to unlabelled ones that can fill it.
  const Index n_unlabeled = whole.n_rows - whole.n_labeled;
  const Index wanted = std::min(n_unlabeled, max_sampled_unlabeled);
  const Index n_labeled =
      std::min({whole.n_labeled, max_sampled_labeled, capacity - std::min(wanted, capacity / 2)});
  const double unlabeled_share = ratio(std::min(wanted, capacity - n_labeled), n_unlabeled);
  const auto share_of = [&](Index row) {
    if (!labels.is_labeled(row)) return unlabeled_share;
    const double share = ratio(n_labeled, whole.n_labeled);
    if (labels.indices.empty()) return share;
    const auto size = whole.class_sizes.find(labels.classes[labels.indices[row]]);
    if (size == whole.class_sizes.end()) fail("the rows changed during the fit");
    return std::max(share, ratio(min_sampled_per_class, size->second));
  };
  return indices_where(labels.rows(), [&](Index row) {
    return Random(seed, Stream::nodes, first_row + row).uniform() < share_of(row);
  });
}

Samples screened_sample(const Samples& sample, const PartSchema& whole, Summary& summary) {
  if (sample.rows() == whole.n_rows) return sample;
  note(summary, "The fit took {} of the {} rows.", sample.rows(), whole.n_rows);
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
