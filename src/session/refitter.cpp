#include "session/refitter.hpp"

#include <utility>

#include "system/machine.hpp"

namespace ulmus {

Refitter::Refitter(const Context& context, const SessionRows& rows)
    : rows_(rows),
      context_{std::max(1, context.threads.value_or(default_threads()) / 2),
               context.max_memory,
               {},
               [this] { return cancelled_.load(); }} {}

void Refitter::request(Answers answers, bool with_outlook) {
  with_outlook_ = with_outlook;
  const std::scoped_lock lock(mutex_);
  waiting_ = std::move(answers);
  if (is_working_) return;
  if (thread_.joinable()) thread_.join();
  thread_ = std::thread([this] { work(); });
  is_working_ = true;
}

void Refitter::cancel() {
  cancelled_ = true;
  if (thread_.joinable()) thread_.join();
  cancelled_ = false;
}

std::optional<Answers> Refitter::take_request() {
  const std::scoped_lock lock(mutex_);
  if (cancelled_) waiting_.reset();
  is_working_ = waiting_.has_value();
  return std::exchange(waiting_, std::nullopt);
}

void Refitter::work() {
  os::lower_thread_priority();  // The quick updates come first.
  while (const std::optional<Answers> answers = take_request()) {
    try {
      set_latest(std::make_shared<const Snapshot>(
          rows_.snapshot(context_, *answers, for_rows_alone, with_outlook_)));
    } catch (const std::exception& error) {
      const std::scoped_lock lock(mutex_);
      if (!cancelled_) failure_ = error.what();
    }
  }
}

std::shared_ptr<const Snapshot> Refitter::latest() const {
  const std::scoped_lock lock(mutex_);
  return latest_;
}

void Refitter::set_latest(std::shared_ptr<const Snapshot> snapshot) {
  const std::scoped_lock lock(mutex_);
  latest_ = std::move(snapshot);
  failure_.clear();
}

std::string Refitter::failure() const {
  const std::scoped_lock lock(mutex_);
  return failure_;
}

}  // namespace ulmus
