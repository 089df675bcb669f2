// The two heavy kernels, each as a ratio to the bare BLAS calls that it cannot do without.
// Usage: ulmus_benchmarks DATA_FOLDER
#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include <iostream>

#include "core/arrays.hpp"
#include "core/execution.hpp"
#include "linalg/blas.hpp"
#include "ulmus/ulmus.hpp"

namespace ulmus {
namespace {

template <class Work>
double seconds_of(Work work) {
  const Stopwatch stopwatch;
  work();
  return stopwatch.seconds();
}

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

MatrixView<const float> pixels(const DataFile& data) {
  return std::get<MatrixView<const float>>(data.samples().values());
}

void report(benchmark::State& state, double own, double bare) {
  state.SetIterationTime(own);
  state.counters["bare_s"] = bare;
  state.counters["ratio"] = own / bare;
}

void fit_elm(benchmark::State& state, const std::string& folder) {
  constexpr Index n_rows = 60'000;
  constexpr Index n_hidden = 4000;
  constexpr Index tile = 4000;
  const DataFile data(folder + "/MNIST_70k.mat");
  const MatrixView<const float> x = pixels(data).row_range(0, n_rows);
  Labels labels = data.labels();
  labels.indices.resize(n_rows);
  const Options options{.method = Method::elm, .n_hidden = n_hidden, .C = {1}};
  while (state.KeepRunning()) {
    const double own = seconds_of([&] { fit({}, x, labels, options); });
    // The process's peak, so it errs on the high side.
    state.counters["MB_beyond_data"] = peak_megabytes() - bytes_of<float>(70'000, x.cols()) / 1e6;
    const Matrix<float> weights(x.cols(), n_hidden, 1e-4F);
    Matrix<float> hidden(tile, n_hidden);
    Matrix<float> gram(n_hidden, n_hidden);
    report(state, own, seconds_of([&] {
             serial_chunks(n_rows, tile, [&](Index first, Index count) {
               gemm<float>(x.row_range(first, count), Op::plain, weights, Op::plain, hidden);
               syrk<float>(hidden, Op::transpose, gram, 1);
             });
           }));
  }
}

void build_l1_graph(benchmark::State& state, const std::string& folder) {
  const DataFile data(folder + "/MNIST_10k.mat");
  const Options options{.scale = Scale::center, .graph = GraphKind::l1};
  while (state.KeepRunning()) {
    const double own = seconds_of([&] { build_graph({}, data.samples(), options); });
    Matrix<float> gram(data.samples().rows(), data.samples().rows());
    report(state, own, seconds_of([&] { syrk<float>(pixels(data), Op::plain, gram); }));
  }
}

}  // namespace
}  // namespace ulmus

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (argc != 2) {
    std::cerr << "usage: ulmus_benchmarks DATA_FOLDER\n";
    return 2;
  }
  try {
    for (const auto& [name, run] :
         {std::pair{"elm_4000", &ulmus::fit_elm}, {"l1_graph", &ulmus::build_l1_graph}}) {
      benchmark::RegisterBenchmark(name, run, argv[1])
          ->UseManualTime()
          ->Unit(benchmark::kSecond)
          ->Iterations(1)
          ->Repetitions(3);
    }
    benchmark::RunSpecifiedBenchmarks();
  } catch (const ulmus::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
