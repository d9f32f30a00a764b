#include "dagwright/argument_mask.hpp"

#include <climits>
#include <string>

#include "dagwright/error.hpp"

namespace dagwright {
namespace {

constexpr std::size_t header_bytes = 8;

}  // namespace

ArgumentMask decode_argument_mask(std::span<const std::uint8_t> bytes) {
  if (bytes.empty()) return {};
  if (bytes.size() < header_bytes) throw InputError("an argument mask is shorter than its 8-byte header");
  std::uint64_t count = 0;
  for (std::size_t byte = 0; byte < header_bytes; ++byte)
    count |= std::uint64_t{bytes[byte]} << CHAR_BIT * byte;
  const std::span<const std::uint8_t> bits = bytes.subspan(header_bytes);
  if (count > CHAR_BIT * bits.size()) {
    throw InputError("an argument mask counts " + std::to_string(count) + " bits, but only " +
                     std::to_string(CHAR_BIT * bits.size()) + " follow");
  }
  ArgumentMask mask(count);
  for (std::size_t bit = 0; bit < count; ++bit)
    mask[bit] = (bits[bit / CHAR_BIT] >> bit % CHAR_BIT & 1U) != 0;
  return mask;
}

std::vector<std::uint8_t> encode_argument_mask(const ArgumentMask& mask) {
  std::vector<std::uint8_t> bytes(header_bytes + (mask.size() + CHAR_BIT - 1) / CHAR_BIT);
  for (std::size_t byte = 0; byte < header_bytes; ++byte)
    bytes[byte] = static_cast<std::uint8_t>(std::uint64_t{mask.size()} >> CHAR_BIT * byte);
  for (std::size_t bit = 0; bit < mask.size(); ++bit) {
    if (mask[bit]) bytes[header_bytes + bit / CHAR_BIT] |= static_cast<std::uint8_t>(1U << bit % CHAR_BIT);
  }
  return bytes;
}

}  // namespace dagwright
