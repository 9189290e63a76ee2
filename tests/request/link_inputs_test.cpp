#include "request/link_inputs.hpp"

#include <gtest/gtest.h>

#include <cukiln/error.hpp>

#include "common/expect.hpp"
#include "common/scratch.hpp"

namespace cukiln::compile {
namespace {

TEST(LinkInputs, AnElfFileOfAnyOtherNameIsAnObject) {
  test::Scratch scratch;
  for (const char* name : {"app", "libdevice_code.so.1"}) {
    const Linked input = read_link_input(scratch.write(name, "\177ELF and more"));
    EXPECT_EQ(input.format, Linked::Format::object);
    EXPECT_EQ(input.bytes, "\177ELF and more");
  }
  EXPECT_TRUE(test::throws<ArgumentError>(
      [&] { read_link_input(scratch.write("notes.txt", "ELF")); }, {"notes.txt", ".cubin"}));
}

}  // namespace
}  // namespace cukiln::compile
