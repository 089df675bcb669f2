// The labelling page. Only the Python package can serve it.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "ulmus/data_file.hpp"
#include "ulmus/suggest.hpp"

namespace ulmus {

struct ServeOptions {
  std::string title{};
  // The sheet that holds the answers. If it exists, the page resumes from it.
  std::filesystem::path answers{};
  int port = 0;  // 0 is any free one.
  bool opens_browser = true;
  // The rate at which accepted rows should be right.
  double accept = 0.9;
  // Told the page's address, once it can be opened, and how the data was read.
  std::function<void(const std::string& url, const Summary&)> on_ready{};
  // If it names a class, the page opens on finding its rows.
  Finding finding{};
  // The address at which a proxy offers `port`. The page then answers there too.
  std::string proxy{};
  // Whose answers they are, and which rows that person is asked.
  Annotator annotator{};
};

// Serves the page on the loopback interface until the process is interrupted. Returns the number of
// answers in the sheet.
ULMUS_API Index serve(const Context& context, const std::string& source, const ReadOptions& read,
                      const Options& options, const ServeOptions& serving);

}  // namespace ulmus
