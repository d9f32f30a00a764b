#include <list>
#include <mutex>
#include <numeric>
#include <unordered_set>

#include "sycl_test.hpp"

namespace dagwright::test {

using Ints = std::vector<int>;
using sycl::errc;

SYCL_TEST(SyclBuffer, WritesBackToTheHostDataThatItWasLent) {
  Ints data{1, 2, 3};
  {
    sycl::buffer buffer(data);
    add_to_each(queue, buffer, 10);
  }
  EXPECT_EQ(data, (Ints{11, 12, 13}));
}

SYCL_TEST(SyclBuffer, LeavesConstDataAndIteratorsAlone) {
  Ints data{1, 2, 3};
  std::list<int> listed{4, 5};
  {
    sycl::buffer from_const(std::as_const(data).data(), sycl::range(3));
    sycl::buffer from_list(listed.begin(), listed.end());
    add_to_each(queue, from_const, 10);
    add_to_each(queue, from_list, 10);
    EXPECT_EQ(contents(from_const), (Ints{11, 12, 13}));
    EXPECT_EQ(contents(from_list), (Ints{14, 15}));
  }
  EXPECT_EQ(data, (Ints{1, 2, 3}));
  EXPECT_EQ(listed.front(), 4);
}

SYCL_TEST(SyclBuffer, SharesItsHostDataUnderAMutex) {
  using sycl::property::buffer::use_mutex;
  std::mutex mutex;
  Ints data{1, 2};
  Ints last;
  {
    sycl::buffer buffer(data, {use_mutex(mutex)});
    sycl::buffer second(buffer, sycl::id(1), sycl::range(1));
    EXPECT_EQ(second.get_property<use_mutex>().get_mutex_ptr(), &mutex);
    buffer.set_final_data(std::back_inserter(last));
    for (int round = 1; round <= 20; ++round) {
      std::unique_lock lock(mutex);
      sycl::event added = add_to_each(queue, round % 2 == 0 ? second : buffer, 10);
      // The command cannot start before this is done.
      data = {round, round};
      lock.unlock();
      added.wait();
      lock.lock();
      EXPECT_EQ(data, (Ints{round % 2 == 0 ? round : round + 10, round + 10}));
    }
    const std::scoped_lock lock(mutex);
    data[0] = 7;
  }
  EXPECT_EQ(last, (Ints{7, 30}));
}

SYCL_TEST(SyclBuffer, MayShareItsMutexWithAnotherOfTheSameCommand) {
  std::mutex mutex;
  int from = 5;
  int to = 0;
  const sycl::property_list shared{sycl::property::buffer::use_mutex(mutex)};
  sycl::buffer source(&from, sycl::range(1), shared);
  sycl::buffer target(&to, sycl::range(1), shared);
  queue
      .submit([&](sycl::handler& group) {
        group.copy(sycl::accessor(source, group, sycl::read_only), sycl::accessor(target, group));
      })
      .wait();
  const std::scoped_lock lock(mutex);
  EXPECT_EQ(to, 5);
}

SYCL_TEST(SyclBuffer, SendsItsContentsWhereItIsLastTold) {
  Ints data{1, 2};
  Ints elsewhere;
  const auto run = [&](const std::function<void(sycl::buffer<int>&)>& tell) {
    sycl::buffer buffer(data);
    tell(buffer);
    add_to_each(queue, buffer, 10);
  };
  run([](sycl::buffer<int>& buffer) { buffer.set_write_back(false); });
  run([](sycl::buffer<int>& buffer) { buffer.set_final_data(nullptr); });
  run([&](sycl::buffer<int>& buffer) { buffer.set_final_data(std::back_inserter(elsewhere)); });
  EXPECT_EQ(data, (Ints{1, 2}));
  EXPECT_EQ(elsewhere, (Ints{11, 12}));

  const std::shared_ptr<int[]> shared(new int[2]{});
  run([&](sycl::buffer<int>& buffer) { buffer.set_final_data(std::weak_ptr<int[]>(shared)); });
  EXPECT_EQ(shared[1], 12);
  run([](sycl::buffer<int>& buffer) { buffer.set_final_data(std::weak_ptr<int>()); });
  run([](sycl::buffer<int>& buffer) {
    buffer.set_write_back(false);
    buffer.set_write_back();
  });
  EXPECT_EQ(data, (Ints{11, 12}));
}

SYCL_TEST(SyclBuffer, WritesBackToASharedPointerThatTheProgramStillHas) {
  const auto kept = std::make_shared<int>(5);
  {
    sycl::buffer buffer(kept, sycl::range(1));
    add_to_each(queue, buffer, 1);
  }
  EXPECT_EQ(*kept, 6);
  EXPECT_EQ(kept.use_count(), 1);
}

SYCL_TEST(SyclBuffer, SubBuffersAndReinterpretationsShareItsData) {
  Ints data(6);
  Ints tail(2);
  {
    sycl::buffer whole(data.data(), sycl::range(3, 2));
    sycl::buffer<int, 2> last_row(whole, {2, 0}, {1, 2});
    auto flat = last_row.reinterpret<int, 1>();
    EXPECT_TRUE(flat.is_sub_buffer());
    flat.set_final_data(tail.data());
    add_to_each(queue, flat, 7);
    EXPECT_EQ(code_of([&] { sycl::buffer<int, 2>(whole, {0, 0}, {2, 1}); }), errc::invalid);
    EXPECT_EQ(code_of([&] { sycl::buffer<int, 2>(whole, {2, 0}, {2, 2}); }), errc::invalid);
    EXPECT_EQ(code_of([&] { whole.reinterpret<char>(sycl::range(5)); }), errc::invalid);
  }
  EXPECT_EQ(data, (Ints{0, 0, 0, 0, 7, 7}));
  EXPECT_EQ(tail, (Ints{7, 7}));
}

SYCL_TEST(SyclBuffer, MayBeEmptyButNotTooLargeToCount) {
  sycl::buffer<int> empty(0);
  add_to_each(queue, empty, 1).wait();
  EXPECT_TRUE(sycl::host_accessor(empty).empty());
  EXPECT_EQ(code_of([] { sycl::buffer<int, 2>({size_t{1} << 40, size_t{1} << 40}); }), errc::invalid);
  sycl::buffer<int> huge(size_t{1} << 58);
  EXPECT_EQ(code_of([&] { add_to_each(queue, huge, 1); }), errc::memory_allocation);
}

SYCL_TEST(SyclBuffer, RemembersTheContextThatItIsBoundTo) {
  const sycl::context other;
  sycl::buffer<int> bound(1, sycl::property::buffer::context_bound(other));
  EXPECT_EQ(bound.get_property<sycl::property::buffer::context_bound>().get_context(), other);
  // The Khronos conformance tests use it elsewhere too.
  EXPECT_EQ(code_of([&] { add_to_each(queue, bound, 1); }), errc::success);
  sycl::queue in_other(other, sycl::device());
  EXPECT_EQ(code_of([&] { add_to_each(in_other, bound, 1); }), errc::success);
}

SYCL_TEST(SyclAccessor, DeducesItsTypeFromItsArguments) {
  using sycl::access_mode;
  sycl::buffer<float, 2> buffer({4, 4});
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor plain(buffer, group);
    const sycl::accessor boxed(buffer, group, {2, 2}, {1, 1}, sycl::write_only, {sycl::no_init});
    const sycl::accessor for_task(buffer, group, sycl::read_only_host_task);
    const sycl::accessor<const float, 2> narrowed = plain;
    static_assert(std::is_same_v<decltype(plain), const sycl::accessor<float, 2>>);
    static_assert(std::is_same_v<decltype(boxed), const sycl::accessor<float, 2, access_mode::write>>);
    static_assert(std::is_same_v<decltype(for_task),
                                 const sycl::accessor<float, 2, access_mode::read, sycl::target::host_task>>);
    EXPECT_TRUE(boxed.has_property<sycl::property::no_init>());
    EXPECT_EQ(narrowed.size(), 16U);
    EXPECT_EQ((std::unordered_set{plain, plain, sycl::accessor(buffer, group)}).size(), 2U);
    EXPECT_EQ(code_of([&] { sycl::accessor(buffer, group, {2, 2}, {3, 0}); }), errc::invalid);
    EXPECT_EQ(code_of([&] { sycl::accessor(buffer, group, sycl::read_only, sycl::no_init); }), errc::invalid);
  });
  static_assert(std::is_same_v<decltype(buffer.get_host_access(sycl::read_only)),
                               sycl::host_accessor<float, 2, access_mode::read>>);
}

