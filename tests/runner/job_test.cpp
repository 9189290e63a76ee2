#include "runner/job/job.hpp"

#include <cmath>

#include "common/expect.hpp"
#include "common/scratch.hpp"
#include "mutation.hpp"
#include "runner/report/report.hpp"
#include "runner/run/output_file.hpp"
#include "support/files.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

namespace cukiln::runner {
namespace {

namespace fs = std::filesystem;
using test::mentions;

class JobFile : public testing::Test {
 protected:
  Job resolved(const std::string& text, const Assignments& settings = {}) const {
    return resolve(parse_document(read_job_text(scratch_.write("job.json", text))), settings);
  }

  // A job of these keys, with one launch.
  static std::string job_of(const std::string& keys, const std::string& launch = R"("grid": 1)") {
    return formatted(R"({{"source": "k.cu", "launches": [{{"kernel": "k", "block": 1, {}}}], {}}})",
                     launch, keys);
  }

  static std::string with_buffer(const std::string& keys) {
    return job_of(R"("buffers": {"x": {)" + keys + "}}");
  }

  testing::AssertionResult refuses(const std::string& text,
                                   std::initializer_list<std::string_view> words) const {
    return test::throws<ArgumentError>([&] { resolved(text); }, words);
  }

  test::Scratch scratch_;
};

TEST_F(JobFile, GoldenVersion1KeepsItsMeaning) {
  fs::copy(GOLDEN_DIR, scratch_.path(), fs::copy_options::recursive);
  const Job job = resolve(parse_document(read_job_text(scratch_ / "version1.json")));
  EXPECT_EQ(job.source, scratch_ / "version1.cu");
  EXPECT_EQ(job.options.arch, "sm_90");
  EXPECT_EQ(joined(job.options.defines), "STEP=32, CHECKED");
  EXPECT_EQ(joined(job.options.options), "--fmad=false");
  EXPECT_EQ(job.options.base_dir / job.options.include_dirs.at(0), scratch_ / "include");

  std::vector<std::string> shapes;
  for (const auto& array : job.arrays) shapes.push_back(array.name + spelled_shape(array.shape));
  ASSERT_EQ(joined(shapes, " "),
            "twice[64] x[2, 32] noise[64] text[4] y[64] z[64] table[2, 2] stats::calls[1]");
  EXPECT_EQ(job.init_order.back(), 0U);
  EXPECT_EQ(std::get<Uniform>(job.arrays[1].init.value()).seed, 7U);
  EXPECT_EQ(std::get<Normal>(job.arrays[2].init.value()).deviation, 0.25);
  EXPECT_EQ(std::get<Formula>(job.arrays[4].expect.value()).code,
            "twice_0[i] + noise_2[i] + text_3[i % 4] + table_6[i % 4] + (32LL) + 1 / (2.0) + 3");
  EXPECT_EQ(job.arrays[4].tolerance.value().absolute, 1e-7);
  EXPECT_EQ(job.arrays[4].save, scratch_ / "y.npy");
  EXPECT_EQ(std::get<Values>(job.arrays[6].init.value()).bytes,
            std::string("\1\0\0\0\2\0\0\0\3\0\0\0\40\0\0\0", 16));

  const LaunchSpec& first = job.launches.at(0);
  EXPECT_EQ(first.kernel, "combine<float>");
  EXPECT_TRUE(first.config.grid == Dim3(2) && first.config.block == Dim3(32));
  EXPECT_TRUE(first.config.cluster == Dim3(2) && first.config.shared_bytes == 128);
  EXPECT_TRUE(job.launches.at(1).config.dependent && job.reference.at(1).config.cooperative);
  const auto& record = std::get<StructArgument>(first.args.at(5));
  ASSERT_EQ(record.bytes.size(), 40U);
  EXPECT_TRUE(record.bytes[0] == 1 && record.bytes[18] == 2 && record.bytes[35] == 0x3F);
  ASSERT_EQ(record.relocations.size(), 2U);
  EXPECT_TRUE(record.relocations[0].at == 8 && record.relocations[0].array() == 2);
  EXPECT_TRUE(record.relocations[1].at == 24 && record.relocations[1].array() == 3);
}

TEST_F(JobFile, DamagedOneIsRefusedOrResolved) {
  fs::copy(GOLDEN_DIR, scratch_.path(), fs::copy_options::recursive);
  const auto parse = [&](const std::string& text) {
    resolve({"job.json", scratch_.path(), parse_json(text)});
  };
  const int refused =
      test::refused_mutations(read_text_file(scratch_ / "version1.json"), 600, parse);
  EXPECT_TRUE(refused > 300 && refused < 600) << refused;
}

TEST_F(JobFile, WrongKeyGivesItsPath) {
  EXPECT_TRUE(refuses(with_buffer(R"("shaep": 1)"), {"job.json: buffers.x.shaep", "'shape'"}));
  EXPECT_TRUE(refuses(job_of(R"("arch": "")", R"("grid": 1, "grid": 2)"),
                      {"launches[0].grid", "repeated"}));
  EXPECT_TRUE(refuses(job_of(R"("version": 2, "novel": 1)"), {"version 1"}));
  EXPECT_TRUE(refuses(job_of(R"("code": "")"), {"only one", "source, code"}));
  EXPECT_TRUE(refuses(job_of(R"("options": "-G")"), {"options", "a list", "a string"}));
}

TEST_F(JobFile, SyntaxErrorGivesTheLineAndTheFix) {
  EXPECT_TRUE(refuses("{\n\"a\": [1,\n]}", {"line 3", "remove the comma"}));
  EXPECT_TRUE(refuses(R"({"a": NaN})", {"\"nan\""}));
  EXPECT_TRUE(refuses("{\u201Ca\u201D: 1}", {"'{\u201C'", "quotation mark"}));
  EXPECT_TRUE(refuses("{'a': 1}", {"quotation mark"}));
  EXPECT_TRUE(refuses("{\u00A0}", {"no-break space"}));
  EXPECT_TRUE(refuses("{\"caf\xE9\": 1}", {"byte; save the file as UTF-8"}));
  EXPECT_TRUE(refuses(job_of('"' + std::string(99, 'a') + "\u00E9\u00E9\": 1"), {"a\u00E9...'"}));
  EXPECT_TRUE(refuses(std::string(65, '['), {"64 levels"}));
  EXPECT_TRUE(refuses(R"({"source": "a\u0000b"})", {"source", "u0000"}));
}

TEST_F(JobFile, WholeDoubleIsAnIntegerOnlyIfAShapeUsesIt) {
  const std::string text = job_of(R"("params": {"M": "N + 255", "N": 1e6, "A": 2.0})",
                                  R"("grid": "M / 256", "args": ["1 / A"])");
  EXPECT_EQ(resolved(text).launches[0].config.grid.x, 3907);
  EXPECT_EQ(std::get<Number>(resolved(text).launches[0].args[0]), Number(0.5));
  const auto changed = resolved(text, {{"N", "2.57e2"}, {"A", "4"}}).launches[0];
  EXPECT_EQ(changed.config.grid.x, 2);
  EXPECT_EQ(std::get<Number>(changed.args[0]), Number(0.25));
  EXPECT_TRUE(test::throws<ArgumentError>([&] { resolved(text, {{"n", "1"}}); }, {"'n'", "'N'"}));
}

TEST_F(JobFile, ParameterMayBeNamedAsItsKernelOrAGlobalIs) {
  const Job job = resolved(R"({"code": "", "params": {"scale": 2.0, "N": 4.0},
    "globals": {"N": {"dtype": "int", "init": {"values": ["N"]}}},
    "launches": [{"kernel": "scale<${N}>", "grid": 1, "block": 1, "args": ["1 / scale"]}]})");
  EXPECT_EQ(job.launches[0].kernel, "scale<4>");
  EXPECT_EQ(std::get<Number>(job.launches[0].args[0]), Number(0.5));
}

TEST_F(JobFile, KernelsNameMayHaveNoBreakSpaces) {
  const Job job =
      resolved(R"({"code": "", "launches": [{"kernel": "k<1,\u00A02>", "grid": 1, "block": 1}]})");
  EXPECT_EQ(job.launches[0].kernel, "k<1, 2>");
}

TEST_F(JobFile, CalculationInAParameterStaysOneOperand) {
  const Job job =
      resolved(job_of(R"json("params": {"A": "sqrt(2.0) + 1", "B": "-1.5f", "OP": "*", "T": "int"},
    "buffers": {"x": {"dtype": "int", "shape": 1, "init": {"formula": "T(2 OP A-B)"}}})json"));
  EXPECT_EQ(std::get<Formula>(job.arrays[0].init.value()).code, "int(2 * (sqrt(2.0) + 1)-(-1.5f))");
}

TEST_F(JobFile, LikelySlipsNameTheirCause) {
  const std::string layout = R"("dtype": "int", "shape": 2, )";
  scratch_.write("x.CSV", "1,2,3,4\n");
  EXPECT_TRUE(refuses(with_buffer(layout + R"("init": {"file": "x.CSV"})"), {"as .npy"}));
  scratch_.write("x.dat", "1,2,3,4\n");
  EXPECT_TRUE(refuses(with_buffer(layout + R"("init": {"file": "x.dat"})"), {"x.dat", "text"}));
  EXPECT_TRUE(refuses(with_buffer(layout + R"("init": 0)"), {"x.init", "formula"}));
  EXPECT_TRUE(refuses(with_buffer(layout + R"("init": {"values": [0]})"), {"formula"}));
  EXPECT_TRUE(refuses(job_of(R"("arch": "")", R"("grid": 1, "args": [[1, 2]])"), {"struct"}));
  EXPECT_TRUE(
      refuses(job_of(R"("params": {"N": 0, "M": "1 / N"})", R"("grid": "M")"), {"'M'", "by zero"}));
}

TEST_F(JobFile, OptionsReachTheLibraryAsWrittenWithItsFolder) {
  const Job job = resolved(job_of(R"("options": ["-Ia -G", "-I", "b"])"));
  EXPECT_EQ(job.options.base_dir, scratch_.path());
  EXPECT_EQ(joined(job.options.options), "-Ia -G, -I, b");
}

TEST_F(JobFile, ParametersThatNeverEndAreRefused) {
  EXPECT_TRUE(refuses(job_of(R"("params": {"A": "B", "B": "A + 1"})", R"("grid": "A")"), {"'A'"}));
  EXPECT_TRUE(refuses(job_of(R"("params": {"A": ")" + std::string(1 << 20, 'a') + R"(", "B": ")" +
                             replaced(std::string(20, 'x'), "x", "${A}") + "\"}"),
                      {"params.B", "16 MiB"}));
}

TEST_F(JobFile, ShapeMustBeWholeAndWithinTheLimit) {
  for (const auto* shape : {"1.5", "-1", "true", "[]", "[4294967296, 4294967296]", "1e30"}) {
    EXPECT_TRUE(
        refuses(with_buffer(R"("dtype": "int8", "shape": )" + std::string(shape)), {"x.shape"}))
        << shape;
  }
}

TEST_F(JobFile, ValuesMustFitTheBuffer) {
  EXPECT_TRUE(refuses(with_buffer(R"("dtype": "int8", "init": {"values": [1, 300]})"),
                      {"values[1]", "int8", "300"}));
  EXPECT_TRUE(
      refuses(with_buffer(R"("dtype": "int8", "shape": 3, "init": {"values": [1]})"), {"[3]"}));
  EXPECT_TRUE(
      refuses(with_buffer(R"("dtype": "int8", "init": {"values": [[1], [2, 3]]})"), {"length"}));
  EXPECT_TRUE(refuses(with_buffer(R"("dtype": "int8", "shape": 1, "init": {"uniform": [2, 1]})"),
                      {"higher"}));
}

TEST_F(JobFile, FileMustAgreeWithTheBuffer) {
  const std::string header = npy_header(Scalar::int16, {2, 3});
  scratch_.write("x.npy", header + std::string(12, '\0'));
  scratch_.write("short.npy", header + "1234");
  scratch_.write("x.bin", "12345");
  const std::string init = R"("init": {"file": "x.npy"})";
  EXPECT_EQ(resolved(with_buffer(init)).arrays[0].shape, (Shape{2, 3}));
  EXPECT_EQ(resolved(with_buffer(init + R"(, "shape": 6)")).arrays[0].shape, Shape{6});
  EXPECT_TRUE(refuses(with_buffer(init + R"(, "shape": [3, 2])"), {"[2, 3]", "[3, 2]"}));
  EXPECT_TRUE(refuses(with_buffer(init + R"(, "dtype": "half")"), {"int16", "float16"}));
  EXPECT_TRUE(refuses(with_buffer(R"("init": {"file": "short.npy"})"), {"4 bytes", "12"}));
  EXPECT_TRUE(refuses(with_buffer(R"("dtype": "int", "init": {"file": "x.bin"})"), {"raw bytes"}));
}

TEST_F(JobFile, Fp8FileNeedsItsDtype) {
  scratch_.write("x.npy", npy_header(Scalar::float8_e5m2, {2}) + "ab");
  const std::string init = R"("init": {"file": "x.npy"})";
  EXPECT_TRUE(refuses(with_buffer(init), {"which fp8", "'dtype'"}));
  EXPECT_TRUE(refuses(with_buffer(init + R"(, "dtype": "uint8")"), {"fp8", "uint8"}));
  for (const std::string dtype : {"float8_e4m3fn", "float8_e5m2"}) {
    const Job job = resolved(with_buffer(formatted(R"({}, "dtype": "{}")", init, dtype)));
    EXPECT_EQ(scalar_name(job.arrays[0].dtype), dtype);
  }
}

TEST_F(JobFile, SumIsExpectedInTheWidestDtypeOrTheBuffers) {
  const auto summed = [](const std::string& keys) {
    return with_buffer(R"("dtype": "half", "shape": [2, 3, 4], "expect": {"sum": true, )" + keys +
                       "}");
  };
  const auto sum_of = [&](const std::string& keys) {
    const Sum sum = resolved(summed(keys)).arrays[0].sum.value();
    return formatted("{} {} of {}, {} apart", scalar_name(sum.dtype), spelled_shape(sum.shape),
                     sum.length, sum.step);
  };
  scratch_.write("half.npy", npy_header(Scalar::float16, {2, 3}) + std::string(12, '\0'));
  scratch_.write("float.npy", npy_header(Scalar::float32, {}) + std::string(4, '\0'));
  EXPECT_EQ(sum_of(R"("values": 1e6)"), "float64 [] of 24, 1 apart");
  EXPECT_EQ(sum_of(R"("formula": 0, "axis": 1)"), "float64 [2, 4] of 3, 4 apart");
  EXPECT_EQ(sum_of(R"("file": "half.npy", "axis": -1)"), "float16 [2, 3] of 4, 1 apart");
  EXPECT_TRUE(refuses(summed(R"("file": "float.npy")"), {"float32", "sum of 'x'", "float64"}));
  EXPECT_TRUE(refuses(summed(R"("values": [1, 2], "axis": 0)"), {"sum of 'x'", "[3, 4]"}));
  EXPECT_TRUE(refuses(summed(R"("formula": 0, "axis": 3)"), {"no axis 3"}));
  EXPECT_TRUE(refuses(summed(R"("formula": 0, "axis": -4)"), {"axis", "-3"}));
}

TEST_F(JobFile, FormulaReadsOnlyWhatHasInitialContents) {
  const std::string layout = R"("dtype": "int", "shape": 1, )";
  EXPECT_TRUE(refuses(with_buffer(layout + R"("expect": {"formula": "x[i]"})"), {"no 'init'"}));
  EXPECT_TRUE(refuses(with_buffer(layout + R"("init": {"formula": "x[i]"})"), {"circle"}));
  EXPECT_TRUE(
      refuses(with_buffer(layout + R"("expect": {"reference": true})"), {"no 'reference'"}));
  EXPECT_TRUE(refuses(job_of(R"("params": {"i": 1})"), {"params.i", "index"}));
}

TEST_F(JobFile, SaveNeverReplacesAnInput) {
  scratch_.write("x.bin", "1234");
  fs::create_symlink("x.bin", scratch_ / "link.bin");
  fs::create_hard_link(scratch_ / "x.bin", scratch_ / "hard.bin");
  const std::string keys = R"("dtype": "int", "init": {"file": "x.bin"}, "save": )";
  for (const auto* name : {R"("./x.bin")", R"("link.bin")", R"("k.cu")", R"("job.json")",
                           R"("hard.bin")", R"("job.tuned")"}) {
    EXPECT_TRUE(refuses(with_buffer(keys + name), {"x.save", "overwrite"})) << name;
  }
  EXPECT_TRUE(refuses(with_buffer(keys + R"("no/y.npy")"), {"No such file"}));
  EXPECT_TRUE(refuses(job_of(R"("link": ["l.cu"], "buffers": {"x": {)" + keys + R"("l.cu"}})"),
                      {"overwrite"}));
}

TEST(OutputFile, ReplacesTheFileBehindALinkOnlyAtCommit) {
  const test::Scratch scratch;
  const auto real = scratch.write("real", "old");
  fs::create_symlink(real, scratch / "link");
  OutputFile(scratch / "link").write("dropped");
  OutputFile file(scratch / "link");
  file.write("new");
  EXPECT_EQ(read_file(real), "old");
  file.commit();
  EXPECT_EQ(read_file(real), "new");
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 2);
}

