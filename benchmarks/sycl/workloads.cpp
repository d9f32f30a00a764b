#include "workloads.hpp"

#include <future>
#include <sycl/sycl.hpp>
#include <vector>

#include "../timing.hpp"

#ifndef DAGWRIGHT_KERNEL
#define DAGWRIGHT_KERNEL
#endif

namespace dagwright::benchmarks::sycl_work {
namespace {

using Counter = sycl::buffer<std::size_t>;

// Each task's argument differs, and their sum shows that all of them ran.
void add(sycl::queue& queue, Counter& counter, std::size_t amount) {
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor value(counter, group, sycl::read_write);
    group.single_task([=] DAGWRIGHT_KERNEL() { value[0] += amount; });
  });
}

void add(sycl::queue& queue, std::size_t* value, std::size_t amount) {
  queue.single_task([=] DAGWRIGHT_KERNEL() { *value += amount; });
}

std::size_t sum_below(std::size_t count) { return count * (count - 1) / 2; }

double on_buffers(std::size_t tasks, std::size_t width) {
  static sycl::queue queue;
  std::vector<Counter> counters;
  for (std::size_t index = 0; index < width; ++index) {
    sycl::host_accessor(counters.emplace_back(sycl::range(1)))[0] = 0;
    add(queue, counters.back(), 0);
  }
  queue.wait();
  const double elapsed_ns = time_ns([&] {
    for (std::size_t task = 0; task < tasks; ++task) add(queue, counters[task % width], task);
    queue.wait();
  });
  std::size_t sum = 0;
  for (Counter& counter : counters) sum += sycl::host_accessor(counter)[0];
  require(sum == sum_below(tasks), "kernels on buffers");
  return elapsed_ns;
}

}  // namespace

double chain(std::size_t tasks) { return on_buffers(tasks, 1); }

double independent(std::size_t tasks) { return on_buffers(tasks, 64); }

double in_order(std::size_t tasks) {
  static sycl::queue queue{sycl::property::queue::in_order()};
  auto* const value = sycl::malloc_device<std::size_t>(1, queue);
  queue.memset(value, 0, sizeof *value).wait();
  const double elapsed_ns = time_ns([&] {
    for (std::size_t task = 0; task < tasks; ++task) add(queue, value, task);
    queue.wait();
  });
  std::size_t sum = 0;
  queue.copy(value, &sum, 1).wait();
  sycl::free(value, queue);
  require(sum == sum_below(tasks), "kernels on USM");
  return elapsed_ns;
}

double backlog(std::size_t tasks) {
  static sycl::queue queue;
  Counter counter{sycl::range(1)};
  sycl::host_accessor{counter}[0] = 0;
  std::promise<void> submitted;
  const std::shared_future<void> gate = submitted.get_future().share();
  const double elapsed_ns = time_ns([&] {
    for (std::size_t task = 0; task < tasks; ++task) {
      queue.submit([&](sycl::handler& group) {
        const sycl::accessor value(counter, group, sycl::read_write_host_task);
        group.host_task([=, &gate] {
          if (task == 0) gate.wait();
          value[0] += task;
        });
      });
    }
    submitted.set_value();
    queue.wait();
  });
  require(sycl::host_accessor(counter)[0] == sum_below(tasks), "host tasks");
  return elapsed_ns;
}

}  // namespace dagwright::benchmarks::sycl_work
