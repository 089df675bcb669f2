// The vector kernels behind quantized.hpp. A panel is 32 vectors, stored side by side.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "ulmus/matrix.hpp"

namespace ulmus {

inline constexpr Index panel_width = 32;
inline constexpr Index max_run_length = 256;

// For each vector, two neighbouring elements of 16 bits.
struct alignas(64) PanelPairs {
  std::array<std::int32_t, panel_width> values;
};

struct PanelRun {
  std::span<const PanelPairs> pairs;
  std::span<const double> units;  // For each vector, what an element of 1 stands for.
};

// Quantises a run of at most `max_run_length` rows. Rows and columns that it lacks are zeros.
void quantize_panel(MatrixView<const float> columns, std::span<PanelPairs> pairs,
                    std::span<double> units);

// out(i, j) becomes a[i] . b[j], or grows by that if `adds`. `out` may be smaller than the panels.
void panel_products(const PanelRun& a, const PanelRun& b, bool adds, MatrixView<float> out);
void panel_products(const PanelRun& a, const PanelRun& b, bool adds, MatrixView<double> out);

}  // namespace ulmus