SYCL_TEST(SyclAccessor, KeepsWhatItDoesNotWriteUnlessItDiscardsAllOfIt) {
  Ints data{1, 2, 3, 4, 5, 6};
  sycl::buffer buffer(data.data(), sycl::range(2, 3));
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor corner(buffer, group, {1, 2}, {1, 1}, sycl::write_only, sycl::no_init);
    group.parallel_for({1, 2}, [=] DAGWRIGHT_KERNEL(sycl::item<2> item) { corner[item] = 0; });
  });
  queue.submit([&](sycl::handler& group) {
    const auto all = buffer.get_access<sycl::access::mode::write>(group);
    group.single_task([=] DAGWRIGHT_KERNEL() { all[0][0] = 9; });
  });
  EXPECT_EQ(contents(buffer), (Ints{9, 2, 3, 4, 0, 0}));
}

SYCL_TEST(SyclAccessor, APlaceholderWorksInKernelsAndHostTasksThatRequireIt) {
  sycl::buffer<int> buffer(1);
  const sycl::accessor<int, 0> value(buffer);
  EXPECT_TRUE(value.is_placeholder());
  queue.submit([&](sycl::handler& group) {
    group.single_task([=] DAGWRIGHT_KERNEL() { value = 3; });
    group.require(value);
  });
  queue.submit([&](sycl::handler& group) {
    group.require(value);
    group.host_task([values = std::vector{value}] { values[0] = values[0] * 2; });
  });
  EXPECT_EQ(
      code_of([&] { queue.submit([&](sycl::handler& group) { group.host_task([=] { value = 0; }); }); }),
      errc::kernel_argument);
  EXPECT_EQ(contents(buffer), Ints{6});
}

