#include "random_program.hpp"

#include <algorithm>
#include <numeric>
#include <sycl/sycl.hpp>

namespace dagwright::test {
namespace {

using Kind = RandomStep::Kind;

template <class From, class To>
DAGWRIGHT_KERNEL void mix(const From& from, const To& to, size_t size) {
  for (size_t index = 0; index < size; ++index) to[index] = 31 * to[index] + from[index] + 1;
}

Contents first_contents() {
  Contents data(RandomStep::buffers, std::vector<unsigned>(RandomStep::buffer_size));
  for (size_t index = 0; index < data.size(); ++index)
    std::iota(data[index].begin(), data[index].end(), static_cast<unsigned>(100 * index));
  return data;
}

/// A copy must not overlap itself, and a thread must not hold two accessors that conflict.
Kind legal_kind(const RandomStep& step) {
  const bool needs_two_buffers = step.kind == Kind::copy || step.kind == Kind::host_accessor;
  return needs_two_buffers && step.from.buffer == step.to.buffer ? Kind::kernel : step.kind;
}

struct View {
  View(sycl::buffer<unsigned>& whole, const RandomStep::Place& place, size_t size)
      : buffer(place.as_sub_buffer ? sycl::buffer<unsigned>(whole, place.offset, size) : whole),
        offset(place.as_sub_buffer ? 0 : place.offset) {}

  sycl::buffer<unsigned> buffer;
  sycl::id<1> offset;
};

void submit(sycl::handler& group, Kind kind, size_t size, View& source, View& target) {
  const sycl::accessor from(source.buffer, group, size, source.offset, sycl::read_only);
  if (kind == Kind::fill) return group.fill(sycl::accessor(target.buffer, group, size, target.offset), 7U);
  if (kind == Kind::copy)
    return group.copy(from, sycl::accessor(target.buffer, group, size, target.offset, sycl::write_only));
  const sycl::accessor to(target.buffer, group, size, target.offset);
  if (kind == Kind::host_task) return group.host_task([=] { mix(from, to, size); });
  group.single_task([=] DAGWRIGHT_KERNEL() { mix(from, to, size); });
}

}  // namespace

Contents run_with_sycl(const std::vector<RandomStep>& steps) {
  Contents data = first_contents();
  sycl::queue any_order;
  sycl::queue in_order{sycl::property::queue::in_order()};
  std::vector<sycl::buffer<unsigned>> buffers(data.begin(), data.end());
  for (const RandomStep& step : steps) {
    View source(buffers[step.from.buffer], step.from, step.size);
    View target(buffers[step.to.buffer], step.to, step.size);
    if (legal_kind(step) == Kind::host_accessor) {
      mix(sycl::host_accessor(source.buffer, step.size, source.offset, sycl::read_only),
          sycl::host_accessor(target.buffer, step.size, target.offset), step.size);
      continue;
    }
    (step.on_in_order_queue ? in_order : any_order).submit([&](sycl::handler& group) {
      submit(group, legal_kind(step), step.size, source, target);
    });
  }
  buffers.clear();
  return data;
}

Contents run_in_sequence(const std::vector<RandomStep>& steps) {
  Contents data = first_contents();
  for (const RandomStep& step : steps) {
    const unsigned* const from = &data[step.from.buffer][step.from.offset];
    unsigned* const to = &data[step.to.buffer][step.to.offset];
    if (legal_kind(step) == Kind::copy) {
      std::copy_n(from, step.size, to);
    } else if (legal_kind(step) == Kind::fill) {
      std::fill_n(to, step.size, 7U);
    } else {
      mix(from, to, step.size);
    }
  }
  return data;
}

}  // namespace dagwright::test
