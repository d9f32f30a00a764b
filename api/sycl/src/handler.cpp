#include "sycl/scheduling/handler.hpp"

#include <fmt/format.h>

#include <cstring>

#include "command_draft.hpp"
#include "failure.hpp"
#include "session.hpp"
#include "usm.hpp"

namespace sycl {
namespace {

/// What this thread is copying a kernel or host task into.
struct Capture {
  detail::command_draft* draft = nullptr;
  bool is_for_host_task = false;
  bool has_groups = false;
};
constinit thread_local Capture capturing;

/// The shortest length that a driver can fill with and that the pattern repeats; 0 if there is none.
std::uint32_t period_of(const void* pattern, size_t bytes) {
  for (const std::uint32_t period : {1U, 2U, 4U}) {
    if (bytes % period == 0 &&
        std::memcmp(pattern, static_cast<const char*>(pattern) + period, bytes - period) == 0)
      return period;
  }
  return 0;
}

}  // namespace

handler::capture::capture(detail::command_draft& draft, purpose given) {
  capturing = {&draft, given == for_host_task, given == for_kernel_with_groups};
}

handler::capture::~capture() { capturing = {}; }

void* detail::address_if_captured(buffer_state* buffer) {
  if (capturing.draft == nullptr || buffer == nullptr) return nullptr;
  capturing.draft->note_captured(*buffer);
  if (capturing.is_for_host_task || !buffer->range) return host_address_of(*buffer);
  return allocating([&] { return buffer->range->address_on({}); });
}

bool detail::capture_local_memory() {
  if (capturing.draft != nullptr && !capturing.has_groups)
    fail(errc::kernel_argument, "only a kernel with work-groups can use a local accessor");
  return capturing.draft != nullptr;
}

void detail::require(handler& group, const buffer_use& use) { group.draft({}).require(use); }

unsigned detail::reserve_local_memory(handler& group, size_t bytes, size_t alignment) {
  return group.draft({}).reserve_local_memory(bytes, alignment);
}

void handler::depends_on(detail::events earlier) {
  for (const event& given : earlier) draft_.follow(given);
}

void handler::ext_oneapi_barrier() { draft_.set_barrier(true); }

void handler::ext_oneapi_barrier(detail::events earlier) {
  depends_on(earlier);
  draft_.set_barrier(false);
}

void handler::check_group_size(size_t items) {
  if (items == 0 || items > detail::most_items_in_group) {
    throw exception(errc::nd_range, fmt::format("a work-group has from 1 to {} work-items, not {}",
                                                detail::most_items_in_group, items));
  }
}

void handler::set_kernel(detail::kernel_type& type, const void* body, size_t units, size_t group_threads) {
  draft_.set_kernel(type, body, units, group_threads);
}

void handler::set_host_task(detail::host_work* work) {
  draft_.set_host_task(std::unique_ptr<detail::host_work>(work));
}

void handler::set_copy(const detail::memory_end& from, const detail::memory_end& to, size_t bytes) {
  draft_.set_copy(from, to, bytes);
}

bool handler::set_fill(const detail::memory_end& to, size_t bytes, const void* pattern,
                       size_t pattern_bytes) {
  if (bytes == 0) return false;
  if (to.buffer == nullptr && detail::kind_of(to.pointer) == usm::alloc::unknown) {
    if (to.pointer == nullptr || !device_reaches(to))
      detail::fail(errc::invalid, "a fill needs a buffer or a USM allocation");
    return false;
  }
  const std::uint32_t period = period_of(pattern, pattern_bytes);
  const size_t start = to.buffer != nullptr ? read(*to.buffer->range).range.begin + to.offset
                                            : reinterpret_cast<std::uintptr_t>(to.pointer);
  if (period == 0 || start % period != 0) return false;
  std::uint32_t value = 0;
  std::memcpy(&value, pattern, period);
  draft_.set_fill(to, bytes, value, period);
  return true;
}

void handler::set_update_host() {
  host_task([] {});
}

void handler::set_nothing() { draft_.set_nothing(); }

void handler::keep_until_complete(std::shared_ptr<const void> memory) {
  draft_.keep_until_complete(std::move(memory));
}

bool handler::device_reaches(const detail::memory_end& end) {
  return end.buffer != nullptr || !detail::Session::get().is_on_gpu() ||
         detail::kind_of(end.pointer) != usm::alloc::unknown;
}

}  // namespace sycl
