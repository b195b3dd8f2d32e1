// The solvers against published results. Each experiment states its own bounds.

#include "experiments.hpp"
#include "support/devices.hpp"

namespace substep::test {
namespace {

class Validation : public testing::TestWithParam<validation::Experiment> {};

TEST_P(Validation, MeetsItsBounds) {
  const validation::Result result = GetParam().run(Compute(default_device()), validation::Scale::small);
  EXPECT_FALSE(result.findings.empty());
  for (const validation::Finding& finding : result.findings) {
    EXPECT_THAT(finding.value, testing::AllOf(testing::Ge(finding.least), testing::Le(finding.most))) << finding.what;
  }
}

INSTANTIATE_TEST_SUITE_P(Published, Validation, testing::ValuesIn(validation::all_experiments()),
                         [](const auto& experiment) {
                           std::string name = experiment.param.name;
                           std::erase(name, '-');
                           return name;
                         });

}  // namespace
}  // namespace substep::test
