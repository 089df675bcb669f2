#pragma once

#include <filesystem>

#include "ulmus/fit.hpp"

namespace ulmus {

struct Graph {
  SparseMatrix weights;  // Rows x rows.
  Summary summary;
};

// The graph over the rows that a fit with these options would use.
ULMUS_API Graph build_graph(const Context& context, const Samples& samples,
                            const Options& options = {});

// Matrix Market's coordinate format. The path "-" is standard input or output.
ULMUS_API SparseMatrix read_graph(const std::filesystem::path& path);
ULMUS_API void write_graph(const std::filesystem::path& path, const SparseMatrix& weights);

}  // namespace ulmus
