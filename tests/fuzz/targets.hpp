// Each parser, driven as far as its result is used. Any outcome but a result or an Error is a bug.
#pragma once

#include <map>

#include "core/text.hpp"
#include "io/delimited/writer.hpp"
#include "io/matrix_market.hpp"
#include "io/npy/npy.hpp"
#include "io/registry.hpp"
#include "model/safetensors.hpp"
#include "schema/dataset.hpp"
#include "schema/embeddings.hpp"
#include "schema/labels/tags.hpp"
#include "schema/sheets/sheets.hpp"
#include "ulmus/ulmus.hpp"

namespace ulmus::fuzz {

inline Results of_one_class(MatrixView<const double> probabilities, const std::string& name) {
  Results results{probabilities, {name}};
  results.text = [name](std::span<const double> /*result*/) { return name; };
  results.confidence = [](std::span<const double> result) { return result[0]; };
  return results;
}

// Whatever format the bytes are in. libmatio reads only files on disk.
inline void data_file(std::string_view bytes) {
  const ReadOptions options;
  const ReadRequest request{options, no_layout};
  Dataset data = interpret(read_table(open_bytes(std::string(bytes), options), request), request);
  make_labels(data.target, request, data.summary);
  embed_contents({.threads = 1}, request, data);
  const Matrix<double> certain(data.features.samples().rows(), 1, 1);
  results_text(data.table, of_one_class(certain, "a"), "out.csv");
  // Again, as a model of it would read it.
  const ReadOptions for_values{.task = Task::regress};
  const std::optional<Layout> layout = Layout{data.features.columns, data.target.name};
  interpret(read_table(open_bytes(std::string(bytes), for_values), {for_values, layout}),
            {for_values, layout});
}

// The same for tags, and with apostrophes for quotes.
inline void tags(std::string_view bytes) {
  const ReadOptions options{.task = Task::multilabel, .quote = '\''};
  const ReadRequest request{options, no_layout};
  Dataset data = interpret(read_table(open_bytes(std::string(bytes), options), request), request);
  tag_labels(data.target, request, data.summary);
}

// A table and a sheet of answers for it, parted by a form feed.
inline void sheet(std::string_view bytes) {
  const ReadOptions options;
  const ReadRequest request{options, no_layout};
  std::vector<Table> tables;
  for (const std::string_view part : split(bytes, '\f'))
    tables.push_back(read_table(open_bytes(std::string(part), options), request));
  SheetReader reader(tables[0], request);
  Summary summary;
  for (std::size_t k = 1; k < tables.size(); ++k) {
    if (tables[k].text) make_labels(reader.read(tables[k], "", summary), request, summary);
  }
}

inline void npy(std::string_view bytes) {
  if (bytes.starts_with(npy_magic)) list_targets(array_labels(parse_npy(bytes)), {{}, {}});
  data_file(bytes);
}

inline void matrix_market(std::string_view bytes) {
  matrix_market_text(parse_matrix_market(bytes));
}

// The checksum is put right, or no mutation would get past it.
inline void model(std::string_view bytes) {
  const std::string file = with_checksum(std::string(bytes));
  const Model loaded = Model::load(std::as_bytes(std::span(file)));
  const Matrix<double> row(1, std::ssize(loaded.columns()));
  const Samples samples(row.view(), loaded.columns());
  const Context context{.threads = 1};
  loaded.to_bytes();
  loaded.transform(samples, context);
  loaded.predict(samples, context);
}

// Returns the Error's message, or nothing if the input was accepted.
inline std::string run(const std::string& target, std::string_view bytes) {
  static const std::map<std::string, void (*)(std::string_view)> targets{
      {"table", data_file},
      {"tags", tags},
      {"sheet", sheet},
      {"npy", npy},
      {"libsvm", data_file},
      {"arff", data_file},
      {"matrix_market", matrix_market},
      {"model", model}};
  try {
    targets.at(target)(bytes);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

}  // namespace ulmus::fuzz
