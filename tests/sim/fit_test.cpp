#include "dagwright/models/fit.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <algorithm>
#include <numeric>

#include "dagwright/models/cost_model.hpp"
#include "support/property.hpp"
#include "support/scenarios.hpp"

namespace dagwright::test {
namespace {

using testing::DoubleNear;

Numbers small_numbers(std::size_t count) {
  const auto whole =
      *rc::gen::container<std::vector<int>>(count, rc::gen::resize(100, rc::gen::inRange(-9, 10)));
  return {whole.begin(), whole.end()};
}

TEST(NonNegativeLeastSquares, MeetsTheConditionsOfAnOptimum) {
  check_property(500, [] {
    const auto columns = *rc::gen::inRange<std::size_t>(1, 8);
    std::vector<Numbers> rows(*rc::gen::inRange<std::size_t>(1, 12));
    for (Numbers& row : rows) row = small_numbers(columns);
    const Numbers target = small_numbers(rows.size());
    const Numbers x = non_negative_least_squares(rows, target);
    for (std::size_t column = 0; column < columns; ++column) {
      double slope = 0;
      for (std::size_t row = 0; row < rows.size(); ++row)
        slope += rows[row][column] *
                 (std::inner_product(x.begin(), x.end(), rows[row].begin(), 0.0) - target[row]);
      RC_ASSERT(x[column] >= 0);
      RC_ASSERT(slope > -1e-5 && (x[column] == 0 || slope < 1e-5));
    }
  });
}

TEST(Fit, FindsCostsThroughAMaximumAndShrugsOffAnOutlier) {
  const auto times = [](const Numbers& x) {
    return Numbers{std::max(x[0], x[1]), x[0] + x[1],     3 * x[0] + x[2],
                   x[1] + 2 * x[2],      x[0] + 5 * x[2], x[0] + x[1] + x[2]};
  };
  FitProblem problem{{100, 100, 100}, times({3000, 700, 0}), Numbers(6, 1)};
  problem.measured.back() *= 2;
  problem.predict = [&](std::vector<Numbers> sets) {
    std::ranges::transform(sets, sets.begin(), times);
    return sets;
  };
  EXPECT_THAT(fit(problem),
              testing::ElementsAre(DoubleNear(3000, 60), DoubleNear(700, 30), DoubleNear(0, 15)));
}

TEST(ModelFile, ReadsBackAsItWasWritten) {
  CostModel model = load_model("h100-opencl");
  model.description = "a \"quoted\": #name\nof {two} lines, and µ";
  model.unmeasured.clear();
  const TemporaryFolder folder;
  const CostModel read = load_model(folder.write("model.yaml", file_text(model)));
  EXPECT_EQ(read.description, model.description);
  EXPECT_EQ(file_text(read), file_text(model));
}

}  // namespace
}  // namespace dagwright::test
