// Usage: count_mismatches DTYPE <VALUES
// Applies the GPU's default rule of comparison on the CPU, for a test that computes with NumPy.
// VALUES has the results and then as many expected values, all as complex128.
#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include "tuning/compare.hpp"

int main(int argc, char** argv) {
  using namespace cukiln::tuning::device;
  const std::map<std::string, Real> reals{{"float8_e4m3fn", Real::float8_e4m3fn},
                                          {"float8_e5m2", Real::float8_e5m2},
                                          {"float16", Real::float16},
                                          {"bfloat16", Real::bfloat16},
                                          {"float32", Real::float32},
                                          {"float64", Real::float64}};
  if (argc != 2) return 2;
  const Real real = reals.at(argv[1]);
  std::vector<Value> values;
  for (Value value; std::fread(&value, sizeof value, 1, stdin) == 1;) values.push_back(value);
  const auto count = static_cast<long long>(values.size() / 2);
  const auto expected = [&](long long at) { return values.at(count + at); };

  Survey survey;
  for (long long at = 0; at < count; ++at) add_to_survey(survey, real, values[at], expected(at));
  const Rule rule = default_rule(real, survey);
  int mismatches = 0;
  for (long long at = 0; at < count; ++at) {
    if (!matches(rule, values[at], expected, count, at)) ++mismatches;
  }
  std::printf("%d\n", mismatches);
  return 0;
}
