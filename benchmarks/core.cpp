// What only C++ can time: the heavy kernels, each as a ratio to the bare BLAS calls that it cannot
// do without; the default's stages; the reader; and the approximate search's recall.
// benchmarks/speed runs it. Usage: ulmus_benchmarks NAME DATA [LABELS]
#include <benchmark/benchmark.h>
#include <hwy/targets.h>
#include <sys/resource.h>

#include <iostream>
#include <map>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "core/random.hpp"
#include "core/sparse.hpp"
#include "features/components.hpp"
#include "graph/coding/l1_graph.hpp"
#include "graph/neighbors/neighbors.hpp"
#include "linalg/kernels.hpp"
#include "linalg/normalization.hpp"
#include "linalg/tile.hpp"
#include "profile.hpp"
#include "ulmus/ulmus.hpp"

namespace ulmus {
namespace {

struct Input {
  std::string source;
  ReadOptions options;

  DataFile read() const { return DataFile(source, options); }
};

MatrixView<const float> pixels(const DataFile& data) {
  return std::get<MatrixView<const float>>(data.samples().values());
}

// The peak memory includes reading the file, so it errs on the high side.
template <class Work, class Bare>
void compare(benchmark::State& state, MatrixView<const float> x, Work work, Bare bare) {
  const double seconds = seconds_of(work);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  state.counters["extra_MB"] =
      (1024 * static_cast<double>(usage.ru_maxrss) - bytes_of<float>(x.rows(), x.cols())) / 1e6;
  state.SetIterationTime(seconds);
  bare();  // This first call only brings its memory in.
  state.counters["ratio"] = seconds / seconds_of(bare);
}

constexpr Index tile = 4000;

void time_elm_fit(benchmark::State& state, const Input& input) {
  constexpr Index n_hidden = 4000;
  const DataFile data = input.read();
  const MatrixView<const float> x = pixels(data);
  const Options options{.method = Method::elm, .n_hidden = n_hidden, .C = {1}};
  std::vector<Matrix<float>> held;
  const auto bare = [&] {
    if (held.empty()) held = {{x.cols(), n_hidden, 1e-4F}, {tile, n_hidden}, {n_hidden, n_hidden}};
    serial_chunks(x.rows(), tile, [&](Index first, Index count) {
      gemm<float>(x.row_range(first, count), Op::plain, held[0], Op::plain, held[1]);
      syrk<float>(held[1], Op::transpose, held[2], 1);
    });
  };
  compare(
      state, x, [&] { fit({}, x, data.labels(), options); }, bare);
}

void time_elm_prediction(benchmark::State& state, const Input& input) {
  const DataFile data = input.read();
  const MatrixView<const float> x = pixels(data);
  const Model model = fit({}, x, data.labels(), {.method = Method::elm, .C = {1}}).model;
  const Matrix<float> weights(x.cols(), model.info().n_hidden, 1e-4F);
  const Matrix<float> output(weights.cols(), model.info().n_outputs, 1);
  Matrix<float> hidden(tile, weights.cols());
  Matrix<float> scores(tile, output.cols());
  const auto bare = [&] {
    serial_chunks(x.rows(), tile, [&](Index first, Index count) {
      gemm<float>(x.row_range(first, count), Op::plain, weights, Op::plain, hidden);
      gemm<float>(hidden, Op::plain, output, Op::plain, scores);
    });
  };
  compare(
      state, x, [&] { model.predict(x); }, bare);
}

void build_l1_graph(benchmark::State& state, const Input& input) {
  const DataFile data = input.read();
  const MatrixView<const float> x = pixels(data);
  Matrix<float> gram;
  const auto bare = [&] {
    if (gram.empty()) gram = Matrix<float>(x.rows(), x.rows());
    syrk<float>(x, Op::plain, gram);
  };
  compare(
      state, x, [&] { build_graph({}, x, {.scale = Scale::center, .graph = GraphKind::l1}); },
      bare);
}

// The caller keeps the BLAS to the same instructions.
void build_l1_graph_on_avx2(benchmark::State& state, const Input& input) {
  hwy::DisableTargets(HWY_AVX2 - 1);
  build_l1_graph(state, input);
}

// The worst breach of 500 rows' optimality conditions, as a share of the penalty, in float64.
void measure_breach(benchmark::State& state, const Input& input) {
  const DataFile data = input.read();
  Matrix<double> x = converted<double>(pixels(data));
  const std::vector<double> mean = mean_row(MatrixRows<double>(x));
  for (Index i = 0; i < x.rows(); ++i) {
    axpy<double>(-1, mean, x.row(i));
    normalize(x.row(i));
  }
  const L1Options options;
  SparseMatrix codes;
  state.SetIterationTime(
      seconds_of([&] { codes = l1_codes({}, MatrixRows<double>(x), options).coefficients; }));
  double worst = 0;
  for (const Index row : Random(0, Stream::samples).sample(x.rows(), 500)) {
    std::vector<double> code(x.rows());
    for_each_in_row(codes, row, [&](Index atom, double weight) { code[atom] = weight; });
    std::vector<double> residual(x.row(row).begin(), x.row(row).end());
    std::vector<double> pulls(x.rows());
    gemv(x, Op::plain, residual, pulls);
    pulls[row] = 0;
    const double penalty =
        options.alpha * std::max(std::ranges::max(pulls), -std::ranges::min(pulls));
    gemv(x, Op::transpose, code, residual, -1, 1);
    gemv(x, Op::plain, residual, pulls);
    pulls[row] = 0;
    for (Index j = 0; j < x.rows(); ++j) {
      const double pull = pulls[j] / penalty;
      worst = std::max(
          worst, code[j] == 0 ? std::abs(pull) - 1 : std::abs(pull - std::copysign(1, code[j])));
    }
  }
  state.counters["breach"] = worst;
}

void read_table(benchmark::State& state, const Input& input) {
  const Stopwatch stopwatch;
  const DataFile data = input.read();
  state.SetIterationTime(stopwatch.seconds());
}

void profile_default(benchmark::State& state, const Input& input) {
  const DataFile data = input.read();
  const Stopwatch stopwatch;
  for (const auto& [name, seconds] : profile(data.samples(), data.labels()))
    state.counters[name] = seconds;
  state.SetIterationTime(stopwatch.seconds());
}

void measure_recall(benchmark::State& state, Input input) {
  constexpr Index count = 30;
  input.options.target = "none";
  const DataFile data = input.read();
  const MatrixRows<float> rows(pixels(data));
  const Matrix<double> points = project<float>(fit_components({}, rows, {}, 50, 0), rows);
  const MatrixRows<double> source(points);
  const Stopwatch stopwatch;
  const Neighbors found = approximate_neighbors({}, source, count);
  state.SetIterationTime(stopwatch.seconds());
  const std::vector<Index> tested = Random(0, Stream::samples).sample(points.rows(), 500);
  Index n_found = 0;
  for (const Index row : tested) {
    std::vector<double> distances = squared_distances(source, points.row(row));
    std::ranges::nth_element(distances, distances.begin() + count);  // The row itself is first.
    n_found += std::ranges::count_if(found.squared_distances.row(row),
                                     [&](double distance) { return distance <= distances[count]; });
  }
  state.counters["recall"] = ratio(n_found, count * std::ssize(tested));
}

}  // namespace
}  // namespace ulmus

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const std::map<std::string, std::function<void(benchmark::State&, const ulmus::Input&)>> cases{
      {"fit", ulmus::time_elm_fit},        {"predict", ulmus::time_elm_prediction},
      {"l1_graph", ulmus::build_l1_graph}, {"breach", ulmus::measure_breach},
      {"profile", ulmus::profile_default}, {"read", ulmus::read_table},
      {"recall", ulmus::measure_recall},   {"l1_graph_avx2", ulmus::build_l1_graph_on_avx2}};
  if (argc < 3 || !cases.contains(argv[1])) {
    std::cerr << "usage: ulmus_benchmarks NAME DATA [LABELS]\nThe names:";
    for (const auto& [name, run] : cases) std::cerr << ' ' << name;
    std::cerr << '\n';
    return 2;
  }
  try {
    const ulmus::Input input{argv[2], {.label_files = {argv + 3, argv + argc}}};
    const auto run = [&](benchmark::State& state) {
      while (state.KeepRunning()) cases.at(argv[1])(state, input);
    };
    benchmark::RegisterBenchmark(argv[1], run)
        ->UseManualTime()
        ->Unit(benchmark::kSecond)
        ->Iterations(1);
    benchmark::RunSpecifiedBenchmarks();
  } catch (const ulmus::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
