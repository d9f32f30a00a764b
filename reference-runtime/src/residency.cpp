#include "dagwright/scheduling/residency.hpp"

#include <bit>

namespace dagwright {
namespace {

constexpr std::uint64_t bit(Location location) { return std::uint64_t{1} << index_of(location); }

/// Every replica is allocated zeroed, so a buffer that starts at zero is current everywhere.
constexpr std::uint64_t everywhere = ~std::uint64_t{0};

void append(Moves& moves, const Move& move) {
  if (!moves.empty() && moves.back().from == move.from && moves.back().range.end == move.range.begin &&
      moves.back().to == move.to) {
    moves.back().range.end = move.range.end;
  } else {
    moves.push_back(move);
  }
}

}  // namespace

Residency::Residency(const BufferStorage& storage)
    : current_(storage.size(), storage.has_host_data() ? bit(Location::host) : everywhere) {}

Moves Residency::bring(ByteRange range, Location location) {
  Moves moves;
  const auto pieces = current_.cut(range);
  for (auto& [piece, current] : pieces) {
    if ((current & (bit(location) | bit(Location::host))) != 0) continue;
    append(moves, {piece, static_cast<Location>(std::countr_zero(current)), Location::host});
    current |= bit(Location::host);
  }
  for (auto& [piece, current] : pieces) {
    if ((current & bit(location)) != 0) continue;
    append(moves, {piece, Location::host, location});
    current |= bit(location);
  }
  return moves;
}

void Residency::overwrite(ByteRange range, Location location) { current_.merge(range) = bit(location); }

}  // namespace dagwright
