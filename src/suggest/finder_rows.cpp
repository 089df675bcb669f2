#include "suggest/finder_rows.hpp"

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "features/views.hpp"
#include "learners/elm/hidden_layer.hpp"
#include "linalg/kernels.hpp"
#include "linalg/lapack.hpp"
#include "linalg/normalization.hpp"

namespace ulmus {
namespace {

constexpr Index kernel_neurons = 512;
// The kernel is exp(-this d^2), where the rows' mean squared distance from their mean is 1.
constexpr double kernel_sharpness = 0.5;

// For each row, all of its texts, one after the other.
std::vector<std::string> joined_texts(const std::vector<Samples>& groups) {
  std::vector<std::string> texts(groups[0].rows());
  for (const Samples& group : groups) {
    const auto text = std::ranges::find(group.columns(), ColumnKind::text, &Column::kind);
    if (group_kind(group.columns()) != GroupKind::content || text == group.columns().end())
      continue;
    const auto values = std::get<MatrixView<const double>>(group.values());
    for (Index row = 0; row < group.rows(); ++row) {
      const double cell = values(row, text - group.columns().begin());
      if (!std::isnan(cell)) texts[row].append(text->content->cells[std::lround(cell)]) += ' ';
    }
  }
  return texts;
}

// The centred embeddings of the first rows, at length 1.
Matrix<float> unit_embeddings(const MappedRows& rows, Index count) {
  Matrix<float> units(count, rows.coordinates().cols());
  std::vector<double> unit(units.cols());
  for (Index i = 0; i < count; ++i) {
    rows.coordinates().read(i, unit);
    normalize(unit);
    std::ranges::copy(unit, units.row(i).begin());
  }
  return units;
}

// Features whose products approximate a Gaussian kernel (Nyström): H V / sqrt(e), where H holds the
// outputs of neurons centred on sampled rows, and V and e are the eigenpairs of H at those rows.
// Unlike slopes, they can single out a class that lies between others.
Matrix<float> kernel_features(const Job& job, const MappedRows& rows, Index count) {
  const Matrix<float> view = similarity_view(job, rows, all_indices(count));
  const MatrixRows<float> points(view);
  const double variance = sum(squared_distances(points, mean_row(points))) * ratio(1, count);
  const SelectedRows centers(
      points, Random(job.options.seed, Stream::neurons).sample(count, kernel_neurons));
  const HiddenLayer layer = gaussian_layer(centers, variance > 0 ? kernel_sharpness / variance : 1);
  Eigenpairs pairs = largest_eigenpairs(Neurons<double>(layer).apply_all(centers), layer.size());
  constexpr double ridge = 1e-3;
  for (Index k = 0; k < layer.size(); ++k)
    scale_by(1 / std::sqrt(pairs.values[k] + ridge), pairs.vectors.row(k));
  return product<float>(Neurons<float>(layer).apply_all(points), Op::plain,
                        converted<float>(pairs.vectors.view()), Op::transpose);
}

}  // namespace

FinderRows::FinderRows(const Job& job, const std::vector<Samples>& groups,
                       const std::function<const Workspace&(Index group)>& workspace_of)
    : words_(joined_texts(groups)) {
  const Index n_rows = groups[0].rows();
  std::vector<Matrix<float>> stretches;
  Index width = 0;
  for (Index group = 0; group < std::ssize(groups); ++group) {
    const std::vector<Column>& columns = groups[group].columns();
    const GroupKind kind = group_kind(columns);
    if (kind != GroupKind::content && kind != GroupKind::tabular) continue;
    const MappedRows& rows = workspace_of(group).rows();
    if (std::ranges::count(columns, ColumnKind::text, &Column::kind) > 0)
      texts_.push_back({&rows.map(), width});
    stretches.push_back(kind == GroupKind::content ? unit_embeddings(rows, n_rows)
                                                   : kernel_features(job, rows, n_rows));
    width += stretches.back().cols();
  }
  group_length_ = std::sqrt(ratio(1, std::ssize(stretches)));
  dense_ = Matrix<float>(n_rows, width);
  for (Index first = 0; const Matrix<float>& stretch : stretches) {
    for (Index i = 0; i < n_rows; ++i)
      axpy<float>(group_length_, stretch.row(i), dense_.row(i).subspan(first, stretch.cols()));
    first += stretch.cols();
  }
}

FinderRows::Described FinderRows::describe(const Context& context,
                                           const std::string& description) const {
  Described described{std::vector<float>(dense_width()), words_.of(description)};
  for (const auto& [map, first] : texts_) {
    std::vector<Column> columns = map->columns;
    Column& text = *std::ranges::find_if(columns, has_content);
    Content content{.cells = {description}};
    if (text.content->encode) content.embeddings = text.content->encode(context, content.cells);
    text.content = std::make_shared<const Content>(std::move(content));
    const Matrix<double> cells(1, std::ssize(columns));
    const Samples row(cells.view(), std::move(columns));
    const Matrix<float> unit = unit_embeddings(MappedRows(row, *map), 1);
    axpy<float>(group_length_, unit.row(0), std::span(described.dense).subspan(first, unit.cols()));
  }
  return described;
}

}  // namespace ulmus
