#include "console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "system/files.hpp"
#include "ulmus/error.hpp"

namespace ulmus::cli {

Console::Console(bool quiet, bool verbose)
    : quiet_(quiet), verbose_(verbose), draws_bar_(os::is_terminal(os::standard_error)) {}

void Console::progress(std::string_view stage, double share) {
  const auto now = std::chrono::steady_clock::now();
  if (quiet_ || !draws_bar_ || now - last_drawn_ < std::chrono::milliseconds(100)) return;
  last_drawn_ = now;
  bar_is_drawn_ = true;
  const std::string done(static_cast<std::size_t>(30 * std::clamp(share, 0.0, 1.0)), '#');
  std::cerr << fmt::format("\r\033[K{:<22} [{:<30}] {:3.0f}%", stage, done, 100 * share);
}

void Console::clear_bar() {
  if (bar_is_drawn_) std::cerr << "\r\033[K";
  bar_is_drawn_ = false;
}

void Console::note(std::string_view text) {
  if (!quiet_) pending_ += printable(text) + '\n';
}

void Console::add(const Summary& summary) {
  for (const Message& message : summary.messages) {
    if (message.code == MessageCode::note || (message.code == MessageCode::detail && verbose_))
      note(to_text(message));
  }
  for (const Message& message : summary.messages) {
    if (!message.is_warning()) continue;
    pending_ += "warning: " + printable(to_text(message)) + '\n';
    warnings_.messages.push_back(message);
  }
}

void Console::flush() {
  clear_bar();
  std::cerr << pending_;
  pending_.clear();
}

}  // namespace ulmus::cli
