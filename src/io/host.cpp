#include "io/host.hpp"

namespace ulmus {
namespace {

const Host* current_host = nullptr;

}  // namespace

const Host* host() { return current_host; }

void set_host(const Host& lender) { current_host = &lender; }

}  // namespace ulmus
