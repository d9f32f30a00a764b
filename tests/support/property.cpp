#include "support/property.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <cstdlib>
#include <sstream>

namespace dagwright::test {
namespace {

int number_from_environment(const char* name) {
  const char* const text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  return text != nullptr ? std::stoi(text) : 1;
}

}  // namespace

int test_scale() { return number_from_environment("DAGWRIGHT_TEST_SCALE"); }

void check_property(int count, const std::function<void()>& property) {
  rc::detail::TestParams params;
  params.seed = number_from_environment("DAGWRIGHT_TEST_SEED");
  params.maxSuccess = count * test_scale();
  rc::detail::TestListenerAdapter silent;
  const rc::detail::TestResult result =
      rc::detail::checkTestable([&] { property(); }, rc::detail::TestMetadata{}, params, silent);
  if (result.is<rc::detail::SuccessResult>()) return;
  std::ostringstream message;
  printResultMessage(result, message);
  ADD_FAILURE() << message.str();
}

}  // namespace dagwright::test
