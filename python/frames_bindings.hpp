// Frames and their labels, on their way to the core's rules.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/frames.hpp"
#include "conversions.hpp"
#include "io/arrow.hpp"

namespace ulmus {

inline void bind_frames(nb::module_& module) {
  nb::enum_<CellType>(module, "CellType")
      .value("text", CellType::text)
      .value("category", CellType::category);

  using Strided = nb::ndarray<const double, nb::ndim<1>, nb::device::cpu>;
  using Texts = std::vector<std::optional<std::string_view>>;
  nb::class_<TypedColumn>(module, "TypedColumn")
      .def(
          "__init__",
          [](TypedColumn* self, std::string name, const Strided& numbers) {
            new (self) TypedColumn{{std::move(name), CellType::number},
                                   static_cast<Index>(numbers.size()),
                                   [data = numbers.data(), stride = numbers.stride(0)](Index row) {
                                     return data[row * stride];
                                   }};
          },
          nb::arg(), nb::arg().noconvert(), nb::keep_alive<1, 3>())
      .def(
          "__init__",
          [](TypedColumn* self, std::string name, CellType type, Texts texts) {
            new (self)
                TypedColumn{{std::move(name), type}, std::ssize(texts), {}, std::move(texts)};
          },
          nb::keep_alive<1, 4>())
      .def("spell", [](TypedColumn& self, std::vector<std::string> digits) {
        self.spelling = [all = std::make_shared<const std::vector<std::string>>(std::move(digits))](
                            Index row) { return all->at(row); };
      });
  module.def("arrow_column", [](std::string name, const nb::handle& column) {
    const nb::object capsule = column.attr("__arrow_c_stream__")();
    void* const stream = PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream");
    if (stream == nullptr) throw nb::python_error();
    return arrow_column(std::move(name), *static_cast<ArrowArrayStream*>(stream));
  });

  nb::class_<ReadOptions>(module, "ReadOptions")
      .def(nb::init<>())
      .def_rw("text", &ReadOptions::text)
      .def_rw("image", &ReadOptions::image)
      .def_rw("encoder", &ReadOptions::encoder)
      .def_rw("classes", &ReadOptions::classes);

  nb::class_<Features>(module, "Features")
      .def("samples", &Features::samples, nb::keep_alive<0, 1>());

  module.def(
      "read_frame",
      [](const Run& run, Index n_rows, std::vector<TypedColumn> columns, bool has_header,
         bool continues, const ReadOptions& options,
         const std::optional<std::vector<Column>>& fitted) {
        Summary summary;
        Features features = read_frame(run.context, n_rows, std::move(columns), has_header,
                                       continues, options, fitted, summary);
        return std::pair(std::move(features), std::move(summary));
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
      WithoutGil());
  module.def(
      "label_classes", [](const std::vector<std::string>& labels, const std::vector<Index>& counts,
                          CellType type, bool may_be_absent) {
        Summary summary;
        std::vector<Index> classes = label_classes(labels, counts, type, may_be_absent, summary);
        return std::pair(std::move(classes), std::move(summary));
      });
  module.def("label_values", [](Texts texts) {
    Summary summary;
    Matrix<double> values = label_values(std::move(texts), summary);
    return std::pair(to_array(std::move(values)), std::move(summary));
  });
}

}  // namespace ulmus
