#pragma once

#include <cstddef>

#include "dagwright/scheduling/lane_timeline.hpp"
#include "dagwright/small_vector.hpp"

namespace dagwright {

/// At most one position a lane, since a later one stands for all before it.
class Positions {
 public:
  /// Returns whether it added anything.
  bool add(Position position) {
    for (Position& known : positions_) {
      if (known.lane != position.lane) continue;
      const bool later = position.sequence > known.sequence;
      if (later) known.sequence = position.sequence;
      return later;
    }
    positions_.push_back(position);
    return true;
  }

  const Position* begin() const { return positions_.begin(); }
  const Position* end() const { return positions_.end(); }
  std::size_t size() const { return positions_.size(); }
  bool empty() const { return positions_.empty(); }
  void pop_back() { positions_.pop_back(); }
  void clear() { positions_.clear(); }

 private:
  SmallVector<Position, 3> positions_;
};

}  // namespace dagwright
