#pragma once

#include "sycl/kernel/atomic_operations.hpp"
#include "sycl/kernel/item.hpp"

namespace sycl {
namespace detail {

/// On the host: the local memory of the work-group that this thread runs.
inline thread_local unsigned char* host_local_memory = nullptr;
/// On the host: returns once the work-group's other work-items have called it too, or have ended.
void host_group_barrier(size_t local_linear_id);

DAGWRIGHT_KERNEL inline unsigned char* local_memory() {
#ifdef __CUDA_ARCH__
  extern __shared__ __align__(128) unsigned char shared[];
  return shared;
#else
  return host_local_memory;
#endif
}

}  // namespace detail

template <int Dimensions = 1>
class group {
 public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  DAGWRIGHT_KERNEL group(detail::internal /*key*/, const id_type& index, const range_type& groups,
                         const range_type& local_range, const id_type& local_id = {})
      : index_(index), groups_(groups), local_range_(local_range), local_id_(local_id) {}

  DAGWRIGHT_KERNEL id_type get_group_id() const noexcept { return index_; }
  DAGWRIGHT_KERNEL size_t get_group_id(int dimension) const noexcept { return index_[dimension]; }
  DAGWRIGHT_KERNEL size_t operator[](int dimension) const noexcept { return index_[dimension]; }
  DAGWRIGHT_KERNEL size_t get_group_linear_id() const noexcept { return detail::linear(index_, groups_); }
  DAGWRIGHT_KERNEL range_type get_group_range() const noexcept { return groups_; }
  DAGWRIGHT_KERNEL size_t get_group_range(int dimension) const noexcept { return groups_[dimension]; }
  DAGWRIGHT_KERNEL size_t get_group_linear_range() const noexcept { return groups_.size(); }
  DAGWRIGHT_KERNEL id_type get_local_id() const noexcept { return local_id_; }
  DAGWRIGHT_KERNEL size_t get_local_id(int dimension) const noexcept { return local_id_[dimension]; }
  DAGWRIGHT_KERNEL size_t get_local_linear_id() const noexcept {
    return detail::linear(local_id_, local_range_);
  }
  DAGWRIGHT_KERNEL range_type get_local_range() const noexcept { return local_range_; }
  DAGWRIGHT_KERNEL size_t get_local_range(int dimension) const noexcept { return local_range_[dimension]; }
  DAGWRIGHT_KERNEL size_t get_local_linear_range() const noexcept { return local_range_.size(); }
  DAGWRIGHT_KERNEL range_type get_max_local_range() const noexcept { return local_range_; }
  DAGWRIGHT_KERNEL bool leader() const noexcept { return get_local_linear_id() == 0; }

  template <class Function>
  DAGWRIGHT_KERNEL void parallel_for_work_item(const Function& function) const {
    detail::for_each_index(local_range_, 0, local_range_.size(),
                           [&](const id_type& local) { function(item_at(local, local_range_, local)); });
  }
  template <class Function>
  DAGWRIGHT_KERNEL void parallel_for_work_item(range_type logical, const Function& function) const {
    detail::for_each_index(logical, 0, logical.size(), [&](const id_type& local) {
      function(item_at(local, logical, local % local_range_));
    });
  }

  // The spellings of SYCL 1.2.1.
  DAGWRIGHT_KERNEL id_type get_id() const noexcept { return index_; }
  DAGWRIGHT_KERNEL size_t get_id(int dimension) const noexcept { return index_[dimension]; }
  DAGWRIGHT_KERNEL size_t get_linear_id() const noexcept { return get_group_linear_id(); }
  DAGWRIGHT_KERNEL range_type get_global_range() const noexcept { return groups_ * local_range_; }
  DAGWRIGHT_KERNEL size_t get_global_range(int dimension) const noexcept {
    return get_global_range()[dimension];
  }
  template <access_mode = access_mode::read_write>
  DAGWRIGHT_KERNEL void mem_fence(access::fence_space /*space*/ = {}) const {
    atomic_fence(memory_order::acq_rel, memory_scope::work_group);
  }

  DAGWRIGHT_KERNEL bool operator==(const group& other) const {
    return index_ == other.index_ && groups_ == other.groups_ && local_range_ == other.local_range_;
  }

 private:
  DAGWRIGHT_KERNEL h_item<Dimensions> item_at(const id_type& local, const range_type& logical,
                                              const id_type& physical) const {
    return {{},
            {{}, index_ * local_range_ + physical, get_global_range()},
            {{}, local, logical},
            {{}, physical, local_range_}};
  }

