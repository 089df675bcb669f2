// How well each pair of people agrees beyond chance.
#pragma once

#include "schema/labels/polls.hpp"
#include "ulmus/message.hpp"
#include "ulmus/options.hpp"

namespace ulmus {

// Notes, for each pair, 1 - (their disagreement) / (that of their answers in a random order). That
// is Cohen's kappa for classes, its pooled form for tags (de Vries and others 2008), and with
// squared differences Lin's concordance correlation for values.
void describe_agreement(const Polls& polls, Task task, Summary& summary);

}  // namespace ulmus
