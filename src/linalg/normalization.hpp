#pragma once

#include <span>

#include "ulmus/matrix.hpp"

namespace ulmus {

// Scales to length 1 without overflow or underflow. Zeros stay zeros.
void normalize(std::span<double> values);

// Replaces each row s by softmax(inverse_temperature s).
void softmax_rows(double inverse_temperature, MatrixView<double> scores);

}  // namespace ulmus
