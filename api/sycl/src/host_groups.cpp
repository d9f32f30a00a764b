#include <sys/mman.h>

#include <boost/context/fiber.hpp>
#include <utility>
#include <vector>

#include "sycl/kernel/bodies.hpp"
#include "sycl/scheduling/device_info.hpp"

// The first work-item of a group to reach a barrier stays on the thread's stack, and gives each later one a
// fiber. From then on a work-item at a barrier passes the thread to the next one, in a ring.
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
    parked_.resize(1);
    for (size_t index = first; index < group.items; ++index) {
      const StackSlot slot{static_cast<char*>(stacks_) + (index + 1) * slot_bytes};
      parked_.emplace_back(std::allocator_arg, slot, [this, &group, index](fibers::fiber&& last) {
        parked_[previous_] = std::move(last);
        group.run_item(group, index);
        advance();
        return std::move(parked_[current_]);
      });
    }
  }

  /// Returns when it is this work-item's turn again; false, and at once, if all the others have ended.
  bool pass_on() {
    if (!advance()) return false;
    fibers::fiber last = std::move(parked_[current_]).resume();
    parked_[previous_] = std::move(last);
    return true;
  }

 private:
  bool advance() {
    previous_ = current_;
    do {
      if (++current_ == parked_.size()) current_ = 0;
    } while (!parked_[current_] && current_ != previous_);
    return current_ != previous_;
  }

  void* stacks_;
  std::vector<fibers::fiber> parked_;  ///< Empty for the running work-item, and for those that have ended.
  size_t current_ = 0;
  size_t previous_ = 0;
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
  if (!std::exchange(group->has_fibers, true)) own.start(*group, local_linear_id + 1);
  own.pass_on();
}

void finish_host_group() {
  while (own_fibers().pass_on()) {
  }
}

}  // namespace sycl::detail
