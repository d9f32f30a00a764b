#pragma once

#include <cstddef>

// Plain SYCL, which any implementation compiles. Each checks its results, and returns the nanoseconds from
// its first submission to the end of its wait.
namespace dagwright::benchmarks::sycl_work {

/// Kernels that all update one buffer.
double chain(std::size_t tasks);
/// Kernels that take turns on 64 buffers.
double independent(std::size_t tasks);
/// Kernels that update one USM allocation, on an in-order queue.
double in_order(std::size_t tasks);
/// Host tasks on one buffer, which pile up behind one that waits until they are all submitted.
double backlog(std::size_t tasks);

}  // namespace dagwright::benchmarks::sycl_work