SYCL_TEST(SyclAccessor, APlaceholderOutlivesItsSubBufferAndNeedNotBeCopiedIntoAHostTask) {
  Ints data(4);
  sycl::buffer whole(data);
  const sycl::accessor first(sycl::buffer<int>(whole, 0, 2));
  const sycl::accessor last(sycl::buffer<int>(whole, 3, 1), sycl::read_write_host_task);
  queue.fill<int>(first, 5);
  queue.submit([&](sycl::handler& group) {
    group.require(last);
    group.host_task([&] { last[0] = 6; });
  });
  EXPECT_EQ(contents(whole), (Ints{5, 5, 0, 6}));
}

SYCL_TEST(SyclMemory, CopiesAndFillsBoxesOfABuffer) {
  Ints numbers(12);
  std::iota(numbers.begin(), numbers.end(), 0);
  sycl::buffer source(numbers.data(), sycl::range(3, 4));
  sycl::buffer<int, 2> target({2, 3});
  queue.fill(sycl::accessor(target, sycl::write_only), -1);
  queue.copy(sycl::accessor(source, {2, 2}, {1, 1}, sycl::read_only), sycl::accessor(target, {2, 2}, {0, 1}));
  EXPECT_EQ(contents(target), (Ints{-1, 5, 6, -1, 9, 10}));

  const Ints column{20, 21};
  queue.copy(column.data(), sycl::accessor(target, {2, 1}, {0, 0}));
  queue.fill(sycl::accessor(target, {2, 1}, {0, 2}), 7);
  queue.copy(column.data(), sycl::accessor(target, {1, 1}, {1, 1}));
  const std::shared_ptr<int[]> all(new int[6]);
  queue.copy(sycl::accessor(target, sycl::read_only), all).wait();
  EXPECT_EQ(Ints(all.get(), all.get() + 6), (Ints{20, 5, 7, 21, 20, 7}));
}

SYCL_TEST(SyclMemory, UpdateHostBringsTheDataHome) {
  Ints data{1};
  sycl::buffer buffer(data, sycl::property::buffer::use_host_ptr());
  add_to_each(queue, buffer, 1);
  queue.update_host(sycl::accessor(buffer, sycl::read_only)).wait();
  EXPECT_EQ(data[0], 2);
}

SYCL_TEST(SyclMemory, FillsUsmWithPatternsOfAnySize) {
  struct Triple {
    char letters[3];
  };
  auto* const memory = sycl::malloc_device<char>(16, queue);
  const sycl::event cleared = queue.memset(memory, '.', 16);
  const sycl::event odd = queue.fill(memory + 1, Triple{{'a', 'b', 'c'}}, 2, cleared);
  const sycl::event unaligned = queue.fill(memory + 9, std::uint16_t{'x' + 256 * 'y'}, 2, cleared);
  std::string seen(16, ' ');
  queue.memcpy(seen.data(), memory, 16, {odd, unaligned}).wait();
  EXPECT_EQ(seen, ".abcabc..xyxy...");
  EXPECT_EQ(code_of([&] { queue.memset(memory, 0, 17); }), errc::invalid);
  sycl::free(memory, queue);
}

SYCL_TEST(SyclMemory, KnowsItsAllocations) {
  using sycl::usm::alloc;
  const sycl::context context = queue.get_context();
  for (const alloc kind : {alloc::host, alloc::device, alloc::shared}) {
    for (const size_t alignment : {8, 128, 4096}) {
      auto* const memory = sycl::aligned_alloc<char>(alignment, 10, queue, kind);
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(memory) % alignment, 0U);
      EXPECT_EQ(sycl::get_pointer_type(memory + 9, context), kind);
      EXPECT_EQ(sycl::get_pointer_type(memory, sycl::context()), alloc::unknown);
      sycl::free(memory, context);
      EXPECT_EQ(sycl::get_pointer_type(memory, context), alloc::unknown);
      EXPECT_EQ(code_of([&] { sycl::free(memory, context); }), errc::invalid);
    }
    EXPECT_EQ(sycl::malloc<double>(SIZE_MAX / 4, queue, kind), nullptr);
    EXPECT_EQ(sycl::aligned_alloc(3, 10, queue, kind), nullptr);
  }
}

}  // namespace dagwright::test
