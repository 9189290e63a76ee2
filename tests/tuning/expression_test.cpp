#include "tuning/expression/expression.hpp"

#include "common/expect.hpp"
#include "runner/mutation.hpp"
#include "support/text.hpp"
#include "tuning/expression/words.hpp"

namespace cukiln::tuning {
namespace {

using test::throws;

const Params kParams{{"N", Number(1000L)}, {"X", Number(2.0)}, {"T", "float"}, {"F", "1.5f"}};

std::string value_of(const std::string& text) { return spelled(evaluate(text, kParams)); }

bool is_refused(const std::string& text, std::string_view word) {
  return throws<ArgumentError>([&] { value_of(text); }, {word});
}

// The compiler is the reference.
#define EXPECT_AS_IN_C(...) EXPECT_EQ(as_real(evaluate(#__VA_ARGS__, {})), (__VA_ARGS__))
#pragma GCC diagnostic ignored "-Wparentheses"

TEST(Expression, FollowsThePrecedenceAndRoundingOfC) {
  EXPECT_AS_IN_C(2 + 3 * 4 - 10 / 3 % 2);
  EXPECT_AS_IN_C(1 << 2 + 1 | 6 & 3 ^ 16);
  EXPECT_AS_IN_C(-7 / 2 * 10 + -7 % 2);
  EXPECT_AS_IN_C(10 - 4 - 3 + ~5 + (-9 >> 1));
  EXPECT_AS_IN_C(7 / 2.0 + 1e-1 + .5 + 0x1e + 0b11 + 1'000 + 3UL);
  EXPECT_AS_IN_C((3 > 4 ? 1 : 2 <= 3 ? 7 : 9.0) / 2);
  EXPECT_EQ(value_of("0xFE+1--1"), "256");
  EXPECT_EQ(value_of("1 || 0 && 0"), "1");
  EXPECT_EQ(value_of("1 < 2 == !0"), "1");
}

TEST(Expression, HasParametersAndFunctions) {
  EXPECT_EQ(value_of("ceil_div(N, 256) * 100 + ceil_div(-7, 2)"), "397");
  EXPECT_EQ(value_of("min(N, 7, 9) + max(1, X) + F"), "10.5");
  EXPECT_EQ(value_of("N % X + ceil_div(1e3, 256.0)"), "4");
  EXPECT_EQ(value_of("2\u00A0*\u00A03"), "6");
}

TEST(Expression, KeepsAll64Bits) {
  EXPECT_EQ(value_of("9007199254740992 + 1"), "9007199254740993");
  EXPECT_EQ(value_of("9007199254740993.0"), "9007199254740993");
  EXPECT_EQ(value_of("-9223372036854775808"), "-9223372036854775808");
  EXPECT_EQ(value_of("0xFFFFFFFFFFFFFFFF"), "18446744073709551615");
}

TEST(Expression, RefusesWhatCLeavesUndefined) {
  for (const auto* text : {"1 / 0", "1 % 0", "ceil_div(1, 0)", "1.0 / 0"}) {
    EXPECT_TRUE(is_refused(text, "division by zero")) << text;
  }
  for (const auto* text : {"9223372036854775807 + 1", "1 << 63", "-9223372036854775808 / -1",
                           "-(-9223372036854775808)", "4294967296 * 4294967296", "1e308 * 10"}) {
    EXPECT_TRUE(is_refused(text, "overflows")) << text;
  }
  EXPECT_TRUE(is_refused("1 << 64", "0 to 63"));
  EXPECT_TRUE(is_refused("1.5 % 2", "1.5"));
}

TEST(Expression, SkippedBranchCannotFail) {
  EXPECT_EQ(value_of("N == 1000 || 1 / 0"), "1");
  EXPECT_EQ(value_of("0 && 1 / 0"), "0");
  EXPECT_EQ(value_of("N ? 5 : 1 / 0"), "5");
}

TEST(Expression, ErrorNamesTheCause) {
  EXPECT_TRUE(is_refused("n + 1", "did you mean 'N'"));
  EXPECT_TRUE(is_refused("ceildiv(1, 2)", "did you mean 'ceil_div'"));
  EXPECT_TRUE(is_refused("T * 2", "'float'"));
  EXPECT_TRUE(is_refused("1,5", "',5'"));
  EXPECT_TRUE(is_refused("010", "octal"));
  EXPECT_TRUE(is_refused("(1", "')'"));
  EXPECT_TRUE(is_refused("18446744073709551616", "64 bits"));
}

TEST(Expression, NestsUpToTheLimit) {
  const auto nested = [](int depth) { return formatted("{0:(>{1}}1{0:)>{1}}", "", depth); };
  EXPECT_EQ(value_of(nested(64)), "1");
  EXPECT_TRUE(is_refused(nested(65), "64 levels"));
  EXPECT_TRUE(is_refused(formatted("{:->100000}1", ""), "64 levels"));
}

std::pair<std::string, std::int64_t> random_expression(std::mt19937& random, int depth) {
  if (depth == 0) {
    const auto value = static_cast<std::int64_t>(random() % 41) - 20;
    return {std::to_string(value), value};
  }
  const auto [left, a] = random_expression(random, depth - 1);
  const auto [right, b] = random_expression(random, depth - 1);
  const std::pair<const char*, std::int64_t> results[] = {{"+", a + b},
                                                          {"-", a - b},
                                                          {"*", a * b},
                                                          {"^", a ^ b},
                                                          {"<", a < b},
                                                          {"&", a & b},
                                                          {"/", b != 0 ? a / b : 0},
                                                          {"%", b != 0 ? a % b : 0}};
  const auto& chosen = results[random() % (b != 0 ? 8 : 6)];
  return {formatted("({} {} {})", left, chosen.first, right), chosen.second};
}

TEST(Expression, RandomTreesHaveTheirValue) {
  std::mt19937 random(1);
  for (int n = 0; n < 1000; ++n) {
    const auto [text, value] = random_expression(random, 3);
    ASSERT_EQ(value_of(text), std::to_string(value)) << text;
  }
}

TEST(Expression, DamagedTextIsRefusedOrEvaluated) {
  const auto parse = [](const std::string& text) {
    interpolate(text, kParams);
    for (const auto name : names_in(text)) ASSERT_FALSE(name.empty());
  };
  const std::string text =
      "k<${T}, ${ceil_div(N, 0x10) << 2 > X ? -1.5e+3f : ~N % 7}> /* \"a\\\" */";
  EXPECT_GT(test::refused_mutations(text, 3000, parse), 500);
}

TEST(Interpolation, ReplacesExpressionsAndText) {
  EXPECT_EQ(interpolate("k<${T}, ${ N / 3 }, ${X}, ${F}> $x $${N}", kParams),
            "k<float, 333, 2.0, 1.5f> $x ${N}");
  EXPECT_TRUE(throws<ArgumentError>([] { interpolate("${N", kParams); }, {"closing"}));
}

TEST(Names, LeaveOutLiteralsCommentsAndMembers) {
  EXPECT_EQ(names_in("a::b[1e5f] + 'c' + t.x /* d */ + \"e\" // f\n g"),
            (std::vector<std::string_view>{"a::b", "t", "g"}));
  EXPECT_EQ(names_in("R\"(a\" b)\" + L'c' + p->q\n#if N"),
            (std::vector<std::string_view>{"p", "if", "N"}));
}

}  // namespace

}  // namespace cukiln::tuning
