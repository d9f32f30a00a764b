#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <utility>

#include "dagwright/formats/expression.hpp"

namespace dagwright::formats {
namespace {

using Opcode = Expression::Opcode;

struct Unit {
  const char* name;
  std::int64_t factor;
  int time_power;
};

// The micro sign, the Greek mu, and the capital of both.
constexpr std::array<std::string_view, 3> micro_signs{"\u00b5", "\u03bc", "\u039c"};

// None differs from another only by letter case: there are no bits, and no megaseconds.
constexpr std::array<Unit, 11> units{{{"ns", 1, 1},
                                      {"us", 1'000, 1},
                                      {"ms", 1'000'000, 1},
                                      {"s", 1'000'000'000, 1},
                                      {"B", 1, 0},
                                      {"KiB", 1 << 10, 0},
                                      {"MiB", 1 << 20, 0},
                                      {"GiB", 1 << 30, 0},
                                      {"kB", 1'000, 0},
                                      {"MB", 1'000'000, 0},
                                      {"GB", 1'000'000'000, 0}}};

struct Operator {
  std::string_view token;
  Opcode opcode;
  int precedence;
};

constexpr int tightest = 2;
// A token comes before any that is a prefix of it.
constexpr std::array<Operator, 11> operators{{{"<=", Opcode::less_or_equal, 0},
                                              {">=", Opcode::greater_or_equal, 0},
                                              {"==", Opcode::equal, 0},
                                              {"!=", Opcode::not_equal, 0},
                                              {"<", Opcode::less, 0},
                                              {">", Opcode::greater, 0},
                                              {"+", Opcode::add, 1},
                                              {"-", Opcode::subtract, 1},
                                              {"*", Opcode::multiply, 2},
                                              {"/", Opcode::divide, 2},
                                              {"%", Opcode::remainder, 2}}};

constexpr std::size_t max_expression_bytes = std::size_t{64} << 10;
constexpr int max_time_power = 8;

/// The bytes of the space that `text` begins with, or 0. Typeset text has no-break and thin ones before
/// units.
std::size_t leading_space(std::string_view text) {
  if (text.empty()) return 0;
  if (const auto byte = static_cast<unsigned char>(text.front()); byte < 0x80)
    return std::isspace(byte) != 0 ? 1 : 0;
  for (const std::string_view space : {"\u00a0", "\u2009", "\u202f"}) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
/// Bytes past ASCII count as letters, so that names may have accents.
bool is_letter(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return std::isalpha(byte) != 0 || letter == '_' || byte >= 0x80;
}

}  // namespace

bool is_identifier(std::string_view text) {
  return !text.empty() && is_letter(text.front()) &&
         std::ranges::all_of(text, [](char letter) { return is_letter(letter) || is_digit(letter); });
}

bool is_name(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char letter) {
    return is_letter(letter) || is_digit(letter) || letter == '-' || letter == '.';
  });
}

/// Recursive descent, folding constants and tracking the power of time as it goes.
class ExpressionParser {
 public:
  struct Value {
    Expression expression;
    int time_power = 0;

    bool divided = false;

    /// A plain 0 needs no unit. A quotient that merely rounds to it is more likely a mistake.
    bool is_zero() const {
      return time_power == 0 && !divided && expression.is_constant() && expression.evaluate() == 0;
    }
  };

  ExpressionParser(std::string_view text, const Place& place, const Scope& scope)
      : text_(text), rest_(text), place_(place), scope_(scope) {}

  Value parse() {
    if (text_.size() > max_expression_bytes)
      refuse(fmt::format("longer than the limit of {} KiB", max_expression_bytes >> 10));
    if (text_.contains(',')) refuse("a comma is not part of a number; write 1.5 or 1000");
    Value value = binary(0);
    if (!rest_.empty()) refuse("unexpected " + quoted(rest_));
    value.expression.place_ = place_;
    return value;
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    fail(place_, fmt::format("in {}: {}", quoted(text_), cause));
  }

 private:
  void skip_space() {
    while (const std::size_t bytes = leading_space(rest_)) rest_.remove_prefix(bytes);
  }

  bool accept(std::string_view token) {
    skip_space();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  template <class Predicate>
  std::string_view take_while(const Predicate& wanted) {
    std::size_t length = 0;
    while (length < rest_.size() && wanted(rest_[length]) && leading_space(rest_.substr(length)) == 0)
      ++length;
    return std::exchange(rest_, rest_.substr(length)).substr(0, length);
  }

  std::string_view word() {
    skip_space();
    if (rest_.empty() || !is_letter(rest_.front())) return {};
    return take_while([](char letter) { return is_letter(letter) || is_digit(letter); });
  }

  Value binary(int precedence) {
    const auto operand = [&] { return precedence == tightest ? signed_operand() : binary(precedence + 1); };
    Value left = operand();
    for (;;) {
      const auto* const found = std::ranges::find_if(operators, [&](const Operator& candidate) {
        return candidate.precedence == precedence && accept(candidate.token);
      });
      if (found == operators.end()) return left;
      left = combine(found->opcode, std::move(left), operand());
    }
  }

  Value signed_operand() {
    if (++nesting_ > Expression::max_nesting)
      refuse(fmt::format("nested deeper than the limit of {}", Expression::max_nesting));
    Value value = accept("-")   ? combine(Opcode::subtract, {}, signed_operand())
                  : accept("+") ? signed_operand()
                                : primary();
    --nesting_;
    return value;
  }

  Value primary() {
    if (accept("(")) {
      Value inner = binary(0);
      if (!accept(")")) refuse("a ')' is missing");
      return combine(Opcode::multiply, std::move(inner), unit());
    }
    if (!rest_.empty() && (is_digit(rest_.front()) || rest_.front() == '.')) return literal();
    const std::string_view name = word();
    if (name.empty())
      refuse(rest_.empty() ? "it ends where a number or name is expected" : "unexpected " + quoted(rest_));
    Value named = variable(name);
    return combine(Opcode::multiply, std::move(named), unit());
  }

  Value literal() {
    const std::string_view whole = take_while(is_digit);
    std::string_view fraction;
    if (rest_.starts_with('.')) {
      rest_.remove_prefix(1);
      fraction = take_while(is_digit);
    }
    if (whole.empty() && fraction.empty()) refuse("unexpected '.'");
    const Value scale = unit();
    const std::int64_t factor = scale.expression.evaluate();
    std::int64_t value = 0;
    for (const char digit : whole)
      value = checked(Opcode::add, checked(Opcode::multiply, value, 10), digit - '0');
    // Horner's rule from the last digit keeps the fraction exact, in tenths, without overflow.
    std::int64_t tenths = 0;
    for (auto digit = fraction.rbegin(); digit != fraction.rend(); ++digit)
      tenths = tenths / 10 + (*digit - '0') * factor;
    if (factor == 1 && scale.time_power == 0 && fraction.find_first_not_of('0') != std::string_view::npos) {
      refuse("numbers are whole; a decimal needs a unit, as in 1.5 us");
    }
    return {Expression(checked(Opcode::add, checked(Opcode::multiply, value, factor), (tenths + 5) / 10)),
            scale.time_power};
  }

  /// 1 if no unit follows.
  Value unit() {
    const std::string_view name = word();
    if (name.empty()) return {Expression(1), 0};
    std::string ascii(name);
    for (const std::string_view sign : micro_signs) {
      if (name.starts_with(sign)) ascii.replace(0, sign.size(), "u");
    }
    for (const Unit& candidate : units) {
      if (strcasecmp(ascii.c_str(), candidate.name) == 0)
        return {Expression(candidate.factor), candidate.time_power};
    }
    std::array<std::string_view, units.size()> known;
    std::ranges::transform(units, known.begin(), [](const Unit& each) { return each.name; });
    refuse(fmt::format("unknown unit {}; the units are {}", quoted(name), fmt::join(known, " ")));
  }

  Value variable(std::string_view name) const {
    if (const auto index = std::ranges::find(scope_.indexes, name); index != scope_.indexes.end()) {
      Value value;
      value.expression.program_ = {{Opcode::index, index - scope_.indexes.begin()}};
      return value;
    }
    if (const auto param = scope_.params.find(name); param != scope_.params.end()) {
      return {Expression(param->second.value), param->second.time_power};
    }
    if (scope_.fractions.contains(name))
      refuse(quoted(name) + " is a decimal with no unit, which only a kernel's share can be");
    std::vector<std::string> known;
    std::ranges::copy_if(scope_.indexes, std::back_inserter(known), is_identifier);
    for (const auto& param : scope_.params) known.push_back(param.first);
    refuse(unknown("param or index", name, known));
  }

  std::int64_t checked(Opcode opcode, std::int64_t left, std::int64_t right) const {
    return Expression::apply(opcode, left, right, place_);
  }

  int time_power_of(Opcode opcode, const Value& left, const Value& right) const {
    if (opcode == Opcode::multiply) return left.time_power + right.time_power;
    if (opcode == Opcode::divide) return left.time_power - right.time_power;
    if (left.time_power != right.time_power && !left.is_zero() && !right.is_zero()) {
      refuse("it mixes a time with a number that has no unit of time");
    }
    if (opcode >= Opcode::less) return 0;
    return left.time_power != 0 ? left.time_power : right.time_power;
  }

  Value combine(Opcode opcode, Value left, const Value& right) const {
    left.time_power = time_power_of(opcode, left, right);
    if (std::abs(left.time_power) > max_time_power)
      refuse("it multiplies or divides too many times by a time");
    left.divided |= right.divided || opcode == Opcode::divide;
    Expression& result = left.expression;
    const Expression& other = right.expression;
    if (other.is_constant() && other.constant_ == 1 && opcode == Opcode::multiply) return left;
    if (result.is_constant() && other.is_constant()) {
      result.constant_ = checked(opcode, result.constant_, other.constant_);
      return left;
    }
    if (result.is_constant()) result.program_.push_back({Opcode::constant, result.constant_});
    result.program_.insert(result.program_.end(), other.program_.begin(), other.program_.end());
    result.program_.push_back({opcode, other.constant_, other.is_constant()});
    return left;
  }

  std::string_view text_;
  std::string_view rest_;
  const Place& place_;
  const Scope& scope_;
  std::size_t nesting_ = 0;
};

Expression parse_number(std::string_view text, const Place& place, const Scope& scope) {
  ExpressionParser parser(text, place, scope);
  ExpressionParser::Value value = parser.parse();
  if (value.time_power != 0) parser.refuse("a number or size is expected here, not a time");
  return std::move(value.expression);
}

Expression parse_time(std::string_view text, const Place& place, const Scope& scope) {
  ExpressionParser parser(text, place, scope);
  ExpressionParser::Value value = parser.parse();
  if (value.time_power != 1 && !value.is_zero()) {
    parser.refuse(value.time_power == 0 ? "a time needs a unit: ns, us, ms or s"
                                        : "the units do not make a time; write (n / 2) ms, not n / 2 ms");
  }
  return std::move(value.expression);
}

Quantity parse_quantity(std::string_view text, const Place& place, const Scope& scope) {
  const ExpressionParser::Value value = ExpressionParser(text, place, scope).parse();
  return {value.expression.evaluate(), value.time_power};
}

}  // namespace dagwright::formats
