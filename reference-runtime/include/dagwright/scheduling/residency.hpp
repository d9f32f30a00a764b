#pragma once

#include <cstdint>
#include <tuple>

#include "dagwright/scheduling/buffer_storage.hpp"
#include "dagwright/scheduling/range_map.hpp"
#include "dagwright/small_vector.hpp"

namespace dagwright {

/// A copy between the host and one context.
struct Move {
  ByteRange range;
  Location from;
  Location to;

  /// The end that is not the host, whose lanes carry the move.
  Location context() const { return to == Location::host ? from : to; }
};

using Moves = SmallVector<Move, 2>;

/// Which replicas of a buffer will be current once every command submitted so far has run.
class Residency {
 public:
  explicit Residency(const BufferStorage& storage);

  /// A quick way to know that `bring` has nothing to do.
  bool is_wholly_at(Location location) const {
    return current_.pieces().size() == 1 && (current_.pieces()[0].value >> index_of(location) & 1) != 0;
  }
  /// The moves, in order, that make `range` current at `location`. From now on it counts as current there.
  Moves bring(ByteRange range, Location location);
  void overwrite(ByteRange range, Location location);

  auto fields() const { return std::tie(current_); }

 private:
  RangeMap<std::uint64_t> current_;  ///< A bit for each location.
};

}  // namespace dagwright
