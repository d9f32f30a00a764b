#pragma once

#include <chrono>
#include <stdexcept>
#include <string>

namespace dagwright::benchmarks {

template <class Work>
double time_ns(const Work& work) {
  const auto began = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - began).count();
}

/// Throws unless the results are right.
inline void require(bool right, const char* what) {
  if (!right) throw std::runtime_error(std::string("wrong results: ") + what);
}

}  // namespace dagwright::benchmarks
