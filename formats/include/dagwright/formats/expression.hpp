#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dagwright/formats/place.hpp"

namespace dagwright::formats {

/// A checked 64-bit integer expression over loop indexes. Params are folded in when it is parsed.
class Expression {
 public:
  enum class Opcode : std::uint8_t {
    constant,
    index,
    add,
    subtract,
    multiply,
    divide,
    remainder,
    less,
    less_or_equal,
    greater,
    greater_or_equal,
    equal,
    not_equal,
  };

  Expression() = default;
  explicit Expression(std::int64_t constant) : constant_(constant) {}

  /// Throws `InputError` on overflow or division by zero.
  std::int64_t evaluate(std::span<const std::int64_t> indexes = {}) const {
    return is_constant() ? constant_ : run(indexes);
  }
  /// Also throws if the result is not from `low` to `high`; `what` names it in the message.
  std::int64_t evaluate_within(std::int64_t low, std::int64_t high, std::string_view what,
                               std::span<const std::int64_t> indexes = {}) const;

  bool is_constant() const { return program_.empty(); }
  const Place& place() const { return place_; }

 private:
  friend class ExpressionParser;

  struct Instruction {
    Opcode opcode;
    std::int64_t operand;
    bool has_right_operand = false;  ///< Else an operator takes both from the stack.
  };

  static constexpr std::size_t max_nesting = 32;
  static std::int64_t apply(Opcode opcode, std::int64_t left, std::int64_t right, const Place& place);
  std::int64_t run(std::span<const std::int64_t> indexes) const;

  std::int64_t constant_ = 0;
  std::vector<Instruction> program_;  ///< In postfix order.
  Place place_;
};

/// The value of a param. Times are nanoseconds, and sizes are plain numbers of bytes.
struct Quantity {
  std::int64_t value = 0;
  int time_power = 0;
};

/// The names that an expression may use.
struct Scope {
  std::map<std::string, Quantity, std::less<>> params;
  std::map<std::string, double, std::less<>>
      fractions;                                     ///< Params between 0 and 1, which no expression can use.
  std::vector<std::string> indexes;                  ///< Outermost loop first; empty for a loop without one.
  std::set<std::string, std::less<>> real_params{};  ///< Those whose default is a fraction.
};

/// The longest time that any one step or cost may take: a day.
inline constexpr std::int64_t max_time_ns = 86'400'000'000'000;

Expression parse_number(std::string_view text, const Place& place, const Scope& scope = {});
/// Anything but 0 needs a unit.
Expression parse_time(std::string_view text, const Place& place, const Scope& scope = {});
/// Either of the two, with no loop indexes.
Quantity parse_quantity(std::string_view text, const Place& place, const Scope& scope);

/// Throws `InputError` if the time is negative or above the limit.
std::int64_t evaluate_time(const Expression& time, std::span<const std::int64_t> indexes = {});

bool parse_flag(std::string_view text, const Place& place, std::string_view what);
/// Letters, digits and underscores: what an expression can name.
bool is_identifier(std::string_view text);
/// Like an identifier, but hyphens and dots are fine too, and so is a digit first.
bool is_name(std::string_view text);

/// Exactly, in the largest unit that takes at most three decimals.
std::string exact_time(std::int64_t time_ns);

}  // namespace dagwright::formats
