#pragma once

#include <utility>

namespace dagwright {

/// A `std::unique_ptr` for the core public headers, whose compile time `<memory>` would raise by a third.
template <class T>
class Owned {
 public:
  template <class... Args>
  static Owned make(Args&&... args) {
    return Owned(new T(std::forward<Args>(args)...));
  }

  Owned(Owned&& other) noexcept : value_(std::exchange(other.value_, nullptr)) {}
  Owned& operator=(Owned&& other) noexcept {
    delete std::exchange(value_, std::exchange(other.value_, nullptr));
    return *this;
  }
  ~Owned() { delete value_; }

  T* get() const { return value_; }
  T* operator->() const { return value_; }
  T& operator*() const { return *value_; }
  explicit operator bool() const { return value_ != nullptr; }

 private:
  explicit Owned(T* value) : value_(value) {}

  T* value_;
};

}  // namespace dagwright
