// Fitting rows that never meet in one memory: the batches of a file, or the partitions on a
// cluster. The Python module uses this header, but it is no part of the public interface.
#pragma once

#include <functional>
#include <vector>

#include "outofcore/requests.hpp"
#include "ulmus/fit.hpp"

namespace ulmus {

struct Part {
  Index number = 0;
  Samples samples;
  const Labels& labels;  // With the classes of all parts.
  Task task = Task::classify;
};

// `columns` are those of all parts together.
ULMUS_API Reply reply_of(const Context& context, const Request& request,
                         const std::vector<Column>& columns, const Part& part);

// Sends a request to every part, and merges the replies in the parts' order.
using MapReduce = std::function<Reply(const Request&)>;

// Fits the ELM, P-ELM or kernel ELM from sums over all parts; sample.hpp is for the other methods.
// `kind` gives the labels' classes, name and type, and has no rows.
ULMUS_API Fit fit_in_parts(const Context& context, const MapReduce& ask,
                           const std::vector<Column>& columns, const Labels& kind,
                           const Options& options);

}  // namespace ulmus
