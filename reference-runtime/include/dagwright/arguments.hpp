#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "dagwright/error.hpp"
#include "dagwright/small_vector.hpp"

namespace dagwright {

/// The arguments of a kernel or host task, by value. A buffer arrives as a pointer to its data.
class Arguments {
 public:
  /// What CUDA allows; a device may allow less.
  static constexpr std::size_t max_bytes = 32'760;

  template <class T>
  void add(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>, "an argument is copied byte by byte");
    add_bytes(&value, sizeof(T), std::is_pointer_v<T>);  // NOLINT(bugprone-sizeof-expression)
  }

  [[gnu::always_inline]] void add_bytes(const void* bytes, std::size_t size, bool is_pointer = false) {
    if (size == 0 || size > max_bytes - byte_size()) refuse_size();
    slots_.push_back({static_cast<std::uint16_t>(words_.size()), static_cast<std::uint16_t>(size & size_mask),
                      is_pointer});
    std::memcpy(words_.extend((size + word_bytes - 1) / word_bytes), bytes, size);
  }

  /// `T` must be the type that was added, or a pointer for a buffer.
  template <class T>
  T get(std::size_t index) const {
    constexpr std::size_t bytes = sizeof(T);  // NOLINT(bugprone-sizeof-expression)
    if (index >= count() || size(index) != bytes) throw InputError("no argument has that index and size");
    T value;
    std::memcpy(&value, data(index), bytes);
    return value;
  }

  /// `T` must have the size of the type that was added.
  template <class T>
  void set(std::size_t index, T value) {
    std::memcpy(&words_[slots_[index].first_word], &value,
                sizeof value);  // NOLINT(bugprone-sizeof-expression)
  }
  void set_pointer(std::size_t index, void* pointer) { set(index, pointer); }

  /// Drops the arguments whose index `unwanted` picks, and closes up the rest.
  template <class Predicate>
  void erase_if(const Predicate& unwanted) {
    std::size_t slots = 0;
    std::size_t words = 0;
    for (std::size_t index = 0; index < count(); ++index) {
      if (unwanted(index)) continue;
      Slot slot = slots_[index];
      const std::size_t first_word = std::exchange(slot.first_word, static_cast<std::uint16_t>(words));
      for (std::size_t word = 0; word * word_bytes < slot.size; ++word)
        words_[words++] = words_[first_word + word];
      slots_[slots++] = slot;
    }
    slots_.truncate(slots);
    words_.truncate(words);
  }

  std::size_t count() const { return slots_.size(); }
  const void* data(std::size_t index) const { return &words_[slots_[index].first_word]; }
  std::size_t size(std::size_t index) const { return slots_[index].size; }
  bool is_pointer(std::size_t index) const { return slots_[index].is_pointer; }
  std::size_t byte_size() const { return words_.size() * word_bytes; }

 private:
  static constexpr std::size_t word_bytes = sizeof(std::uint64_t);

  static constexpr std::uint16_t size_mask = 0x7fff;

  [[noreturn, gnu::noinline]] static void refuse_size() {
    throw InputError("an argument is empty, or the arguments exceed 32,760 bytes");
  }

  struct Slot {
    std::uint16_t first_word;
    std::uint16_t size : 15;
    bool is_pointer : 1;
  };

  SmallVector<std::uint64_t, 8> words_;
  SmallVector<Slot, 8> slots_;
};

}  // namespace dagwright
