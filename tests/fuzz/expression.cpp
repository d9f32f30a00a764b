#include "dagwright/formats/expression.hpp"

#include <array>

#include "target.hpp"

namespace dagwright::fuzz {
namespace {

using Values = std::array<std::int64_t, 2>;

const formats::Place place = formats::Place::named("input");

formats::Scope scope_with_indexes() {
  return {{{"n", {1000, 0}}, {"pause", {5000, 1}}, {"least", {INT64_MIN, 0}}}, {{"part", 0.25}}, {"i", "j"}};
}

/// The same names, as params, so that the parser does all the arithmetic.
formats::Scope scope_with_params(const Values& values) {
  formats::Scope scope = scope_with_indexes();
  for (std::size_t index = 0; index < values.size(); ++index)
    scope.params[scope.indexes[index]] = {values[index]};
  scope.indexes.clear();
  return scope;
}

void compare_with_folding(std::string_view text, decltype(&formats::parse_time) parse) {
  const auto played = unless_refused("input: ", [&] { return parse(text, place, scope_with_indexes()); });
  if (!played) return;
  for (const Values values : {Values{0, 1}, Values{7, -1}, Values{INT64_MAX, 3}}) {
    const auto value = unless_refused("input: ", [&] { return played->evaluate(values); });
    const auto folded =
        unless_refused("input: ", [&] { return parse(text, place, scope_with_params(values)).evaluate(); });
    require(!folded || value == folded, "an index gives what a param of the same value does");
  }
}

}  // namespace

void try_input(std::string_view input) {
  compare_with_folding(input, formats::parse_number);
  compare_with_folding(input, formats::parse_time);
  if (const auto time_ns =
          unless_refused("input: ", [&] { return evaluate_time(parse_time(input, place)); })) {
    require(parse_time(formats::exact_time(*time_ns), place).evaluate() == *time_ns,
            "a time reads back as it was written");
  }
}

}  // namespace dagwright::fuzz
