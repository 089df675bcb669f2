#include "core/thread_team.hpp"

#include <omp.h>

#include <chrono>
#include <memory>
#include <system_error>
#include <tuple>

#include "system/machine.hpp"

namespace ulmus {
namespace {

// The helpers share their team, as they may outlast the thread that it belongs to.
struct OwnTeam {
  std::shared_ptr<ThreadTeam> team = std::make_shared<ThreadTeam>();
  ~OwnTeam() { team->end(); }
};

thread_local std::unique_ptr<OwnTeam> own_team;

// A forked child inherits no threads. It would wait for ever on OpenMP's, and can neither use nor
// join the team's.
[[maybe_unused]] const bool forgets_threads_at_fork = os::on_fork(
    [] { omp_pause_resource_all(omp_pause_soft); }, [] { std::ignore = own_team.release(); });

// OMP_PROC_BIND ties the first thread to one core, and a new thread would inherit that.
void allow_all_places() {
  std::vector<int> cores;
  for (int place = 0; place < omp_get_num_places(); ++place) {
    const std::size_t n_before = cores.size();
    cores.resize(n_before + omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, cores.data() + n_before);
  }
  if (!cores.empty()) os::allow_cores(cores);
}

// Returns with the lock held. It polls for about as long as waking from sleep would take.
template <class Condition>
std::unique_lock<std::mutex> wait_for(std::mutex& mutex, std::condition_variable& change,
                                      Condition condition) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
  while (!condition() && std::chrono::steady_clock::now() < end) {
  }
  std::unique_lock lock(mutex);
  change.wait(lock, condition);
  return lock;
}

}  // namespace

void ThreadTeam::end() {
  {
    const std::scoped_lock lock(mutex_);
    ends_ = true;
  }
  wanted_.notify_all();
  for (std::thread& thread : threads_) os::finish_thread(thread);
}

ThreadTeam& ThreadTeam::of_this_thread() {
  if (!own_team) own_team = std::make_unique<OwnTeam>();
  return *own_team->team;
}

void ThreadTeam::run(int n_helpers, const std::function<void()>& work) {
  if (work_ != nullptr) {  // A callback within `work` has come back into the library.
    work();
    return;
  }
  try {
    while (std::ssize(threads_) < n_helpers)
      threads_.emplace_back(&ThreadTeam::help, shared_from_this());
  } catch (const std::system_error&) {
    n_helpers = static_cast<int>(threads_.size());  // The system allows no more threads.
  }
  {
    const std::scoped_lock lock(mutex_);
    work_ = &work;
    n_wanted_ = n_helpers;
  }
  for (int k = 0; k < n_helpers; ++k) wanted_.notify_one();
  work();
  {
    const std::scoped_lock lock(mutex_);
    n_wanted_ = 0;
  }
  const auto lock = wait_for(mutex_, done_, [this] { return n_working_ == 0; });
  work_ = nullptr;
}

void ThreadTeam::help() {
  allow_all_places();
  omp_set_num_threads(1);
  while (true) {
    std::unique_lock lock = wait_for(mutex_, wanted_, [this] { return n_wanted_ > 0 || ends_; });
    if (ends_) return;
    --n_wanted_;
    ++n_working_;
    lock.unlock();
    (*work_)();
    lock.lock();
    if (--n_working_ == 0) done_.notify_one();
  }
}

}  // namespace ulmus
