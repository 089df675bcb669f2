// The record of a fit's options in a model file. Its keys and spellings are the format's own, and
// do not follow the flags.
#pragma once

#include "model/safetensors.hpp"
#include "ulmus/options.hpp"

namespace ulmus {

Json store_options(const Options& options);

// No prediction depends on the record, so a key or value that this release does not know is passed
// over, and one that is absent keeps its default.
Options stored_options(const Json& record);

}  // namespace ulmus
