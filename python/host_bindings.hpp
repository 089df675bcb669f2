// Lends the core the formats and encoders of ulmus._host, which is imported when one is needed.
#pragma once

#include <nanobind/stl/map.h>

#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "conversions.hpp"
#include "core/execution.hpp"
#include "io/host.hpp"
#include "program.hpp"

namespace ulmus {

// Runs Python for the core. A ValueError becomes the core's error.
template <class Work>
auto in_python(Work work) {
  const nb::gil_scoped_acquire acquired;
  try {
    return work();
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_ValueError)) throw;
    const nb::object text = nb::str(error.value()).attr("encode")("utf-8", "replace");
    throw Error(printable(from_bytes(text)));
  }
}

inline nb::object lent(const char* name) { return nb::module_::import_("ulmus._host").attr(name); }

// A reference that any thread may drop.
inline std::shared_ptr<nb::object> shared_object(nb::object object) {
  return {new nb::object(std::move(object)), [](nb::object* held) {
            const nb::gil_scoped_acquire acquired;
            delete held;
          }};
}

inline nb::list byte_list(std::span<const std::string> texts) {
  nb::list list;
  for (const std::string& text : texts) list.append(as_bytes(text));
  return list;
}

inline void add_remarks(const nb::handle& texts, MessageCode code, Summary& summary) {
  for (const nb::handle text : texts)
    summary.messages.push_back({.code = code, .cause = {printable(nb::cast<std::string>(text))}});
}

inline TypedBatch typed_batch(const nb::object& batch) {
  TypedBatch result{nb::cast<std::vector<TypedColumn>>(batch.attr("columns")),
                    nb::cast<std::vector<Index>>(batch.attr("lines")),
                    nb::cast<bool>(batch.attr("continues")), shared_object(batch.attr("source"))};
  // A column may view Python's values, which its object keeps alive.
  const auto storage = shared_object(batch.attr("columns"));
  for (TypedColumn& column : result.columns) column.storage = storage;
  add_remarks(batch.attr("notes"), MessageCode::note, result.summary);
  add_remarks(batch.attr("warnings"), MessageCode::warning, result.summary);
  result.has_last_column = nb::cast<bool>(batch.attr("has_last_column"));
  return result;
}

inline Embeddings run_encoder(const nb::object& encoder, const Context& context,
                              std::span<const std::string> cells, std::optional<double> white,
                              Summary& summary) {
  const auto progress = nb::cpp_function([&context](double share) {
    if (context.cancelled && context.cancelled()) throw Cancelled();
    if (context.progress) context.progress("Encoding", share);
  });
  const nb::object result = encoder.attr("encode")(
      byte_list(cells), context.threads.value_or(default_threads()), progress, white);
  const auto values = nb::cast<Input<float, 2>>(result.attr("values"));
  Embeddings embeddings{Matrix<float>(values.shape(0), values.shape(1)),
                        nb::cast<std::map<Index, std::string>>(result.attr("faults")),
                        nb::cast<Index>(result.attr("n_cached")),
                        nb::cast<double>(result.attr("white"))};
  std::ranges::copy(span_of(values), embeddings.values.data());
  add_remarks(result.attr("warnings"), MessageCode::warning, summary);
  return embeddings;
}

inline Array mat_array(const nb::object& read) {
  const auto shape = nb::cast<std::vector<Index>>(read[0]);
  if (nb::len(read) == 4) {
    return {shape, SparseMatrix{shape[1], vector_of(nb::cast<Input<Index, 1>>(read[3])),
                                vector_of(nb::cast<Input<std::int32_t, 1>>(read[2])),
                                vector_of(nb::cast<Input<double, 1>>(read[1]))}};
  }
  const nb::object type = read[1].attr("dtype");
  const auto bytes = nb::cast<nb::bytes>(read[1].attr("tobytes")());
  return dense_array({bytes.c_str(), bytes.size()},
                     {nb::cast<char>(type.attr("kind")), nb::cast<Index>(type.attr("itemsize"))},
                     shape, false);
}

class PythonHost final : public Host {
 public:
  std::string installing(const std::string& extra) const override {
    return in_python([&] { return nb::cast<std::string>(lent("installing")(extra)); });
  }

  std::optional<DefaultEncoder> default_encoder(ColumnKind kind,
                                                std::span<const std::string> cells) const override {
    return in_python([&]() -> std::optional<DefaultEncoder> {
      const nb::object found = lent("default_encoder")(kind == ColumnKind::text, byte_list(cells));
      if (found.is_none()) return std::nullopt;
      return DefaultEncoder{nb::cast<std::string>(found[0]), nb::cast<std::string>(found[1])};
    });
  }

  Encoder open_encoder(ColumnKind kind, const std::string& name,
                       const std::string& fingerprint) const override {
    return in_python([&] {
      const nb::object found =
          lent("open_encoder")(kind == ColumnKind::text, as_bytes(name), fingerprint);
      const auto encoder = shared_object(found);
      const auto keep_loaded = [encoder] { in_python([&] { encoder->attr("keep_loaded")(); }); };
      const auto encode = [encoder](const Context& context, std::span<const std::string> cells,
                                    std::optional<double> white, Summary& summary) {
        return in_python([&] { return run_encoder(*encoder, context, cells, white, summary); });
      };
      return Encoder{nb::cast<bool>(found.attr("is_text")) ? ColumnKind::text : ColumnKind::image,
                     nb::cast<std::string>(found.attr("name")),
                     nb::cast<std::string>(found.attr("fingerprint")),
                     encode,
                     keep_loaded,
                     nb::cast<std::string>(found.attr("short_name"))};
    });
  }

