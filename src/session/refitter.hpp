#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "session/session_rows.hpp"

namespace ulmus {

// Runs full fits one after the other, on a thread that lasts only while there are some to run.
class Refitter {
 public:
  // `rows` must outlive it. Of the context it takes the memory and half the threads.
  Refitter(const Context& context, const SessionRows& rows);
  ~Refitter() { cancel(); }

  // Replaces any request that is waiting. The running one goes on, or quick answers would let none
  // end.
  void request(Answers answers, bool with_outlook);
  // Returns once no fit runs.
  void cancel();

  // Null until a fit has ended.
  std::shared_ptr<const Snapshot> latest() const;
  void set_latest(std::shared_ptr<const Snapshot> snapshot);
  // Why the last fit failed; empty if it did not.
  std::string failure() const;

 private:
  std::optional<Answers> take_request();
  void work();

  const SessionRows& rows_;
  std::atomic<bool> cancelled_{false};
  std::atomic<bool> with_outlook_{false};
  Context context_;
  std::thread thread_;

  mutable std::mutex mutex_;  // For all below.
  std::optional<Answers> waiting_;
  bool is_working_ = false;
  std::shared_ptr<const Snapshot> latest_;
  std::string failure_;
};

}  // namespace ulmus
