#include "ptx/instrument/instrument.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <tuple>

#include "ptx/instrument/ordering.hpp"
#include "ptx/lexer.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace cukiln::ptx {
namespace {

constexpr std::string_view kPreamble = ".version 7.0\n.target sm_75\n.address_size 64\n";

std::string module_with(std::string_view body, std::string_view before = {}) {
  return formatted("{}{}.entry k() {{\n{}\n}}\n", kPreamble, before, body);
}

Instrumented instrumented(std::string_view body, std::string_view before = {}) {
  return instrument(module_with(body, before), kPreamble);
}

Effect effect_in(std::string_view text) {
  return effect_of(Instruction(read_statements(text).at(0)));
}

std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  Lexer lexer(text);
  for (auto token = lexer.next(); !token.empty(); token = lexer.next()) tokens.push_back(token);
  return tokens;
}

TEST(Effect, FollowsTheStateSpaceAndTheModifiers) {
  const std::pair<const char*, Effect> cases[] = {
      {"ld.shared::cta.u32 a, [b];", Effect::none},
      {"@!p ld.global.L2::128B.u32 a, [b];", Effect::load},
      {"st.volatile.u8 [a], b;", Effect::store},
      {"st.relaxed.gpu.u8 [a], b;", Effect::atomic_store},
      {"atom.exch.b32 a, [b], c;", Effect::atomic_store},
      {"red.global.add.f32 [a], b;", Effect::atomic_update},
      {"cp.async.cg.shared.global [a], [b], 16;", Effect::copy},
      {"cp.async.wait_all;", Effect::none},
      {"cp.async.bulk.prefetch.L2.global [a], 16;", Effect::none},
      {"cp.async.bulk.shared::cluster.global [a], [b], 16, [c];", Effect::opaque_read},
      {"cp.reduce.async.bulk.global.shared::cta.add.u32 [a], [b], 16;", Effect::opaque_write},
      {"st.global.v4.b64 [a], {b, _, c, d};", Effect::opaque_write},
      {"wmma.store.d.sync.aligned.row.m16n16k16.f32 [a], {b};", Effect::opaque_write},
      {"wmma.load.a.sync.aligned.row.m16n16k16.shared.f16 {a}, [b];", Effect::none},
      {"tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned "
       "[a], [b], 128;",
       Effect::opaque_write},
      {"tensormap.replace.tile.rank.shared::cta.b1024.b32 [a], 1;", Effect::none},
      {"multimem.cp.async.bulk.global.shared::cta.bulk_group [a], [b], 16;", Effect::opaque_write},
      {"unheard_of.shared.global a, b;", Effect::opaque_write},
      {"unheard_of.u32 a, [b];", Effect::opaque_write},
      {"sust.b.1d.b32.trap [a, {b}], {c};", Effect::opaque_write},
      {"cvta.to.global.u64 a, b;", Effect::none},
      {"prefetch.global.L2 [a];", Effect::none},
      {"fence.proxy.async.global;", Effect::none},
      {"mbarrier.init.b64 [a], 1;", Effect::none},
      {"mov.u64 a, table[2];", Effect::none},
      {"barrier.cta.sync.aligned 0;", Effect::block_barrier},
      {"bar.red.or.pred a, 0, !b;", Effect::block_barrier},
      {"bar.red.or.pred a, 0, 64, b;", Effect::group_barrier},
      {"bar.sync 1, 64;", Effect::group_barrier},
      {"barrier.cluster.arrive.release;", Effect::none},
      {"barrier.cluster.wait.acquire;", Effect::cluster_barrier}};
  for (const auto& [text, effect] : cases) EXPECT_EQ(effect_in(text), effect) << text;
}

TEST(Ordering, FollowsTheSemanticsAndTheScope) {
  const std::tuple<const char*, std::optional<Reach>, bool> cases[] = {
      {"membar.cta;", Reach::block, false},
      {"membar.gl;", Reach::grid, false},
      {"fence.acq_rel.cluster;", Reach::cluster, false},
      {"fence.sys;", Reach::grid, false},
      {"fence.acquire.gpu;", {}, false},
      {"fence.proxy.async;", {}, false},
      {"fence.mbarrier_init.release.cluster;", {}, false},
      {"tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu [a], [b], 128;",
       {},
       false},
      {"atom.acq_rel.add.u32 a, [b], 1;", Reach::grid, true},
      {"atom.shared.add.u32 a, [b], 1;", {}, true},
      {"red.add.u32 [b], 1;", {}, false},
      {"st.release.cta.u32 [a], b;", Reach::block, false},
      {"ld.volatile.u32 a, [b];", {}, true},
      {"ld.global.u32 a, [b];", {}, false},
      {"mbarrier.arrive.shared::cta.b64 a, [b];", Reach::block, false},
      {"mbarrier.arrive.shared::cluster.b64 _, [b];", Reach::cluster, false},
      {"mbarrier.try_wait.parity.b64 p, [b], 0;", {}, true},
      {"barrier.cluster.arrive;", Reach::cluster, false},
      {"barrier.cluster.arrive.relaxed;", {}, false},
      {"barrier.cluster.wait;", {}, true},
      {"barrier.arrive 1, 64;", {}, false}};
  for (const auto& [text, releases, observes] : cases) {
    const Ordering ordering = ordering_of(Instruction(read_statements(text).at(0)));
    EXPECT_EQ(ordering.releases, releases) << text;
    EXPECT_EQ(ordering.observes, observes) << text;
  }
}

