#pragma once

#include <atomic>

#include "dagwright/seams/guarded.hpp"

namespace dagwright {

/// A sequentially consistent integer or flag.
template <class T>
class Atomic {
 public:
  explicit Atomic(Platform& platform, T value = {})
      : value_(value), attachment_(platform, SharedContents::of(*this)) {}

  T load() {
    const Step step(attachment_);
    return value_.load();
  }

  /// A load with no step of the search before it, for a value whose races with its readers need no proof.
  T glance() const {
    if (attachment_.interleaver != nullptr) attachment_.interleaver->glance(attachment_.id);
    return value_.load();
  }

  void store(T value) {
    const Step step(attachment_);
    value_.store(value);
  }

  T fetch_add(T amount) {
    const Step step(attachment_);
    return value_.fetch_add(amount);
  }

  void write_state(StateWriter& writer) const { writer(value_.load()); }

 private:
  /// To an interleaver, an atomic operation is a critical section of its own.
  class Step {
   public:
    explicit Step(const Attachment& attachment) : attachment_(attachment) {
      if (attachment_.interleaver != nullptr) attachment_.interleaver->lock(attachment_.id);
    }
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;
    ~Step() {
      if (attachment_.interleaver != nullptr) attachment_.interleaver->unlock(attachment_.id);
    }

   private:
    const Attachment& attachment_;
  };

  std::atomic<T> value_;
  Attachment attachment_;
};

}  // namespace dagwright
