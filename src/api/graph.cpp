#include "ulmus/graph.hpp"

#include <filesystem>
#include <optional>

#include "core/files.hpp"
#include "core/options.hpp"
#include "core/sparse.hpp"
#include "features/views.hpp"
#include "graph/row_graph.hpp"
#include "io/matrix_market.hpp"

namespace ulmus {

Graph build_graph(const Context& context, const Samples& samples, const Options& options) {
  validate_graph(options);
  Call call(context, options);
  const bool is_fused = graph_kind(options) == GraphKind::fused;
  const InputMap map = is_fused ? fit_automatic_map(call.job(), samples, {}, kept_components)
                                : fit_input_map(call.job(), samples, {}, std::nullopt);
  return {graph_weights(call.job(), MappedRows(samples, map), nullptr), call.finish()};
}

SparseMatrix read_graph(const std::filesystem::path& path) {
  return in_file(path.string(), [&] { return parse_matrix_market(read_file(path)); });
}

void write_graph(const std::filesystem::path& path, const SparseMatrix& weights) {
  check_structure(weights.view(), "graph");
  write_file(path, matrix_market_text(weights));
}

}  // namespace ulmus
