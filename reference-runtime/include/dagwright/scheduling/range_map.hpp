#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "dagwright/command.hpp"

namespace dagwright {

/// A value for every byte of a buffer, kept for each of the pieces into which its accesses have cut it.
template <class T>
class RangeMap {
 public:
  struct Piece {
    ByteRange range;
    T value;

    auto fields() const { return std::tie(range, value); }
  };

  RangeMap(std::size_t size, T initial) { pieces_.push_back({{0, size}, std::move(initial)}); }

  /// The pieces that make up exactly `range`, valid until the next call.
  std::span<Piece> cut(ByteRange range) {
    if (range.begin == 0 && range.end == pieces_.back().range.end) return pieces_;
    return cut_part(range);
  }

  /// Makes `range` one piece, and returns its value for the caller to overwrite.
  T& merge(ByteRange range) {
    const std::span<Piece> parts = cut(range);
    const auto first = pieces_.begin() + (parts.data() - pieces_.data());
    first->range = range;
    if (parts.size() > 1) pieces_.erase(first + 1, first + std::ssize(parts));
    return first->value;
  }

  std::span<const Piece> pieces() const { return pieces_; }
  auto fields() const { return std::tie(pieces_); }

 private:
  [[gnu::noinline]] std::span<Piece> cut_part(ByteRange range) {
    const std::size_t first = split_at(range.begin);
    const std::size_t last = split_at(range.end);
    return std::span(pieces_).subspan(first, last - first);
  }

  /// Returns the index of the piece that begins at `offset`.
  std::size_t split_at(std::size_t offset) {
    auto piece = std::partition_point(pieces_.begin(), pieces_.end(),
                                      [&](const Piece& candidate) { return candidate.range.end <= offset; });
    if (piece != pieces_.end() && piece->range.begin < offset) {
      Piece upper{{offset, piece->range.end}, piece->value};
      piece->range.end = offset;
      piece = pieces_.insert(piece + 1, std::move(upper));
    }
    return static_cast<std::size_t>(piece - pieces_.begin());
  }

  std::vector<Piece> pieces_;
};

}  // namespace dagwright
