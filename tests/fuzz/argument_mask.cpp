#include "dagwright/argument_mask.hpp"

#include "target.hpp"

void dagwright::fuzz::try_input(std::string_view input) {
  const std::vector<std::uint8_t> bytes(input.begin(), input.end());
  const auto mask = unless_refused("an argument mask", [&] { return decode_argument_mask(bytes); });
  if (!mask) return;
  require(mask->size() <= 8 * bytes.size(), "a mask is no larger than its bytes");
  require(decode_argument_mask(encode_argument_mask(*mask)) == *mask, "a mask reads back as it was written");
}
