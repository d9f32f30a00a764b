#include "hazards.hpp"

namespace dagwright::native {

void Hazards::collect(ByteRange range, AccessMode mode, Location location, Frontier& dependencies) {
  for (const auto& [piece, users] : users_.cut(range)) {
    dependencies.add(users.writer);
    if (writes(mode)) {
      dependencies.add(users.readers);
      continue;
    }
    for (const Arrival& arrival : users.arrivals) {
      if (arrival.location == location) dependencies.add(arrival.mover);
    }
  }
}

void Hazards::note_read(ByteRange range, Completion reader, NodeTable& nodes) {
  for (auto& [piece, users] : users_.cut(range)) nodes.add_to(users.readers, reader);
}

void Hazards::note_write(ByteRange range, Completion writer) {
  Users& users = users_.merge(range);
  users.writer = writer;
  users.readers.clear();
  users.arrivals.clear();
}

void Hazards::note_move(const Move& move, Completion mover, NodeTable& nodes) {
  note_read(move.range, mover, nodes);
  for (auto& [piece, users] : users_.cut(move.range)) users.arrivals.push_back({move.to, mover});
}

Frontier Hazards::all_users() const {
  Frontier all;
  for (const auto& [piece, users] : users_.pieces()) {
    all.add(users.writer);
    all.add(users.readers);
  }
  return all;
}

}  // namespace dagwright::native
