#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <type_traits>

namespace dagwright {

/// A vector of plain values that allocates only past `InlineCount`, so that a submission usually does not.
/// It is ours because public headers include no third-party library.
template <class T, std::uint32_t InlineCount>
class SmallVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  SmallVector() noexcept {}  // NOLINT(modernize-use-equals-default): `= default` would zero the storage.
  SmallVector(const SmallVector& other) { append(other); }
  SmallVector(SmallVector&& other) noexcept { take(other); }
  SmallVector& operator=(const SmallVector& other) {
    if (this != &other) {
      clear();
      append(other);
    }
    return *this;
  }
  SmallVector& operator=(SmallVector&& other) noexcept {
    if (this != &other) {
      release();
      take(other);
    }
    return *this;
  }
  ~SmallVector() { release(); }

  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }
  T& operator[](std::size_t index) { return data()[index]; }
  const T& operator[](std::size_t index) const { return data()[index]; }
  T& back() { return data()[size_ - 1]; }
  const T& back() const { return data()[size_ - 1]; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  void push_back(T value) { *extend(1) = value; }
  void truncate(std::size_t size) { size_ = static_cast<std::uint32_t>(size); }
  void pop_back() { --size_; }
  void clear() { size_ = 0; }

  /// Adds `count` uninitialised elements and returns the first.
  T* extend(std::size_t count) {
    if (size_ + count > capacity_) [[unlikely]]
      grow(2 * (size_ + count));
    T* const first = end();
    size_ += static_cast<std::uint32_t>(count);
    return first;
  }

 private:
  T* local() { return reinterpret_cast<T*>(local_); }
  bool spilled() const { return capacity_ > InlineCount; }

  void append(const SmallVector& other) {
    std::memcpy(static_cast<void*>(extend(other.size_)), other.data(), other.size_ * sizeof(T));
  }

  [[gnu::noinline]] void grow(std::size_t capacity) {
    auto* const heap = static_cast<T*>(::operator new(capacity * sizeof(T)));
    std::memcpy(static_cast<void*>(heap), data(), size_ * sizeof(T));
    release();
    data_ = heap;
    capacity_ = static_cast<std::uint32_t>(capacity);
  }

  void take(SmallVector& other) {
    if (other.size_ != 0) std::memcpy(local_, other.local_, sizeof local_);
    data_ = other.spilled() ? other.data_ : local();
    other.data_ = other.local();
    size_ = other.size_;
    capacity_ = other.capacity_;
    other.size_ = 0;
    other.capacity_ = InlineCount;
  }

  void release() {
    if (spilled()) ::operator delete(data_);
  }

  T* data_ = local();
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = InlineCount;
  alignas(T) std::byte local_[InlineCount * sizeof(T)];
};

}  // namespace dagwright