TEST(Instrument, OnlyCodeWithAFenceHasHooksForOrdering) {
  const std::string body = "barrier.cluster.arrive; atom.global.add.u32 a, [b], 1;";
  EXPECT_FALSE(contains(instrumented(body).text, "cukiln_check_observe"));
  const auto fenced = instrumented(body + "membar.cta; st.u32 [a], 1;");
  EXPECT_PRED2(contains, fenced.text, "cukiln_check_fenced_store");
  EXPECT_TRUE(fenced.has_fences);
  EXPECT_PRED2(contains, fenced.text,
               "[%cukiln_at], 1;\ncall cukiln_check_observe, (%cukiln_at, 0, 4);");
  EXPECT_PRED2(contains, fenced.text, "call cukiln_check_release, (0, 0);\n}\nmembar.cta;");
}

TEST(Instrument, APredicatedStoreIsSkippedWithItsHook) {
  EXPECT_PRED2(contains, instrumented("@!p st.v2.u16 [a+-4], {b, c};").text,
               "{\n@p bra $cukiln_skip;\n.reg .b64 %cukiln_at;\nmov.u64 %cukiln_at, a;\n"
               "add.s64 %cukiln_at, %cukiln_at, 0+-4;\n.param .align 16 .b8 cukiln_value[32];\n"
               "st.param.u16 [cukiln_value+0], b;\nst.param.u16 [cukiln_value+2], c;\n"
               "call (%cukiln_at), cukiln_check_store, (%cukiln_at, 0, 1, 4, 0, cukiln_value);\n"
               "st.v2.u16 [%cukiln_at], {b, c};\n$cukiln_skip:\n}");
}

TEST(Instrument, ANameMeansItsInnermostDeclaration) {
  const auto code = instrumented(
      ".shared .u32 x;\nst.u32 [x], 1;\n{ .reg .u64 y, x;\nst.u32 [x], 2; }\nst.u32 [x], 3;");
  ASSERT_EQ(code.sites.size(), 1);
  EXPECT_EQ(code.sites[0].ptx_line, 8);
}

TEST(Instrument, ASiteHasTheCallsThatItWasInlinedThrough) {
  const auto code = instrumented(
      ".loc 1 7 3\n.loc 2 20 5, function_name $a, inlined_at 1 7 3\n"
      ".loc 2 30 1, function_name $b+4, inlined_at 2 20 5 st.u32 [a], 1;\n.loc 1 0 0\nst.u8 [a], "
      "1;",
      ".file 1 \"k.cu\"\n.file 2 \"a b.h\", 0, 0\n");
  ASSERT_EQ(code.sites.size(), 2);
  const std::vector<SourceLine> lines{{"a b.h", 30}, {"a b.h", 20}, {"k.cu", 7}};
  EXPECT_TRUE(code.sites[0].source_lines == lines);
  EXPECT_TRUE(code.sites[1].source_lines == lines);
  EXPECT_TRUE(!code.sites[0].is_line_guessed && code.sites[1].is_line_guessed);
  EXPECT_EQ(code.writers.size(), 1);
  EXPECT_EQ(code.narrowest_write, 1);
}

TEST(Instrument, EscapesInAFilesNameAreUndone) {
  const auto code = instrumented(".loc 1 7 3\nst.u32 [a], 1;", R"(.file 1 "\303\251\\123\k.cu" )");
  EXPECT_EQ(code.sites.at(0).source_lines.at(0).file, R"(é\123\k.cu)");
}

TEST(Instrument, OnlyGlobalVariablesThatTheCodeNamesAreListed) {
  const auto code = instrumented("ld.u32 a, [used]; ld.u32 a, [fixed];",
                                 ".global .u32 used[3] = {1, 2}, idle;\n.const .u32 fixed;\n");
  ASSERT_EQ(code.variables.size(), 1);
  EXPECT_EQ(code.variables[0].symbol, "used");
  EXPECT_EQ(code.variables[0].bytes, 12);
  EXPECT_FALSE(code.has_other_memory);
}

