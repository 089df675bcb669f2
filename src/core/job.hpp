#pragma once

#include "core/execution.hpp"
#include "core/messages.hpp"
#include "ulmus/options.hpp"

namespace ulmus {

// What every step of a fit is given: the machine, the options, and where to report.
struct Job {
  const Context& context;
  const Options& options;
  Summary& summary;

  template <class... Args>
  void note(fmt::format_string<const Args&...> format, const Args&... arguments) const {
    add_once(plain_message(MessageCode::note, phrase(format, arguments...)), summary);
  }
  template <class... Args>
  void detail(fmt::format_string<const Args&...> format, const Args&... arguments) const {
    add_once(plain_message(MessageCode::detail, phrase(format, arguments...)), summary);
  }
  template <class... Args>
  void warn(fmt::format_string<const Args&...> format, const Args&... arguments) const {
    add_once(plain_message(MessageCode::warning, phrase(format, arguments...)), summary);
  }
};

// One call of a public function: sets its threads, times it, and owns its summary.
class Call {
 public:
  Call(const Context& context, const Options& options)
      : threads_(context), job_{context, options, summary_} {}

  const Job& job() const { return job_; }

  Summary finish() {
    summary_.seconds = stopwatch_.seconds();
    return std::move(summary_);
  }

 private:
  Stopwatch stopwatch_;
  ThreadScope threads_;
  Summary summary_;
  Job job_;
};

}  // namespace ulmus
