// Everything that goes to standard error: progress, summaries and warnings.
#pragma once

#include <chrono>
#include <string>

#include "ulmus/fit.hpp"

namespace ulmus::cli {

class Console {
 public:
  Console(bool quiet, bool verbose);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { clear_bar(); }

  // Draws a bar, on a terminal only, once the run has lasted a moment.
  void progress(std::string_view stage, double share);
  void clear_bar();
  // For results that reach the terminal while the work goes on.
  void stop_bar() { draws_bar_ = false; }

  // Lines wait for flush(), so that a run that fails prints its error alone.
  void note(std::string_view text);

  void add(const Summary& summary);
  void flush();
  // All that were added.
  const Summary& warnings() const { return warnings_; }

 private:
  bool quiet_;
  bool verbose_;
  bool draws_bar_;
  bool bar_is_drawn_ = false;
  std::chrono::steady_clock::time_point last_drawn_ = std::chrono::steady_clock::now();
  std::string pending_;
  Summary warnings_;
};

}  // namespace ulmus::cli