TEST(Instrument, CallsOfCodeFromElsewhereAreUnhooked) {
  const char* declared = ".extern .func (.param .b32 r) vprintf();\n.extern .func other();\n";
  EXPECT_TRUE(instrumented("call (r), vprintf, ();", declared).unhooked.empty());
  const auto code = instrumented("call.uni other;", declared);
  ASSERT_EQ(code.unhooked.size(), 1);
  EXPECT_EQ(code.unhooked[0].opcode, "call other");
  EXPECT_TRUE(code.has_other_memory);
}

TEST(Instrument, ACallThroughAPointerIsUnhookedIfItMayLeaveTheModule) {
  const auto unhooked_calls = [](const char* declared) {
    const auto code = instrumented("call (r), %f, (a), prototype;", declared);
    return std::ranges::count(code.unhooked, Effect::opaque_write, &Site::effect);
  };
  EXPECT_EQ(unhooked_calls(".extern .func vprintf();\n"), 0);
  EXPECT_EQ(unhooked_calls(".extern .func other();\n"), 1);
  EXPECT_EQ(unhooked_calls(".extern .global .u64 pointer;\n"), 1);
}

TEST(Instrument, AKernelWithoutHooksLeavesNoTrace) {
  const auto code = instrument(
      ".entry idle() { st.u8 [a], 1; bar.sync 0; sust.b.1d.b32.trap [s, {x}], {v}; }"
      ".func f() { st.u32 [a], 1; }",
      "", {{"idle", {.gets_hooks = false}}});
  ASSERT_EQ(code.sites.size(), 1);
  EXPECT_EQ(code.narrowest_write, 4);
  EXPECT_TRUE(code.unhooked.empty() && !code.has_block_barriers);
}

TEST(Instrument, TheHigherVersionAndTargetWin) {
  const auto text = instrument(".version 8.0 .target sm_90a, debug .address_size 64",
                               ".version 8.10 .target sm_75 .address_size 64")
                        .text;
  EXPECT_TRUE(text.starts_with(".version 8.10\n.target sm_90a\n.address_size 64\n")) << text;
}

TEST(Instrument, AKernelsOwnBoundsWinOverARegisterLimitThatIsNotStrict) {
  const auto text = instrument(".entry a() {} .entry b() .maxntid 64 {} .entry c() .maxntid 64 {}",
                               "", {{"a", {true, 64}}, {"b", {true, 40}}, {"c", {true, 32, true}}})
                        .text;
  EXPECT_PRED2(contains, text, ".entry a()\n.maxnreg 64\n{");
  EXPECT_FALSE(contains(text, ".maxnreg 40"));
  EXPECT_PRED2(contains, text, ".maxnreg 32");
}

TEST(InstrumentProperty, LayoutAndCommentsChangeNoSite) {
  const auto text = read_text_file(KERNELS_DIR "/forms.ptx");
  const auto plain = instrument(text, kPreamble);
  ASSERT_EQ(plain.sites.size(), 19);
  std::mt19937 random(8);
  const char* gaps[] = {" ", "\t", "\r\n", " /* st.u8 [a], 1; } */ ", " // ld.u8 a, [b]; {\n"};
  for (int round = 0; round < 30; ++round) {
    std::string changed;
    for (const char c : text.substr(text.find(".version"))) {
      const bool in_comment = changed.ends_with("/*") || changed.ends_with("/* ,");
      changed += c == ' ' && !in_comment ? gaps[random() % std::size(gaps)] : std::string(1, c);
    }
    const auto code = instrument(changed, kPreamble);
    EXPECT_EQ(tokens_of(code.text), tokens_of(plain.text));
    const auto lines = split(changed, '\n');
    for (const auto& site : code.sites)
      EXPECT_PRED2(contains, lines.at(site.ptx_line - 1), site.opcode);
  }
}

TEST(InstrumentProperty, AnyTextIsCutIntoStatementsWithNoLoss) {
  const auto text = read_text_file(KERNELS_DIR "/forms.ptx") +
                    ".file 1 \"a\" .loc 1 2 3, inlined_at 1 2 3 .extern .func f(); call f;";
  std::mt19937 random(88);
  for (int round = 0; round < 400; ++round) {
    std::string changed = text;
    for (auto edits = 1 + random() % 12; edits > 0; --edits) {
      changed.replace(random() % changed.size(), random() % 9,
                      text.substr(random() % text.size(), random() % 9));
    }
    std::vector<std::string_view> tokens;
    for (const auto& statement : read_statements(changed)) {
      for (const auto token : tokens_of(statement.text)) tokens.push_back(token);
    }
    ASSERT_EQ(tokens, tokens_of(changed)) << changed;
    const auto code = instrument(changed, kPreamble);
    for (const auto writer : code.writers) EXPECT_EQ(code.sites.at(writer).effect, Effect::store);
  }
}

}  // namespace
}  // namespace cukiln::ptx
