// Errors, warnings and notes in Python's spelling.
#pragma once

#include <algorithm>
#include <cctype>
#include <optional>
#include <set>
#include <string>

#include "conversions.hpp"

namespace ulmus {

// An option as a keyword of the estimators; empty if they have none for it.
inline std::optional<std::string> as_keyword(const OptionMention& option) {
  if (option.name == "seed") return "random_state";
  if (option.name == "threads") return "n_jobs";
  if (option.name == "random") return "random=True";
  if (option.name == "categorical") return "the dtype \"category\"";
  // The estimator's class decides the task.
  if (option.name == "task") return std::nullopt;
  const auto fields = option_fields();
  const std::set<std::string_view> others{"text",   "image",    "encoder", "classes",
                                          "accept", "interval", "order",   "n_clusters"};
  if (std::ranges::find(fields, option.name, &OptionField::name) == fields.end() &&
      !others.contains(option.name))
    return std::nullopt;
  if (option.value.empty()) return option.name;
  const bool is_word = std::isalpha(static_cast<unsigned char>(option.value[0])) != 0;
  return option.name + "=" + (is_word ? '"' + option.value + '"' : option.value);
}

inline void bind_messages(nb::module_& module) {
  nb::enum_<MessageCode>(module, "MessageCode")
      .value("note", MessageCode::note)
      .value("detail", MessageCode::detail)
      .value("warning", MessageCode::warning)
      .value("not_converged", MessageCode::not_converged);
  nb::class_<Message>(module, "Message")
      .def_ro("code", &Message::code)
      .def("__str__", [](const Message& self) { return to_text(self, as_keyword); });
  nb::class_<Summary>(module, "Summary").def_ro("messages", &Summary::messages);

  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Cancelled&) {
      PyErr_SetNone(PyExc_KeyboardInterrupt);  // Only Ctrl-C cancels a run.
    } catch (const Error& error) {
      PyErr_SetString(PyExc_ValueError, to_text(error.message(), as_keyword).c_str());
    }
  });
}

}  // namespace ulmus
