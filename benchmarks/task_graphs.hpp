#pragma once

#include <cstddef>

#include "dagwright/small_vector.hpp"

namespace dagwright::benchmarks {

/// The shapes of the workloads `chain`, `independent` and `stencil`, for runtimes that take no scenario.
struct TaskGraph {
  const char* name;
  std::size_t width;
  bool is_stencil = false;

  std::size_t cells() const { return is_stencil ? 2 * width : width; }

  /// A stencil's task overwrites its cell, and any other updates it.
  std::size_t written_by(std::size_t task) const {
    return is_stencil ? (task + width) % cells() : task % width;
  }

  SmallVector<std::size_t, 3> read_by(std::size_t task) const {
    SmallVector<std::size_t, 3> read;
    for (const std::size_t earlier : is_stencil ? predecessors_of(task + cells()) : read)
      read.push_back(written_by(earlier));
    return read;
  }

  /// What those accesses imply, for a runtime that has to be told.
  SmallVector<std::size_t, 3> predecessors_of(std::size_t task) const {
    SmallVector<std::size_t, 3> earlier;
    if (task < width) return earlier;
    earlier.push_back(task - width);
    if (!is_stencil) return earlier;
    const std::size_t row = task - task % width - width;
    for (const std::size_t shift : {width - 1, std::size_t{1}})
      earlier.push_back(row + (task + shift) % width);
    return earlier;
  }
};

inline constexpr TaskGraph chain_graph{"chain", 1};
inline constexpr TaskGraph independent_graph{"independent", 64};
inline constexpr TaskGraph stencil_graph{"stencil", 4, true};

// Each builds and runs the graph with empty tasks, checks that they all ran, and returns nanoseconds.
double on_onetbb(const TaskGraph& graph, std::size_t tasks);
double on_starpu(const TaskGraph& graph, std::size_t tasks);
double on_simgrid(const TaskGraph& graph, std::size_t tasks);

}  // namespace dagwright::benchmarks