  Worksheet read_worksheet(const std::string& bytes, const std::string& part, char decimal,
                           double max_bytes) const override {
    return in_python([&] {
      const nb::object found =
          lent("read_worksheet")(as_bytes(bytes), as_bytes(part), decimal, max_bytes);
      Worksheet worksheet{.decimal = nb::cast<std::optional<char>>(found.attr("decimal")),
                          .original = shared_object(found),
                          .has_header = nb::cast<bool>(found.attr("has_header")),
                          .has_notes = nb::cast<bool>(found.attr("has_notes")),
                          .has_other_parts = nb::cast<bool>(found.attr("has_other_parts"))};
      for (const nb::handle row : found.attr("cells")())
        worksheet.rows.push_back(nb::cast<std::vector<std::string>>(row));
      add_remarks(found.attr("notes"), MessageCode::note, worksheet.summary);
      add_remarks(found.attr("warnings"), MessageCode::warning, worksheet.summary);
      return worksheet;
    });
  }

  TypedBatch read_json(const std::string& text, char decimal) const override {
    return in_python([&] { return typed_batch(lent("read_json")(as_bytes(text), decimal)); });
  }

  TypedBatch read_parquet(const std::string& bytes, const std::string& path, char decimal,
                          double max_bytes) const override {
    return in_python([&] {
      return typed_batch(lent("read_parquet")(as_bytes(bytes), as_bytes(path), decimal, max_bytes));
    });
  }

  double parquet_bytes(const std::string& path) const override {
    return in_python([&] { return nb::cast<double>(lent("parquet_bytes")(as_bytes(path))); });
  }

  std::function<TypedBatch()> open_parquet(const std::string& path, Index batch_bytes,
                                           Index max_rows, char decimal) const override {
    return in_python([&]() -> std::function<TypedBatch()> {
      const nb::object batches =
          lent("parquet_batches")(as_bytes(path), batch_bytes, max_rows, decimal);
      return [next = shared_object(batches.attr("__next__"))] {
        return in_python([&] { return typed_batch((*next)()); });
      };
    });
  }

  std::string write_table(const std::string& extension, const OutputTable& table) const override {
    return in_python([&] {
      nb::list columns;
      for (const OutputColumn& column : table.columns) {
        columns.append(nb::make_tuple(column.name, byte_list(column.texts), column.numbers,
                                      column.field, column.holds_classes));
      }
      const auto held = [](const std::shared_ptr<void>& object) {
        return object ? *static_cast<const nb::object*>(object.get()) : nb::none();
      };
      return from_bytes(lent("write_table")(
          extension, columns, held(table.original), table.header_line, table.lines, table.target,
          table.choices, table.replaced, table.answers, held(table.earlier), table.kept_rows));
    });
  }

  ParquetJoiner open_parquet_joiner(const std::string& folder) const override {
    return in_python([&]() -> ParquetJoiner {
      const auto joiner = shared_object(lent("open_parquet_joiner")(as_bytes(folder)));
      return {
          [joiner](const std::string& file) {
            in_python([&] { joiner->attr("add")(as_bytes(file)); });
          },
          [joiner] { return in_python([&] { return from_bytes(joiner->attr("next_piece")()); }); }};
    });
  }

  MatFile open_mat(const std::string& path) const override {
    MatFile file;
    std::tie(file.names, file.has_objects) = in_python([&] {
      return nb::cast<std::pair<std::vector<std::string>, bool>>(lent("mat_names")(as_bytes(path)));
    });
    file.read = [path](const std::string& name) {
      return in_python([&] { return mat_array(lent("mat_array")(as_bytes(path), name)); });
    };
    return file;
  }

  ExtractText open_documents() const override {
    return in_python([]() -> ExtractText {
      return [extract = shared_object(lent("open_documents")())](
                 const std::string& extension, const std::string& bytes,
                 const std::string& encoding, std::size_t enough) {
        return in_python(
            [&] { return from_bytes((*extract)(extension, as_bytes(bytes), encoding, enough)); });
      };
    });
  }

  DrawReport open_report() const override {
    return in_python([]() -> DrawReport {
      return [draw = shared_object(lent("open_report")())](const std::string& facts) {
        return in_python([&] { return nb::cast<std::string>((*draw)(facts)); });
      };
    });
  }

  ServePage open_page(int port, const std::string& proxy) const override {
    return in_python([&]() -> ServePage {
      return [serve = shared_object(lent("open_page")(port, as_bytes(proxy)))](
                 const PageCalls& calls) { in_python([&] { (*serve)(calls); }); };
    });
  }
};

inline void bind_host(nb::module_& module) {
  static const PythonHost python_host;
  set_host(python_host);
  module.def("run_command", [](const nb::list& line) {
    std::vector<std::string> words;
    for (const nb::handle word : line) words.push_back(from_bytes(word));
    const nb::gil_scoped_release released;
    return cli::run_program(words);
  });
}

}  // namespace ulmus
