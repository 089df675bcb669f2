#include <cmath>
#include <map>
#include <memory>

#include "core/arrays.hpp"
#include "explain/effects.hpp"
#include "explain/words.hpp"
#include "model/model_data.hpp"

namespace ulmus {
namespace {

// A row of the batch with one change, and where its effect is added.
struct Variant {
  Index row;
  Index column;
  double share;
  Index word = -1;
};

std::map<Index, WordRemover> word_removers(const Explained& explained) {
  const std::vector<Column>& columns = explained.model.columns();
  std::map<Index, std::vector<Index>> texts;
  for (Index j = 0; j < std::ssize(columns); ++j) {
    if (columns[j].kind == ColumnKind::text) texts[j] = {};
  }
  std::vector<double> cells(columns.size());
  for (Index row = 0; row < explained.cells.rows() && !texts.empty(); ++row) {
    explained.cells.read(row, cells);
    for (auto& [j, used] : texts) {
      if (!std::isnan(cells[j])) used.push_back(std::lround(cells[j]));
    }
  }
  std::map<Index, WordRemover> removers;
  for (const auto& [j, used] : texts) {
    std::span<const std::uint64_t> boilerplate = columns[j].boilerplate;
    if (explained.model.data().groups[0].input.columns[j].keeps_boilerplate) boilerplate = {};
    removers.try_emplace(j, explained.context, explained.cells.content(j), boilerplate, used);
  }
  return removers;
}

// Some rows and all their variants, which the model then runs on at once.
class VariantBatch {
 public:
  VariantBatch(const Explained& explained, const std::map<Index, WordRemover>& removers)
      : explained_(explained), columns_(explained.model.columns()), removers_(removers) {}

  bool is_full() const {
    return values_.rows() >= tile_rows(values_.cols(), 8192) || text_bytes_ > 30'000'000;
  }

  void add_row(Index row) {
    RowEffects& effects = rows_.emplace_back();
    effects.cells.resize(columns_.size());
    effects.of_columns.resize(columns_.size());
    explained_.cells.read(row, effects.cells);
    outputs_.push_back(explained_.outputs[row]);
    base_ = effects.cells;
    for (Index j = 0; j < std::ssize(columns_); ++j) {
      if (!has_content(columns_[j]) || std::isnan(base_[j])) continue;
      const Content& all = explained_.cells.content(j);
      const Index cell = std::lround(base_[j]);
      const auto embedding =
          all.embeddings.empty() ? std::span<const float>() : all.embeddings.row(cell);
      base_[j] = add_cell(all.cells[cell], embedding, contents_[j]);
    }
    unchanged_.push_back(values_.rows());
    add_variant(0, base_[0], 0);
    for (Index j = 0; j < std::ssize(columns_); ++j) {
      if (is_used(columns_[j])) add_typical_values(j);
      if (removers_.contains(j) && !std::isnan(base_[j])) add_words(j);
    }
  }

  void run(const VisitEffects& visit) {
    std::vector<Column> columns = columns_;
    for (auto& [j, content] : contents_)
      columns[j].content = std::make_shared<const Content>(std::move(content));
    const Matrix<double> results =
        model_results(without_progress(explained_.context), explained_.model,
                      Samples(std::as_const(values_).view(), std::move(columns)));
    for (Index at = 0; at < results.rows(); ++at) {
      const auto [i, column, share, word] = variants_[at];
      double& effect = word < 0 ? rows_[i].of_columns[column] : rows_[i].of_words[word].effect;
      effect += share * (results(unchanged_[i], outputs_[i]) - results(at, outputs_[i]));
    }
    for (const RowEffects& row : rows_) visit(row);
  }

 private:
  void add_variant(Index column, double value, double share, Index word = -1) {
    append_rows({base_.data(), 1, std::ssize(base_)}, values_);
    values_(values_.rows() - 1, column) = value;
    variants_.push_back({std::ssize(rows_) - 1, column, share, word});
  }

  void add_typical_values(Index j) {
    for (const Replacement other : replacements(explained_.model.data().profile, j, base_[j]))
      add_variant(j, other.value, other.share);
  }

  void add_words(Index j) {
    const WordRemover& remover = removers_.at(j);
    const Index cell = std::lround(rows_.back().cells[j]);
    std::vector<Reason>& words = rows_.back().of_words;
    for (const std::string& word : remover.words_of(cell)) {
      add_variant(j, remover.add_without(cell, word, contents_[j]), 1, std::ssize(words));
      words.push_back({j, word});
      text_bytes_ += contents_[j].cells.back().size();
    }
  }

  const Explained& explained_;
  const std::vector<Column>& columns_;
  const std::map<Index, WordRemover>& removers_;
  std::vector<RowEffects> rows_;
  std::vector<std::int32_t> outputs_;
  std::vector<Index> unchanged_;  // Where each row is among the variants.
  std::vector<double> base_;      // The last row, with its texts among `contents_`.
  std::vector<Variant> variants_;
  Matrix<double> values_;
  std::map<Index, Content> contents_;
  std::size_t text_bytes_ = 0;
};

}  // namespace

std::vector<Replacement> replacements(const Profile& profile, Index column, double cell) {
  std::vector<Replacement> others;
  for (Index k = 0; k < n_typical_values; ++k) {
    if (profile.shares(column, k) > 0 && profile.values(column, k) != cell)
      others.push_back({k, profile.values(column, k), profile.shares(column, k)});
  }
  const double rest = 1 - sum(profile.shares.row(column));
  if (rest > 0.05 && !std::isnan(cell)) others.push_back({n_typical_values, not_a_number, rest});
  return others;
}

void replacement_effects(const Explained& explained, const VisitEffects& visit) {
  const std::map<Index, WordRemover> removers = word_removers(explained);
  const Index n_rows = explained.samples.rows();
  Progress progress(explained.context, "Explaining", n_rows);
  for (Index row = 0; row < n_rows;) {
    const Index first = row;
    VariantBatch batch(explained, removers);
    while (row < n_rows && !batch.is_full()) batch.add_row(row++);
    batch.run(visit);
    progress.advance(row - first);
  }
}

}  // namespace ulmus
