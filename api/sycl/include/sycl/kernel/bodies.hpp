#pragma once

#include "sycl/kernel/group.hpp"

// A body is a kernel with its index space. The host runs its units, in any order and on many threads, with
// `run`. On a GPU every thread of a one-dimensional grid calls `run_thread`.
namespace sycl::detail {

/// The work-group that a host thread is running.
struct host_group {
  const void* body;
  size_t index;
  size_t items;
  void (*run_item)(const host_group& group, size_t local_linear_id);
  bool has_fibers = false;  ///< A barrier has started the later work-items.
};
inline thread_local host_group* running_host_group = nullptr;
/// Runs the work-items that a barrier has started to their ends.
void finish_host_group();

/// A unit is a work-item.
template <int Dimensions, class Kernel>
struct range_body {
  static constexpr bool has_groups = false;

  void run(size_t first, size_t last) const {
    for_each_index(extent, first, last, [&](const id<Dimensions>& index) { call(index); });
  }
#ifdef __CUDACC__
  __device__ void run_thread() const {
    const size_t position = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (position < extent.size()) call(unlinear(position, extent));
  }
#endif
  DAGWRIGHT_KERNEL void call(const id<Dimensions>& index) const {
    item<Dimensions> work_item({}, index, extent, offset);
    if constexpr (requires { kernel(work_item); }) {
      kernel(work_item);
    } else {
      id<Dimensions> position = work_item;
      kernel(position);
    }
  }

  range<Dimensions> extent;
  id<Dimensions> offset;
  Kernel kernel;
};

template <class Kernel>
struct task_body {
  static constexpr bool has_groups = false;

  void run(size_t /*first*/, size_t /*last*/) const { kernel(); }
#ifdef __CUDACC__
  __device__ void run_thread() const { kernel(); }
#endif

  Kernel kernel;
};

/// A unit is a work-group, whose work-items are a plain loop until one of them reaches a barrier.
template <int Dimensions, class Kernel>
struct nd_body {
  static constexpr bool has_groups = true;

  void run(size_t first, size_t last) const {
    for (; first < last; ++first) {
      host_group own{this, first, local.size(), run_item};
      running_host_group = &own;
      const id<Dimensions> index = unlinear(first, groups);
      for_each_index(local, 0, own.items, [&](const id<Dimensions>& local_id) {
        if (!own.has_fibers) call(index, local_id);
      });
      if (own.has_fibers) finish_host_group();
    }
    running_host_group = nullptr;
  }
  static void run_item(const host_group& own, size_t local_linear_id) {
    const auto& self = *static_cast<const nd_body*>(own.body);
    self.call(unlinear(own.index, self.groups), unlinear(local_linear_id, self.local));
  }
#ifdef __CUDACC__
  __device__ void run_thread() const { call(unlinear(blockIdx.x, groups), unlinear(threadIdx.x, local)); }
#endif
  DAGWRIGHT_KERNEL void call(const id<Dimensions>& index, const id<Dimensions>& local_id) const {
    nd_item<Dimensions> work_item({}, {{}, index, groups, local, local_id}, offset);
    kernel(work_item);
  }

  range<Dimensions> groups;
  range<Dimensions> local;
  id<Dimensions> offset;
  Kernel kernel;
};

/// A unit is a work-group, and one thread runs it all, on a GPU too.
template <int Dimensions, class Kernel>
struct hierarchical_body {
  static constexpr bool has_groups = true;

  void run(size_t first, size_t last) const {
    for_each_index(groups, first, last, [&](const id<Dimensions>& index) { call(index); });
  }
#ifdef __CUDACC__
  __device__ void run_thread() const { call(unlinear(blockIdx.x, groups)); }
#endif
  DAGWRIGHT_KERNEL void call(const id<Dimensions>& index) const {
    group<Dimensions> members({}, index, groups, local);
    kernel(members);
  }

  range<Dimensions> groups;
  range<Dimensions> local;
  Kernel kernel;
};

}  // namespace sycl::detail