  id_type index_;
  range_type groups_;
  range_type local_range_;
  id_type local_id_;
};

template <class T>
struct is_group : std::false_type {};
template <int Dimensions>
struct is_group<group<Dimensions>> : std::true_type {};
template <class T>
inline constexpr bool is_group_v = is_group<T>::value;

template <int Dimensions>
DAGWRIGHT_KERNEL void group_barrier([[maybe_unused]] const group<Dimensions>& members,
                                    memory_scope scope = memory_scope::work_group) {
  if (scope > memory_scope::work_group) atomic_fence(memory_order::acq_rel, scope);
#ifdef __CUDA_ARCH__
  __syncthreads();
#else
  detail::host_group_barrier(members.get_local_linear_id());
#endif
}

template <int Dimensions = 1>
class nd_item {
 public:
  static constexpr int dimensions = Dimensions;

  DAGWRIGHT_KERNEL nd_item(detail::internal /*key*/, const group<Dimensions>& own,
                           const id<Dimensions>& offset)
      : group_(own), offset_(offset) {}

  DAGWRIGHT_KERNEL id<Dimensions> get_global_id() const noexcept { return position() + offset_; }
  DAGWRIGHT_KERNEL size_t get_global_id(int dimension) const noexcept { return get_global_id()[dimension]; }
  DAGWRIGHT_KERNEL size_t get_global_linear_id() const noexcept {
    return detail::linear(position(), get_global_range());
  }
  DAGWRIGHT_KERNEL range<Dimensions> get_global_range() const noexcept { return group_.get_global_range(); }
  DAGWRIGHT_KERNEL size_t get_global_range(int dimension) const noexcept {
    return get_global_range()[dimension];
  }
  DAGWRIGHT_KERNEL id<Dimensions> get_local_id() const noexcept { return group_.get_local_id(); }
  DAGWRIGHT_KERNEL size_t get_local_id(int dimension) const noexcept {
    return group_.get_local_id(dimension);
  }
  DAGWRIGHT_KERNEL size_t get_local_linear_id() const noexcept { return group_.get_local_linear_id(); }
  DAGWRIGHT_KERNEL range<Dimensions> get_local_range() const noexcept { return group_.get_local_range(); }
  DAGWRIGHT_KERNEL size_t get_local_range(int dimension) const noexcept {
    return group_.get_local_range(dimension);
  }
  DAGWRIGHT_KERNEL group<Dimensions> get_group() const noexcept { return group_; }
  DAGWRIGHT_KERNEL size_t get_group(int dimension) const noexcept { return group_[dimension]; }
  DAGWRIGHT_KERNEL size_t get_group_linear_id() const noexcept { return group_.get_group_linear_id(); }
  DAGWRIGHT_KERNEL range<Dimensions> get_group_range() const noexcept { return group_.get_group_range(); }
  DAGWRIGHT_KERNEL size_t get_group_range(int dimension) const noexcept {
    return group_.get_group_range(dimension);
  }
  DAGWRIGHT_KERNEL id<Dimensions> get_offset() const noexcept { return offset_; }
  DAGWRIGHT_KERNEL nd_range<Dimensions> get_nd_range() const noexcept {
    return {get_global_range(), get_local_range(), offset_};
  }

  // The spellings of SYCL 1.2.1.
  DAGWRIGHT_KERNEL void barrier(access::fence_space /*space*/ = {}) const { group_barrier(group_); }
  template <access_mode = access_mode::read_write>
  DAGWRIGHT_KERNEL void mem_fence(access::fence_space space = {}) const {
    group_.mem_fence(space);
  }

  DAGWRIGHT_KERNEL bool operator==(const nd_item& other) const {
    return group_ == other.group_ && get_global_id() == other.get_global_id();
  }

 private:
  DAGWRIGHT_KERNEL id<Dimensions> position() const {
    return group_.get_group_id() * get_local_range() + get_local_id();
  }

  group<Dimensions> group_;
  id<Dimensions> offset_;
};

/// A value for each work-item of `parallel_for_work_group`.
template <class T, int Dimensions = 1>
class private_memory {
 public:
  DAGWRIGHT_KERNEL private_memory(const group<Dimensions>& members)
      : values_(new T[members.get_local_linear_range()]) {}
  private_memory(const private_memory&) = delete;
  private_memory& operator=(const private_memory&) = delete;
  DAGWRIGHT_KERNEL ~private_memory() { delete[] values_; }

  DAGWRIGHT_KERNEL T& operator()(const h_item<Dimensions>& work_item) {
    return values_[work_item.get_physical_local().get_linear_id()];
  }

 private:
  T* values_;
};

}  // namespace sycl
