#pragma once

#include <gtest/gtest.h>

#include <sycl/sycl.hpp>

/// nvcc allows no kernel in a private member function, which a test's body is.
#define SYCL_TEST(suite, name)                                                            \
  static void suite##name(sycl::queue& queue); /* NOLINT(misc-use-anonymous-namespace) */ \
  TEST(suite, name) {                                                                     \
    if (const std::string why = why_no_device(); !why.empty()) GTEST_SKIP() << why;       \
    sycl::queue queue;                                                                    \
    suite##name(queue);                                                                   \
    queue.wait_and_throw();                                                               \
  }                                                                                       \
  void suite##name([[maybe_unused]] sycl::queue& queue) /* NOLINT(misc-use-anonymous-namespace) */

namespace dagwright::test {

inline std::string why_no_device() {
  try {
    static_cast<void>(sycl::device());
    return {};
  } catch (const sycl::exception& error) {
    if (error.code() != sycl::errc::runtime) throw;
    return error.what();
  }
}

/// The code of the `sycl::exception` that the call throws, or `success`.
template <class Call>
std::error_code code_of(const Call& call) {
  try {
    call();
    return sycl::errc::success;
  } catch (const sycl::exception& error) {
    return error.code();
  }
}

template <class T, int Dimensions>
std::vector<T> contents(sycl::buffer<T, Dimensions>& buffer) {
  const sycl::host_accessor elements(buffer, sycl::read_only);
  return {elements.begin(), elements.end()};
}

inline sycl::event add_to_each(sycl::queue& queue, sycl::buffer<int>& buffer, int amount) {
  return queue.submit([&](sycl::handler& group) {
    const sycl::accessor values(buffer, group);
    group.parallel_for(buffer.get_range(),
                       [=] DAGWRIGHT_KERNEL(sycl::id<1> index) { values[index] += amount; });
  });
}

inline bool is_complete(const sycl::event& event) {
  return event.get_info<sycl::info::event::command_execution_status>() ==
         sycl::info::event_command_status::complete;
}

/// Shared memory that frees itself.
template <class T>
using SharedVector = std::vector<T, sycl::usm_allocator<T, sycl::usm::alloc::shared>>;

}  // namespace dagwright::test
