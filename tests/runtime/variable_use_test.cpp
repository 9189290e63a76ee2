// What is read from a kernel's PTX about its use of variables.
#include <algorithm>
#include <random>

#include "ptx/variable_uses.hpp"
#include "runtime/fixture.hpp"

namespace cukiln::test {
namespace {

constexpr const char* kUsesSource = R"(
__device__ int table[64];
__device__ int other[64];
__constant__ int fixed[64];
__device__ int* alias = table;
__device__ __noinline__ void copy(int* to, const int* from, int i) { to[i] = from[i]; }
__device__ int first() { return table[0]; }
__device__ int second() { return 2; }
__device__ int (*choices[2])() = {first, second};
extern "C" {
__global__ void none(int* out) { *out = other[0]; }
__global__ void reads(int* out) { out[table[threadIdx.x]] = fixed[threadIdx.x]; }
__global__ void reads_either(int* out, bool flag) { *out = (flag ? table : other)[threadIdx.x]; }
__global__ void stores(int n) { for (int* p = table; p < table + n; ++p) *p = n; }
__global__ void updates() { table[threadIdx.x] += 1; }
__global__ void reads_by_call(int* out) { copy(other, table, out[0]); copy(out, other, out[1]); }
__global__ void stores_by_call(int* in) { copy(table, in, in[0]); }
__global__ void reads_indirectly(int* out) { *out = choices[*out](); }
__global__ void escapes(int** out) { *out = table; }
__global__ void escapes_by_alias() { *alias = 1; }
})";

Module uses_module(const std::vector<std::string>& options) {
  return program_of(Jit(test_options()), kUsesSource, {.arch = "sm_90", .options = options})
      .module();
}

TEST(VariableUses, ReadsStoresAndEscapesAreToldApart) {
  constexpr ptx::Use kReads{.reads = true};
  constexpr ptx::Use kStores{.writes = true};
  constexpr ptx::Use kEscapes{.escapes = true};
  const std::vector<std::pair<const char*, ptx::Use>> expected{
      {"none", {}},
      {"reads", kReads},
      {"reads_either", kReads},
      {"stores", kStores},
      {"updates", {.reads = true, .writes = true}},
      {"reads_by_call", kReads},
      {"stores_by_call", kStores},
      {"reads_indirectly", kReads},
      {"escapes", kEscapes},
      {"escapes_by_alias", kEscapes}};
  for (const char* option : {"-DPLAIN", "-lineinfo", "-G"}) {
    const std::string text = uses_module({option}).ptx();
    ptx::VariableUseFinder finder(text);
    for (const auto& [kernel, use] : expected) {
      auto uses = finder.of_kernel(kernel);
      const ptx::Use found = uses.variables["table"];
      EXPECT_EQ(found, use) << kernel << " with " << option;
      EXPECT_FALSE(uses.runs_other_code) << kernel;
    }
    EXPECT_EQ(finder.of_kernel("reads").variables["fixed"], kReads);
    EXPECT_TRUE(finder.of_kernel("absent").runs_other_code);
  }
}

TEST(VariableUses, DamagedPtxNamesOnlyItsOwnVariables) {
  const std::string whole = uses_module({"-DPLAIN"}).ptx();
  std::mt19937 random(14);
  for (int round = 0; round < 100; ++round) {
    std::string text = whole;
    for (int edit = 0; edit < 30; ++edit) {
      const std::size_t at = random() % text.size();
      text.replace(at, random() % 8, 1, ";:,@![]{}(). "[random() % 13]);
    }
    const auto declared = ptx::read_outline(text).variables;
    ptx::VariableUseFinder finder(text);
    for (const char* kernel : {"reads_by_call", "reads_indirectly", "stores"}) {
      for (const auto& [name, use] : finder.of_kernel(kernel).variables) {
        EXPECT_GT(std::ranges::count(declared, name, &ptx::Declaration::name), 0);
      }
    }
  }
}

}  // namespace
}  // namespace cukiln::test
