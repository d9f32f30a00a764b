#pragma once

#include <cstdint>
#include <string>
#include <tuple>

#include "dagwright/seams/guarded.hpp"

namespace dagwright {

/// A reader-writer lock with a stated preference, which the standard one leaves open and on which progress
/// can depend. It only excludes: the data still belongs in `Guarded` or `Atomic`.
class SharedMutex {
 public:
  enum class Preference : std::uint8_t { readers, writers };

  SharedMutex(Platform& platform, Preference preference)
      : preference_(preference), state_(platform), changed_(platform) {}

  void lock();
  void unlock();
  void lock_shared();
  void unlock_shared();

  /// How it is held. Only for a `Sketcher`.
  std::string describe() const;

 private:
  struct State {
    std::uint32_t readers = 0;
    std::uint32_t waiting_writers = 0;
    bool writer = false;

    auto fields() const { return std::tie(readers, waiting_writers, writer); }
  };

  Preference preference_;
  Guarded<State> state_;
  Condition changed_;
};

}  // namespace dagwright