RunReport failed_run() {
  ArrayReport out{"out", false, Scalar::float32, {4, 8}, true, 30, 20};
  out.first_mismatches = {{9, {double{0.1F}}, {2.0}, false},
                          {10, {std::nan("")}, {-HUGE_VAL}, true}};
  out.overruns = {32};
  return {{"sm_90", false}, "A GPU", {}, {out}};
}

TEST(Report, ShowsPeopleTheFirstMismatches) {
  EXPECT_TRUE(mentions(
      to_text(failed_run(), false),
      {"30 of 32 wrong; most of it was never written (20 elements)", "past its end, at index 32",
       "  index      got            expected\n"
       "  9 [1, 1]   0.1            2\n"
       "  10 [1, 2]  never written  -inf\n",
       "\nFAILED\n"}));
  EXPECT_TRUE(mentions(to_text(failed_run(), true), {"\033[31mFAILED\033[0m"}));
}

TEST(Report, ShowsComplexSums) {
  ArrayReport out{"out", false, Scalar::complex64, {5, 2, 3}, true, 1};
  out.first_mismatches = {{4, {1.5, -2.0}, {1.5, 2.0}}};
  out.sum = Sum{Scalar::complex128, {2, 3}, 5, 6};
  const RunReport report{{"sm_90", false}, "A GPU", {}, {out}};
  EXPECT_TRUE(mentions(to_text(report, false),
                       {"1 of 6 sums wrong", "the sums of out", "4 [1, 1]", "(1.5, -2.0)"}));
  EXPECT_TRUE(
      mentions(to_json(report), {R"("sum_shape":[2,3])", R"("got":{"real":1.5,"imag":-2.0})"}));
}

TEST(Report, IsValidJsonWhateverItHolds) {
  EXPECT_TRUE(mentions(to_json(failed_run()),
                       {R"("status":"failed")", R"("mismatches":30,"unwritten":20,"overrun":true)",
                        R"({"index":10,"got":"nan","expected":"-inf"})"}));
  EXPECT_EQ(error_json("caf\xE9\n"),
            "{\"status\":\"error\",\"error\":{\"message\":\"caf\xEF\xBF\xBD\\n\"}}\n");
}

}  // namespace
}  // namespace cukiln::runner
