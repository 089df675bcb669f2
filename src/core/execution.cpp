#include "core/execution.hpp"

#include <algorithm>
#include <cmath>
#include <exception>
#include <memory>
#include <mutex>

#include "core/messages.hpp"
#include "core/thread_team.hpp"
#include "system/cgroups.hpp"
#include "system/machine.hpp"

namespace ulmus {
namespace {

std::string size_text(double bytes) {
  return bytes < 1e9 ? fmt::format("{:.3g} MB", bytes / 1e6)
                     : fmt::format("{:.1f} GB", bytes / 1e9);
}

int threads_for(const Context& context) {
  if (!context.threads) return default_threads();
  if (*context.threads < 1) fail_option("{} must be at least 1", option("threads"));
  return std::min(*context.threads, os::n_cores());
}

}  // namespace

int default_threads() {
  return static_cast<int>(
      std::min<double>(os::thread_limit(), std::ceil(os::process_limits().cores)));
}

ThreadScope::ThreadScope(const Context& context)
    : previous_(os::set_thread_limit(threads_for(context))), blas_(1) {}

ThreadScope::ThreadScope(Index threads)
    : previous_(os::set_thread_limit(static_cast<int>(threads))) {
  if (threads > 1) blas_.emplace(static_cast<int>(threads));
}

ThreadScope::~ThreadScope() { os::set_thread_limit(previous_); }

Index thread_count() { return os::is_in_parallel_region() ? 1 : os::thread_limit(); }

void serial_chunks(Index total, Index chunk, const std::function<void(Index, Index)>& body) {
  for (Index first = 0; first < total; first += chunk) body(first, std::min(chunk, total - first));
}

void parallel_chunks(Index total, Index chunk, const std::function<void(Index, Index)>& body) {
  const Index threads = std::min(thread_count(), total <= chunk ? 1 : (total + chunk - 1) / chunk);
  const ThreadScope serial(1);
  if (threads == 1) {
    serial_chunks(total, chunk, body);
    return;
  }
  std::mutex failure_mutex;
  std::exception_ptr failure;
  std::atomic<Index> end{total};  // No run starts after one that has failed.
  std::atomic<Index> next{0};
  ThreadTeam::of_this_thread().run(static_cast<int>(threads - 1), [&] {
    for (Index first = next.fetch_add(chunk); first < end; first = next.fetch_add(chunk)) {
      try {
        body(first, std::min(chunk, total - first));
      } catch (...) {
        const std::scoped_lock lock(failure_mutex);
        if (first < end) {
          end = first;
          failure = std::current_exception();
        }
      }
    }
  });
  if (failure) std::rethrow_exception(failure);
}

double memory_budget(const Context& context) {
  if (context.max_memory) return static_cast<double>(*context.max_memory);
  return 0.8 * std::min(os::installed_bytes(), os::process_limits().bytes);
}

void require_memory(const Context& context, double bytes, std::string_view work,
                    const std::vector<Phrase>& advice) {
  const double budget = memory_budget(context);
  if (bytes > budget) {
    fail(phrase("{} would need {} of memory, and the limit is {}", work, size_text(bytes),
                size_text(budget)),
         advice);
  }
}

void check_cancelled(const Context& context) {
  if (context.cancelled && context.cancelled()) throw Cancelled();
}

Progress::Progress(const Context& context, std::string_view stage, Index total)
    : context_(context), stage_(stage), total_(std::max<Index>(total, 1)) {
  advance(0);
}

void Progress::advance(Index steps) {
  const Index done = done_ += steps;
  if (std::this_thread::get_id() != owner_) return;
  check_cancelled(context_);
  if (context_.progress) {
    context_.progress(stage_,
                      std::min(1.0, static_cast<double>(done) / static_cast<double>(total_)));
  }
}

Context for_any_thread(Context context) {
  if (context.cancelled) {
    context.cancelled = [ask = context.cancelled, owner = std::this_thread::get_id(),
                         answer = std::make_shared<std::atomic<bool>>()] {
      if (std::this_thread::get_id() == owner && ask()) *answer = true;
      return answer->load();
    };
  }
  return without_progress(std::move(context));
}

Context without_progress(Context context) {
  context.progress = nullptr;
  return context;
}

}  // namespace ulmus
