#include "suggest/finder_rows.hpp"

#include <algorithm>
#include <cmath>

#include "core/arrays.hpp"
#include "core/content.hpp"
#include "core/sample_cells.hpp"
#include "features/content_map.hpp"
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

// If the group is one column of text, with the encoder if there is one.
std::optional<Index> text_column(const Samples& group) {
  const std::vector<Column>& columns = group.columns();
  const auto text = std::ranges::find(columns, ColumnKind::text, &Column::kind);
  if (text == columns.end() || group_kind(columns) != GroupKind::content) return std::nullopt;
  return text - columns.begin();
}

// For each row, all of its texts, one after the other.
std::vector<std::string> joined_texts(const std::vector<Samples>& groups) {
  std::vector<std::string> texts(groups[0].rows());
  for (const Samples& group : groups) {
    const std::optional<Index> j = text_column(group);
    if (!j) continue;
    for (Index row = 0; row < group.rows(); ++row) {
      if (const std::string_view text = content_cell(group, row, *j); !text.empty())
        texts[row].append(text) += ' ';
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
  require_memory(job.context, 2 * bytes_of<float>(count, kernel_neurons), "a search",
                 {phrase("search a part of the rows at a time")});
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

// The groups' features side by side, scaled so that parts of length 1 make a whole of length 1.
Matrix<float> side_by_side(const std::vector<Matrix<float>>& parts, Index n_rows) {
  Index width = 0;
  for (const Matrix<float>& part : parts) width += part.cols();
  Matrix<float> whole(n_rows, width);
  const double scale = std::sqrt(ratio(1, std::ssize(parts)));
  for (Index first = 0; const Matrix<float>& part : parts) {
    for (Index i = 0; i < n_rows; ++i)
      axpy<float>(scale, part.row(i), whole.row(i).subspan(first, part.cols()));
    first += part.cols();
  }
  return whole;
}

// The text as a new row of the map's one column.
Matrix<float> unit_embedding(const Context& context, const InputMap& map, const std::string& text) {
  std::vector<Column> columns = map.columns;
  Column& column = *std::ranges::find_if(columns, has_content);
  column.content = std::make_shared<const Content>(typed_content(context, *column.content, text));
  const Matrix<double> cells(1, std::ssize(columns));
  const Samples row(cells.view(), std::move(columns));
  return unit_embeddings(MappedRows(row, map), 1);
}

}  // namespace

FinderRows::FinderRows(const Job& job, const std::vector<Samples>& groups,
                       const std::function<const Workspace&(Index group)>& workspace_of)
    : words_(joined_texts(groups)) {
  const Index n_rows = groups[0].rows();
  std::vector<Matrix<float>> of_texts;
  std::vector<Matrix<float>> of_others;
  for (Index k = 0; k < std::ssize(groups); ++k) {
    const GroupKind kind = group_kind(groups[k].columns());
    if (text_column(groups[k])) {
      text_maps_.push_back(&workspace_of(k).rows().map());
      of_texts.push_back(unit_embeddings(workspace_of(k).rows(), n_rows));
    } else if (kind == GroupKind::content || kind == GroupKind::tabular) {
      of_others.push_back(kernel_features(job, workspace_of(k).rows(), n_rows));
    }
  }
  embeddings_ = side_by_side(of_texts, n_rows);
  features_ = side_by_side(of_others, n_rows);
}

FinderRows::Described FinderRows::describe(const Context& context,
                                           const std::string& description) const {
  const auto embed = [&](const InputMap* map) {
    return unit_embedding(context, *map, description);
  };
  const Matrix<float> embeddings = side_by_side(transformed(text_maps_, embed), 1);
  return {{embeddings.flat().begin(), embeddings.flat().end()},
          std::vector<float>(features_.cols()),
          words_.of(description)};
}

}  // namespace ulmus
