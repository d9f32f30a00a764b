#include "dagwright/formats/expression.hpp"

#include <fmt/format.h>

#include <array>
#include <limits>

namespace dagwright::formats {

std::int64_t Expression::apply(Opcode opcode, std::int64_t left, std::int64_t right, const Place& place) {
  std::int64_t result = 0;
  switch (opcode) {
    case Opcode::add:
      if (__builtin_add_overflow(left, right, &result)) break;
      return result;
    case Opcode::subtract:
      if (__builtin_sub_overflow(left, right, &result)) break;
      return result;
    case Opcode::multiply:
      if (__builtin_mul_overflow(left, right, &result)) break;
      return result;
    case Opcode::divide:
    case Opcode::remainder:
      if (right == 0) fail(place, "division by zero");
      if (right == -1 && left == std::numeric_limits<std::int64_t>::min()) break;
      return opcode == Opcode::divide ? left / right : left % right;
    case Opcode::less:
      return left < right ? 1 : 0;
    case Opcode::less_or_equal:
      return left <= right ? 1 : 0;
    case Opcode::greater:
      return left > right ? 1 : 0;
    case Opcode::greater_or_equal:
      return left >= right ? 1 : 0;
    case Opcode::equal:
      return left == right ? 1 : 0;
    default:
      return left != right ? 1 : 0;
  }
  fail(place, "overflow: the result does not fit in 64 bits");
}

[[gnu::flatten]] std::int64_t Expression::run(std::span<const std::int64_t> indexes) const {
  // Each level of nesting holds at most one operand for each level of precedence, and a sign.
  std::array<std::int64_t, 4 * (max_nesting + 2)> stack;
  std::size_t size = 0;
  std::int64_t top = 0;
  for (const auto& [opcode, operand, has_right_operand] : program_) {
    if (has_right_operand) {
      top = apply(opcode, top, operand, place_);
    } else if (opcode > Opcode::index) {
      top = apply(opcode, stack[--size], top, place_);
    } else {
      stack[size++] = top;
      top = opcode == Opcode::index ? indexes[static_cast<std::size_t>(operand)] : operand;
    }
  }
  return top;
}

std::int64_t Expression::evaluate_within(std::int64_t low, std::int64_t high, std::string_view what,
                                         std::span<const std::int64_t> indexes) const {
  const std::int64_t value = evaluate(indexes);
  if (value < low || value > high)
    fail(place_, fmt::format("{} is {}, but must be from {} to {}", what, value, low, high));
  return value;
}

std::int64_t evaluate_time(const Expression& time, std::span<const std::int64_t> indexes) {
  const std::int64_t time_ns = time.evaluate(indexes);
  if (time_ns < 0) fail(time.place(), fmt::format("the time is negative: {} ns", time_ns));
  if (time_ns > max_time_ns) fail(time.place(), "the time is above the limit of 24 hours");
  return time_ns;
}

bool parse_flag(std::string_view text, const Place& place, std::string_view what) {
  if (text == "true" || text == "True" || text == "TRUE") return true;
  if (text == "false" || text == "False" || text == "FALSE") return false;
  fail(place, fmt::format("{} must be true or false, not {}", what, quoted(text)));
}

std::string exact_time(std::int64_t time_ns) {
  constexpr std::int64_t thousand = 1000;
  if (time_ns < thousand) return fmt::format("{} ns", time_ns);
  const bool whole_us = time_ns % thousand == 0 && time_ns >= thousand * thousand;
  const std::int64_t thousandths = whole_us ? time_ns / thousand : time_ns;
  std::string number = fmt::format("{}.{:03}", thousandths / thousand, thousandths % thousand);
  number.erase(number.find_last_not_of('0') + 1);
  if (number.back() == '.') number.pop_back();
  return number + (whole_us ? " ms" : " us");
}

}  // namespace dagwright::formats
