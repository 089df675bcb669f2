#include "io/host.hpp"

#include "core/messages.hpp"

namespace ulmus {
namespace {

const Host* current_host = nullptr;

}  // namespace

const Host* host() { return current_host; }

void set_host(const Host& lender) { current_host = &lender; }

Phrase installing(const std::string& extra) {
  if (host() != nullptr) return phrase("{}", host()->installing(extra));
  return phrase(
      "use the command of Ulmus's Python package, with its '{}' extra, from a wheel's file or "
      "`make python` (it is not on PyPI)",
      extra);
}

}  // namespace ulmus
