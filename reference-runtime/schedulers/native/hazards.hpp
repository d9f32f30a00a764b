#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include "dagwright/command.hpp"
#include "dagwright/scheduling/range_map.hpp"
#include "dagwright/scheduling/residency.hpp"
#include "node_table.hpp"

namespace dagwright::native {

/// The users of one buffer that a new access may have to follow.
class Hazards {
 public:
  explicit Hazards(std::size_t size) : users_(size, {}) {}

  /// Two accesses conflict unless both only read. A reader also follows the move that fetched its replica.
  void collect(ByteRange range, AccessMode mode, Location location, Frontier& dependencies);

  void note_read(ByteRange range, Completion reader, NodeTable& nodes);
  void note_write(ByteRange range, Completion writer);
  /// A move counts as a reader: the replica that it overwrites is stale, so nothing still uses it.
  void note_move(const Move& move, Completion mover, NodeTable& nodes);

  Frontier all_users() const;

  auto fields() const { return std::tie(users_); }

 private:
  struct Arrival {
    Location location;
    Completion mover;

    auto fields() const { return std::tie(location, mover); }
  };

  /// The last writer, and all that came since.
  struct Users {
    Completion writer;
    Frontier readers;
    SmallVector<Arrival, 1> arrivals;

    auto fields() const { return std::tie(writer, readers, arrivals); }
  };

  RangeMap<Users> users_;
};

}  // namespace dagwright::native
