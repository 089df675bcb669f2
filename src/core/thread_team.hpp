#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace ulmus {

// Threads that help the one that calls them. Unlike OpenMP's, they sleep when idle and nobody waits
// for one that has not started, so a busy machine slows a loop only by the cores that it takes
// away.
class ThreadTeam {
 public:
  ~ThreadTeam();

  // Each calling thread has a team to itself.
  static ThreadTeam& of_this_thread();

  // Calls `work` here, and on as many of `n_helpers` threads as wake before that call returns.
  // `work` must not throw.
  void run(int n_helpers, const std::function<void()>& work);

 private:
  void help();

  std::vector<std::thread> threads_;
  std::mutex mutex_;
  std::condition_variable wanted_;
  std::condition_variable done_;
  // These change under the mutex. The atomic ones are also watched without it.
  const std::function<void()>* work_ = nullptr;
  std::atomic<int> n_wanted_ = 0;
  std::atomic<int> n_working_ = 0;
  std::atomic<bool> ends_ = false;
};

}  // namespace ulmus
