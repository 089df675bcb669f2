#include "ulmus/graph.hpp"

#include <filesystem>

#include "core/files.hpp"
#include "core/options.hpp"
#include "core/sparse.hpp"
#include "fit/recipes.hpp"
#include "io/matrix_market.hpp"

namespace ulmus {

Graph build_graph(const Context& context, const Samples& samples, const Options& options) {
  validate_graph(options);
  Call call(context, options);
  const bool is_fused = graph_kind(options) == GraphKind::fused;
  const Workspace workspace(call.job(), samples, {}, is_fused ? usual_inputs : InputPlan());
  return {graph_weights(call.job(), workspace.rows(), nullptr), call.finish()};
}

SparseMatrix read_graph(const std::filesystem::path& path) {
  return in_file(path.string(), [&] { return parse_matrix_market(read_file(path)); });
}

void write_graph(const std::filesystem::path& path, const SparseMatrix& weights) {
  check_structure(weights.view(), "graph");
  write_file(path, matrix_market_text(weights));
}

}  // namespace ulmus
