// A Session, whose every call has a Run of its own.
#pragma once

#include <nanobind/stl/unique_ptr.h>

#include <memory>
#include <mutex>

#include "conversions.hpp"
#include "page/session_page.hpp"

namespace ulmus {

class BoundSession {
 public:
  BoundSession(const Run& run, const Samples& samples, const Labels& labels,
               const Settings& settings, bool adds_classes)
      : run_(&run),
        session_({run.context.threads, run.context.max_memory,
                  [this](std::string_view stage, double share) {
                    if (run_ != nullptr && run_->context.progress)
                      run_->context.progress(stage, share);
                  },
                  [this] { return run_ != nullptr && run_->cancelled.load(); }},
                 samples, labels, options_of(settings),
                 adds_classes ? NewClasses::allowed : NewClasses::refused) {
    run_ = nullptr;
  }

  // A call that Ctrl-C has left behind may still be ending.
  template <class Work>
  auto during(const Run& run, Work work) {
    const nb::gil_scoped_release released;
    const std::scoped_lock lock(mutex_);
    run_ = &run;
    const EndOfRun ending{run_};
    return work(session_);
  }

  std::unique_ptr<SessionPage> page(const Run& run, std::vector<TypedColumn> columns,
                                    const nb::bytes& answers, double accept) {
    const ServeOptions serving{"session", from_bytes(answers), 0, false, accept};
    return during(run, [&](Session& session) {
      return std::make_unique<SessionPage>(session, mutex_, std::move(columns), serving);
    });
  }

 private:
  struct EndOfRun {
    const Run*& run;
    ~EndOfRun() { run = nullptr; }
  };

  std::mutex mutex_;
  const Run* run_;  // Null between calls, when a page may use the session.
  Session session_;
};

template <auto Method>
auto in_session(BoundSession& self, const Run& run) {
  return self.during(run, std::mem_fn(Method));
}

template <class Sought>
std::vector<Index> search_in_session(BoundSession& self, const Run& run, const Sought& sought,
                                     Index count) {
  return self.during(run, [&](Session& session) { return session.search(sought, count); });
}

inline void bind_session(nb::module_& module) {
  nb::class_<SessionPage>(module, "SessionPage")
      .def_prop_ro("calls", &SessionPage::calls)
      .def_prop_ro("summary", &SessionPage::summary)
      .def("close", &SessionPage::close);
  nb::class_<BoundSession>(module, "Session")
      .def(nb::init<const Run&, const Samples&, const Labels&, const Settings&, bool>(),
           nb::keep_alive<1, 3>(), WithoutGil())
      .def(
          "answer",
          [](BoundSession& self, const Run& run, Index row,
             const std::optional<std::string>& label) {
            self.during(run, [&](Session& session) { session.answer(row, label); });
          },
          nb::arg(), nb::arg(), nb::arg().none())
      .def("suggest",
           [](BoundSession& self, const Run& run, Index count, bool random) {
             const Selection selection = random ? Selection::random : Selection::informative;
             return self.during(
                 run, [&](Session& session) { return session.suggest(count, selection); });
           })
      .def("search", search_in_session<std::string>)
      .def("search", search_in_session<Index>)
      .def("rename",
           [](BoundSession& self, const Run& run, const std::string& old, const std::string& name) {
             self.during(run, [&](Session& session) { session.rename(old, name); });
           })
      .def("skip",
           [](BoundSession& self, const Run& run, Index row) {
             self.during(run, [&](Session& session) { session.skip(row); });
           })
      .def("find",
           [](BoundSession& self, const Run& run, const std::string& sought,
              const std::string& description, double recall) {
             self.during(run, [&](Session& session) {
               session.find({sought, description, recall});
             });
           })
      .def("progress",
           [](BoundSession& self, const Run& run) {
             const FindingProgress now = in_session<&Session::progress>(self, run);
             return std::tuple(now.n_read, now.n_found, now.n_unread, now.remaining,
                               now.most_remaining, now.may_stop, now.n_to_stop);
           })
      .def("classes", in_session<&Session::classes>)
      .def("probabilities",
           [](BoundSession& self, const Run& run) {
             return to_array(in_session<&Session::probabilities>(self, run));
           })
      .def("thresholds", in_session<&Session::thresholds>)
      .def("page", &BoundSession::page, nb::keep_alive<0, 1>(), nb::keep_alive<0, 3>())
      .def("model", in_session<&Session::model>)
      .def("cancel", in_session<&Session::cancel>);
}

}  // namespace ulmus
