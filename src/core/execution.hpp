// Acting on a Context: threads, memory, progress and cancellation.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <optional>
#include <string_view>
#include <thread>

#include "system/blas_threads.hpp"
#include "ulmus/context.hpp"
#include "ulmus/matrix.hpp"
#include "ulmus/message.hpp"

namespace ulmus {

// OpenMP's count for the calling thread, within a container's share of the cores.
ULMUS_API int default_threads();

// Sets how many threads the calling thread's loops use, until the scope ends. A Context keeps the
// BLAS serial, as the loops call it; a number gives LAPACK that many threads.
class ThreadScope {
 public:
  explicit ThreadScope(const Context& context);
  explicit ThreadScope(Index threads);
  ThreadScope(const ThreadScope&) = delete;
  ThreadScope& operator=(const ThreadScope&) = delete;
  ~ThreadScope();

 private:
  int previous_;
  std::optional<os::BlasThreads> blas_;
};

Index thread_count();

// Calls body(first, count) for runs of at most `chunk` that cover 0..total, in parallel. Inside
// `body`, loops and BLAS calls are serial. The earliest run's exception is rethrown.
void parallel_chunks(Index total, Index chunk, const std::function<void(Index, Index)>& body);

// Calls body(i) for each i of those runs.
template <class Body>
void parallel_each(Index total, Index chunk, Body body) {
  parallel_chunks(total, chunk, [&](Index first, Index count) {
    for (Index i = first; i < first + count; ++i) body(i);
  });
}

// The same for the rows of a matrix. `body` should take a few steps for each column.
template <class Body>
void parallel_rows(Index rows, Index cols, Body body) {
  parallel_each(rows, 32'768 / (cols + 1) + 1, body);
}

// Takes the runs of parallel_chunks one after the other, which leaves the threads to the products.
void serial_chunks(Index total, Index chunk, const std::function<void(Index, Index)>& body);

double memory_budget(const Context& context);

// Refuses work that needs more than the budget.
void require_memory(const Context& context, double bytes, std::string_view work,
                    const std::vector<Phrase>& advice);

// The size of a rows x cols array of T, as a double so that it cannot overflow.
template <class T>
double bytes_of(Index rows, Index cols) {
  return static_cast<double>(rows) * static_cast<double>(cols) * sizeof(T);
}

void check_cancelled(const Context& context);

// One stage of work. Any thread may advance it; only the one that made it runs the callbacks.
class Progress {
 public:
  Progress(const Context& context, std::string_view stage, Index total);
  // Throws Cancelled if the caller asks for that.
  void advance(Index steps = 1);

 private:
  const Context& context_;
  std::string_view stage_;
  Index total_;
  std::atomic<Index> done_{0};
  std::thread::id owner_ = std::this_thread::get_id();
};

// The same context without its progress callback, for the steps of a larger stage.
Context without_progress(Context context);

// The same for work that other threads share. Only this thread asks whether to cancel, and they
// follow its answer.
Context for_any_thread(Context context);

class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace ulmus
