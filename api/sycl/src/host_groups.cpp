#include <sys/mman.h>

#include <boost/context/fiber.hpp>
#include <utility>
#include <vector>

#include "sycl/kernel/bodies.hpp"
#include "sycl/scheduling/device_info.hpp"

// The first work-item of a group to reach a barrier stays on the thread's stack, and gives each later one a
// fiber. At each of its barriers it runs them all as far as their next.
namespace sycl::detail {
namespace {

namespace fibers = boost::context;

constexpr size_t stack_bytes = size_t{256} << 10;
/// Keeps the tops of the stacks in different sets of the cache.
constexpr size_t stagger_bytes = 320;
constexpr size_t slot_bytes = stack_bytes + stagger_bytes;

struct StackSlot {
  fibers::stack_context allocate() const { return {stack_bytes, top}; }
  void deallocate(fibers::stack_context& /*stack*/) const {}

  void* top;
};

class GroupFibers {
 public:
  GroupFibers()
      : stacks_(mmap(nullptr, most_items_in_group * slot_bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0)) {
    if (stacks_ == MAP_FAILED) throw std::bad_alloc();
    // A huge page would make every stack resident in full.
    madvise(stacks_, most_items_in_group * slot_bytes, MADV_NOHUGEPAGE);
  }
  GroupFibers(const GroupFibers&) = delete;
  GroupFibers& operator=(const GroupFibers&) = delete;
  ~GroupFibers() { munmap(stacks_, most_items_in_group * slot_bytes); }

  void start(const host_group& group, size_t first) {
    for (size_t index = first; index < group.items; ++index) {
      const StackSlot slot{static_cast<char*>(stacks_) + (index + 1) * slot_bytes};
      waiting_.emplace_back(std::allocator_arg, slot, [this, &group, index](fibers::fiber&& caller) {
        leader_ = std::move(caller);
        group.run_item(group, index);
        return std::move(leader_);
      });
    }
  }

  bool is_on_fiber() const { return static_cast<bool>(leader_); }
  void yield() { leader_ = std::move(leader_).resume(); }

  /// Returns whether any work-item has not ended.
  bool run_round() {
    bool any_left = false;
    for (fibers::fiber& work_item : waiting_) {
      if (work_item) work_item = std::move(work_item).resume();
      any_left |= static_cast<bool>(work_item);
    }
    if (!any_left) waiting_.clear();
    return any_left;
  }

 private:
  void* stacks_;
  std::vector<fibers::fiber> waiting_;
  fibers::fiber leader_;
};

GroupFibers& own_fibers() {
  thread_local GroupFibers own;
  return own;
}

}  // namespace

void host_group_barrier(size_t local_linear_id) {
  host_group* const group = running_host_group;
  // In a hierarchical kernel one thread runs the whole group.
  if (group == nullptr) return;
  GroupFibers& own = own_fibers();
  if (own.is_on_fiber()) return own.yield();
  if (!std::exchange(group->has_fibers, true)) own.start(*group, local_linear_id + 1);
  own.run_round();
}

void finish_host_group() {
  while (own_fibers().run_round()) {
  }
}

}  // namespace sycl::detail
