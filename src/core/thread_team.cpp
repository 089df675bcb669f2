#include "core/thread_team.hpp"

#include <chrono>
#include <memory>
#include <system_error>
#include <tuple>

#include "system/machine.hpp"

namespace ulmus {
namespace {

// Where a team cannot end with its thread, it waits here for another. They are never destroyed.
struct SpareTeams {
  std::mutex mutex;
  std::vector<std::unique_ptr<ThreadTeam>> teams;
};

SpareTeams& spare = *new SpareTeams;

struct OwnTeam {
  std::unique_ptr<ThreadTeam> team;

  ~OwnTeam() {
    if (!team || os::can_join_while_ending()) return;
    const std::scoped_lock lock(spare.mutex);
    spare.teams.push_back(std::move(team));
  }
};

thread_local OwnTeam own;

std::unique_ptr<ThreadTeam> free_team() {
  if (os::can_join_while_ending()) return std::make_unique<ThreadTeam>();
  const std::scoped_lock lock(spare.mutex);
  if (spare.teams.empty()) return std::make_unique<ThreadTeam>();
  std::unique_ptr<ThreadTeam> team = std::move(spare.teams.back());
  spare.teams.pop_back();
  return team;
}

// A forked child can neither use nor join the team's threads.
[[maybe_unused]] const bool forgets_team_at_fork =
    os::on_fork([] { std::ignore = own.team.release(); });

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

ThreadTeam::~ThreadTeam() {
  {
    const std::scoped_lock lock(mutex_);
    ends_ = true;
  }
  wanted_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

ThreadTeam& ThreadTeam::of_this_thread() {
  if (!own.team) own.team = free_team();
  return *own.team;
}

void ThreadTeam::run(int n_helpers, const std::function<void()>& work) {
  if (work_ != nullptr) {  // A callback within `work` has come back into the library.
    work();
    return;
  }
  try {
    while (std::ssize(threads_) < n_helpers) threads_.emplace_back([this] { help(); });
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
  os::allow_all_cores();
  os::set_thread_limit(1);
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
