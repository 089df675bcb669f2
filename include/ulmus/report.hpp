// One self-contained HTML page on a fit. Only the Python package can draw it.
#pragma once

#include <filesystem>
#include <string>

#include "ulmus/fit.hpp"

namespace ulmus {

struct Report {
  Labeling labeling;
  std::string html;

  // Replaces `path` whole, or leaves it as it was.
  ULMUS_API void save(const std::filesystem::path& path) const;
};

// label(), and a page on its result. The learning curve takes up to eleven more fits.
ULMUS_API Report report(const Context& context, const std::string& title, const Samples& samples,
                        const Labels& labels, const Options& options = {},
                        const SparseMatrix* graph = nullptr);

}  // namespace ulmus
