// The core's side of the labelling page, as ulmus._page calls it.
#pragma once

#include "conversions.hpp"
#include "io/host.hpp"

namespace ulmus {

// The page is the command's, so its errors spell options as flags.
template <class Work>
auto for_page(const Work& work) {
  try {
    const nb::gil_scoped_release released;
    return work();
  } catch (const std::exception& error) {
    throw nb::value_error(printable(error.what()).c_str());
  }
}

inline void bind_page(nb::module_& module) {
  nb::class_<PageCalls>(module, "PageCalls")
      .def_ro("about", &PageCalls::about)
      .def_ro("opens_browser", &PageCalls::opens_browser)
      .def("on_ready", [](const PageCalls& self, const std::string& url) { self.on_ready(url); })
      .def("reply",
           [](const PageCalls& self, const nb::bytes& request) {
             return for_page([&, text = from_bytes(request)] { return self.reply(text); });
           })
      .def("map", [](const PageCalls& self) { return for_page(self.map); })
      .def("image_path",
           [](const PageCalls& self, Index row, Index column) {
             return as_bytes(for_page([&] { return self.image_path(row, column); }));
           })
      .def("write",
           [](const PageCalls& self, const nb::bytes& path) {
             for_page([&, name = from_bytes(path)] { self.write(name); });
           })
      .def("stop", [](const PageCalls& self) { self.stop(); });
}

}  // namespace ulmus
