#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

namespace dagwright {

/// An unbounded FIFO between one writer and one reader at a time, who take no lock.
template <class T>
class AppendLog {
 public:
  AppendLog() = default;
  AppendLog(const AppendLog&) = delete;
  AppendLog& operator=(const AppendLog&) = delete;
  ~AppendLog() {
    for (Chunk* chunk = oldest_; chunk != nullptr;) delete std::exchange(chunk, chunk->next);
    delete spare_.load();
  }

  void push(const T& value) {
    const std::uint64_t count = pushed_.load(std::memory_order_relaxed);
    newest_->items[count % chunk_size] = value;
    if ((count + 1) % chunk_size == 0) grow();
    pushed_.store(count + 1, std::memory_order_release);
  }

  /// Any thread may ask.
  std::uint64_t pushed() const { return pushed_.load(std::memory_order_acquire); }

  // For the reader.
  std::uint64_t popped() const { return popped_; }
  bool empty() const { return popped_ == pushed(); }
  const T& front() const { return oldest_->items[popped_ % chunk_size]; }
  void pop(std::size_t count = 1) {
    for (std::size_t passed = (popped_ % chunk_size + count) / chunk_size; passed != 0; --passed) shrink();
    popped_ += count;
  }

 private:
  static constexpr std::size_t chunk_size = 256;

  struct Chunk {
    std::array<T, chunk_size> items;
    Chunk* next = nullptr;
  };

  [[gnu::noinline]] void grow() {
    Chunk* const spare = spare_.exchange(nullptr);
    newest_ = newest_->next = spare != nullptr ? spare : new Chunk;
    newest_->next = nullptr;
  }

  [[gnu::noinline]] void shrink() { delete spare_.exchange(std::exchange(oldest_, oldest_->next)); }

  Chunk* newest_ = new Chunk;
  std::atomic<std::uint64_t> pushed_{0};
  std::atomic<Chunk*> spare_{nullptr};
  Chunk* oldest_ = newest_;
  std::uint64_t popped_ = 0;
};

}  // namespace dagwright
