#pragma once

#include <optional>

namespace ulmus::os {

// Most builds of a BLAS obey OpenMP's count for the calling thread. OpenBLAS's pthreads build has
// one count for the process instead, which this sets while it lasts. If scopes are open on several
// threads, the count is 1.
class BlasThreads {
 public:
  explicit BlasThreads(int threads);
  BlasThreads(const BlasThreads&) = delete;
  BlasThreads& operator=(const BlasThreads&) = delete;
  ~BlasThreads();

 private:
  int previous_;
};

// That build's count outside these scopes. Empty for any other BLAS.
std::optional<int> usual_blas_threads();

}  // namespace ulmus::os
