#include <atomic>
#include <chrono>
#include <numeric>

#include "sycl_test.hpp"

namespace dagwright::test {

using sycl::errc;
template <class T>
using Atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;

SYCL_TEST(SyclKernel, EveryFormVisitsEachIndexOnce) {
  const sycl::range<3> extent(6, 10, 150);
  SharedVector<size_t> sums(extent.size(), queue);
  size_t* const sum = sums.data();
  const sycl::id<3> offset(1, 2, 3);
  queue
      .parallel_for(extent, offset,
                    [=] DAGWRIGHT_KERNEL(sycl::item<3> item) {
                      const sycl::id<3> index = item.get_id() - offset;
                      sum[(index[0] * 10 + index[1]) * 150 + index[2]] += item.get_linear_id();
                    })
      .wait();
  queue
      .parallel_for(sycl::nd_range(extent, {3, 5, 50}),
                    [=] DAGWRIGHT_KERNEL(sycl::nd_item<3> item) {
                      sum[item.get_global_linear_id()] += item.get_global_linear_id();
                    })
      .wait();
  queue
      .submit([&](sycl::handler& group) {
        group.parallel_for_work_group(
            sycl::range(2, 2, 3), sycl::range(3, 5, 50), [=] DAGWRIGHT_KERNEL(sycl::group<3> members) {
              members.parallel_for_work_item([&](sycl::h_item<3> item) {
                sum[item.get_global().get_linear_id()] += item.get_global().get_linear_id();
              });
            });
      })
      .wait();
  for (size_t index = 0; index < sums.size(); ++index) ASSERT_EQ(sums[index], 3 * index);
}

SYCL_TEST(SyclKernel, AWorkGroupSharesLocalMemoryAcrossBarriers) {
  for (const size_t size : {1, 2, 64, 1024}) {
    SharedVector<size_t> sums(9, queue);
    size_t* const sum = sums.data();
    queue
        .submit([&](sycl::handler& group) {
          const sycl::local_accessor<char, 0> padding(group);
          const sycl::local_accessor<size_t> partial(size, group);
          group.parallel_for(sycl::nd_range(9 * size, size), [=] DAGWRIGHT_KERNEL(sycl::nd_item<1> item) {
            const size_t own = item.get_local_id(0);
            partial[own] = item.get_global_id(0);
            if (own == 0) padding = 1;
            for (size_t half = size / 2; half > 0; half /= 2) {
              item.barrier();
              if (own < half) partial[own] += partial[own + half];
            }
            if (own == 0) sum[item.get_group(0)] = partial[0] * padding;
          });
        })
        .wait();
    for (size_t group = 0; group < sums.size(); ++group)
      EXPECT_EQ(sums[group], group * size * size + size * (size - 1) / 2);
  }
}

SYCL_TEST(SyclKernel, ABarrierDoesNotWaitForWorkItemsThatHaveEnded) {
  SharedVector<int> values(16, queue);
  int* const value = values.data();
  queue
      .parallel_for(sycl::nd_range(8, 8),
                    [=] DAGWRIGHT_KERNEL(sycl::nd_item<1> item) {
                      const size_t own = item.get_local_id(0);
                      if (own < 2 || own > 5) return;
                      value[own] = static_cast<int>(own);
                      sycl::group_barrier(item.get_group());
                      value[8 + own] = value[7 - own];
                    })
      .wait();
  EXPECT_EQ(std::vector<int>(values.begin() + 8, values.end()), (std::vector{0, 0, 5, 4, 3, 2, 0, 0}));
}

SYCL_TEST(SyclKernel, ABadIndexSpaceOrLocalMemoryIsRefused) {
  const auto nothing = [] DAGWRIGHT_KERNEL(sycl::nd_item<1> /*item*/) {};
  EXPECT_EQ(code_of([&] { queue.parallel_for(sycl::nd_range(10, 4), nothing); }), errc::nd_range);
  EXPECT_EQ(code_of([&] { queue.parallel_for(sycl::nd_range(10, 0), nothing); }), errc::nd_range);
  EXPECT_EQ(code_of([&] { queue.parallel_for(sycl::nd_range(2048, 2048), nothing); }), errc::nd_range);
  EXPECT_EQ(code_of([&] { queue.parallel_for(sycl::nd_range(0, 0), nothing); }), errc::success);
  const auto with_local = [&](size_t bytes) {
    return code_of([&] {
      queue.submit([&](sycl::handler& group) {
        const sycl::local_accessor<char> local(bytes, group);
        group.single_task([=] DAGWRIGHT_KERNEL() { local[0] = 0; });
      });
    });
  };
  EXPECT_EQ(with_local(1), errc::kernel_argument);
  EXPECT_EQ(with_local(size_t{1} << 32), errc::memory_allocation);
}

SYCL_TEST(SyclKernel, AtomicsLoseNoUpdate) {
  constexpr int count = 100'000;
  SharedVector<int> whole(3, queue);
  SharedVector<double> real(1, queue);
  int* const integers = whole.data();
  double* const total = real.data();
  queue
      .parallel_for(count,
                    [=] DAGWRIGHT_KERNEL(size_t index) {
                      ++Atomic<int>(integers[0]);
                      Atomic<int>(integers[1]).fetch_max(static_cast<int>(index));
                      Atomic<int>(integers[2]) -= 2;
                      Atomic<double>(*total) += 0.5;
                    })
      .wait();
  EXPECT_EQ(std::vector<int>(whole.begin(), whole.end()), (std::vector{count, count - 1, -2 * count}));
  EXPECT_EQ(real[0], count / 2);
}

SYCL_TEST(SyclKernel, ComputesWithVectorsAndMaths) {
  SharedVector<sycl::float4> vectors(2, queue);
  sycl::float4* const result = vectors.data();
  queue
      .single_task([=] DAGWRIGHT_KERNEL() {
        const sycl::float4 side(1, 2, 2, 4);
        result[0] = sycl::sqrt(side * side) + 1.0F;
        result[1] = {sycl::length(side), sycl::dot(side, side), sycl::clamp(7.0F, 0.0F, 3.0F),
                     sycl::pow(2.0F, 3.0F)};
      })
      .wait();
  for (int lane = 0; lane < 4; ++lane) {
    EXPECT_FLOAT_EQ(vectors[0][lane], sycl::float4(2, 3, 3, 5)[lane]);
    EXPECT_FLOAT_EQ(vectors[1][lane], sycl::float4(5, 25, 3, 8)[lane]);
  }
}

SYCL_TEST(SyclKernel, InALongChainSeesWhatItsPredecessorWrote) {
  // Restricted loads are the ones that a compiler may move, and each block reads what another one wrote.
  constexpr size_t size = 2048;
  constexpr int steps = 4000;
  sycl::queue in_order{sycl::property::queue::in_order()};
  int* const memory = sycl::malloc_device<int>(2 * size, in_order);
  in_order.fill(memory, 0, 2 * size);
  for (int step = 0; step < steps; ++step) {
    const int* const source = memory + size * (step % 2);
    int* const target = memory + size * (1 - step % 2);
    in_order.parallel_for(size, [=] DAGWRIGHT_KERNEL(size_t index) {
#ifdef __CUDA_ARCH__
      target[index] = __ldg(&source[size - 1 - index]) + 1;
#else
      target[index] = source[size - 1 - index] + 1;
#endif
    });
  }
  std::vector<int> seen(size);
  in_order.copy(memory, seen.data(), size).wait();
  EXPECT_EQ(seen, std::vector<int>(size, steps));
  sycl::free(memory, in_order);
}

#ifndef __CUDACC__
SYCL_TEST(SyclKernel, OnTheHostItsWorkItemsRunInParallelAndItsCapturesGo) {
  if (queue.get_device().get_info<sycl::info::device::max_compute_units>() < 2) GTEST_SKIP() << "one core";
  const auto arrived = std::make_shared<std::atomic<int>>(0);
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  queue
      .parallel_for(2,
                    [=](auto /*item*/) {
                      for (++*arrived; *arrived < 2 && std::chrono::steady_clock::now() < deadline;) {
                      }
                    })
      .wait();
  EXPECT_LT(std::chrono::steady_clock::now(), deadline);
  EXPECT_EQ(arrived.use_count(), 1);
}
#endif

}  // namespace dagwright::test
