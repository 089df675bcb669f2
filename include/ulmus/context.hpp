#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

namespace ulmus {

// How a call may use the machine. Both callbacks run on the calling thread only.
struct Context {
  // By default, OpenMP's count, within a container's share of the cores. With 1, a call starts no
  // threads.
  std::optional<int> threads{};
  // Bytes of working memory; by default, four fifths of the machine's or the container's.
  std::optional<std::int64_t> max_memory{};
  // Told the share of a stage that is done, from 0 to 1.
  std::function<void(std::string_view stage, double share)> progress{};
  // Polled between steps; true makes the call throw Cancelled.
  std::function<bool()> cancelled{};
};

}  // namespace ulmus
