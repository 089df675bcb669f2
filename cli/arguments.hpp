// The command line as values.
#pragma once

#include <optional>
#include <string>

#include "ulmus/ulmus.hpp"

namespace ulmus::cli {

struct Arguments {
  std::string command;
  std::string data;
  std::string model;
  std::vector<std::string> scored_models;  // One to score, or two to compare.
  std::string output = "-";
  std::string save;
  std::string report;
  std::string summary;
  std::string test;
  std::string graph_file;
  // The words that name the data and say how to read it, each after a blank.
  std::string reading_line;
  Index n_suggestions = 20;
  std::optional<Index> n_clusters;
  Selection selection = Selection::informative;
  bool json = false;
  bool quiet = false;
  bool verbose = false;
  Finding finding;
  Annotator annotator;
  Extras extras;
  Options options;
  ReadOptions read;
  Protocol protocol;
  ServeOptions serving;
  Context context;
};

// Empty if the line asked for help or the version, which it prints. Throws OptionError.
std::optional<Arguments> parse_arguments(int argc, const char* const* argv);

}  // namespace ulmus::cli
