// Between Python's values and the core's.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <atomic>

#include "ulmus/fit.hpp"
#include "ulmus/ulmus.hpp"

namespace nb = nanobind;

namespace ulmus {

template <class T, std::size_t Axes>
using Input = nb::ndarray<const T, nb::ndim<Axes>, nb::c_contig, nb::device::cpu>;
using Settings = std::map<std::string, std::string>;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

// For a call whose result needs the GIL to become an array.
template <class Work>
auto without_gil(const Work& work) {
  const nb::gil_scoped_release released;
  return work();
}

inline std::pair<Model, Summary> pair_of(Fit result) {
  return {std::move(result.model), std::move(result.summary)};
}

template <class Array>
auto span_of(const Array& array) {
  return std::span(array.data(), array.size());
}

template <class T>
std::vector<T> vector_of(const Input<T, 1>& array) {
  return {array.data(), array.data() + array.size()};
}

template <class T>
MatrixView<const T> view_of(const Input<T, 2>& array) {
  return {array.data(), static_cast<Index>(array.shape(0)), static_cast<Index>(array.shape(1))};
}

inline Matrix<double> matrix_of(const Input<double, 2>& array) {
  Matrix<double> matrix(array.shape(0), array.shape(1));
  std::ranges::copy(span_of(array), matrix.data());
  return matrix;
}

// A NumPy array that owns `values`.
template <class Values>
auto to_array(Values values, std::initializer_list<std::size_t> shape) {
  auto* held = new Values(std::move(values));
  const nb::capsule owner(held, [](void* p) noexcept { delete static_cast<Values*>(p); });
  return nb::ndarray<nb::numpy, std::remove_pointer_t<decltype(held->data())>>(held->data(), shape,
                                                                               owner);
}

template <class T>
auto to_array(std::vector<T> values) {
  const std::size_t size = values.size();
  return to_array(std::move(values), {size});
}

inline auto to_array(Matrix<double> values) {
  const auto rows = static_cast<std::size_t>(values.rows());
  const auto cols = static_cast<std::size_t>(values.cols());
  return to_array(std::move(values), {rows, cols});
}

// Paths need not be UTF-8.
inline nb::bytes as_bytes(const std::string& text) { return nb::bytes(text.data(), text.size()); }

inline std::string from_bytes(const nb::handle& object) {
  const auto bytes = nb::cast<nb::bytes>(object);
  return {bytes.c_str(), bytes.size()};
}

inline Options options_of(const Settings& settings) {
  Options options;
  for (const auto& [name, value] : settings) set_option(options, name, value);
  return options;
}

// A Context that another thread can cancel.
struct Run {
  Run(std::optional<int> threads, std::optional<std::int64_t> max_memory,
      std::optional<decltype(Context::progress)> progress)
      : context{threads, max_memory, std::move(progress).value_or(nullptr),
                [this] { return cancelled.load(); }} {}

  std::atomic<bool> cancelled{false};
  Context context;
};

}  // namespace ulmus
