// Which addresses a kernel may be given.
#include <sys/mman.h>

#include "runtime/fixture.hpp"

namespace cukiln::test {
namespace {

constexpr const char* kPointerSource = R"(
__global__ void store(int* target) { *target = 7; }
__global__ void ignore(const void* unused) {}
)";

class Pointers : public JitTest {
 protected:
  static bool device_reads_host_memory() {
    return device_attribute(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS) != 0;
  }
  Kernel kernel(const char* name) const { return program(kPointerSource).kernel(name); }
};

TEST_F(Pointers, PageableMemoryIsRefusedUnlessTheDeviceReadsIt) {
  const auto store = kernel("store");
  std::vector<int> heap(1);
  if (device_reads_host_memory()) {
    store.launch({}, heap.data());
    synchronize();
    EXPECT_EQ(heap[0], 7);
    return;
  }
  int on_stack = 0;
  static int in_data = 0;
  for (int* host : {heap.data(), &on_stack, &in_data}) {
    EXPECT_TRUE(throws<ArgumentError>([&] { store.launch({}, host); }, {"target", "host memory"}));
    EXPECT_TRUE(throws<ArgumentError>([&] { step_of(store, {}, host).launch(); }, {"target"}));
    EXPECT_TRUE(throws<ArgumentError>([&] { Graph({step_of(store, {}, host)}); }, {"target"}));
  }
  const auto out = zeros();
  store.launch({}, out);
  EXPECT_COMPUTED(out.download()[0], 7);
  if (on_gpu()) return;
  const auto context = new_context(1);
  const Current current(context.get());
  EXPECT_NO_THROW(store.launch({}, heap.data()));
}

TEST_F(Pointers, NullEndsAndReservedAddressesAreAccepted) {
  const auto ignore = kernel("ignore");
  const Buffer<char> buffer(std::size_t{2} << 20);
  void* reserved = ::mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (const void* address : std::initializer_list<const void*>{
           nullptr, buffer.data(buffer.size()), reserved, reinterpret_cast<void*>(-1)}) {
    EXPECT_NO_THROW(ignore.launch({}, address));
  }
  ::munmap(reserved, 4096);
  synchronize();
}

TEST_F(Pointers, RegisteredMemoryIsAcceptedOnlyWhileItIsRegistered) {
  const Current current;
  const auto store = kernel("store");
  constexpr std::size_t kPage = 65536;
  const std::unique_ptr<int, void (*)(void*)> memory(
      static_cast<int*>(std::aligned_alloc(kPage, 3 * kPage)), std::free);
  int* const end = memory.get() + kPage / sizeof(int);
  HOST_CU_AT(cuMemHostRegister, 6050, memory.get(), kPage, CU_MEMHOSTREGISTER_DEVICEMAP);
  store.launch({}, memory.get());
  EXPECT_NO_THROW(kernel("ignore").launch({}, end));
  synchronize();
  EXPECT_COMPUTED(*memory, 7);
  const bool is_checked = !device_reads_host_memory();
  EXPECT_TRUE(!is_checked || throws<ArgumentError>([&] { store.launch({}, end + 1); }));
  HOST_CU_AT(cuMemHostUnregister, 4000, memory.get());
  EXPECT_TRUE(!is_checked || throws<ArgumentError>([&] { store.launch({}, memory.get()); }));
}

TEST_F(Pointers, PointerIntoABufferKeepsItsTypeAndItsBounds) {
  const auto out = zeros(3);
  kernel("store").launch({}, out.data(1));
  EXPECT_COMPUTED(out.download(), std::vector{0, 7, 0});
  EXPECT_EQ(out.data(3), out.data() + 3);
  EXPECT_TRUE(throws<ArgumentError>([&] { out.data(4); }, {"4", "3 elements"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { out.data(-1); }, {"-1"}));
  EXPECT_TRUE(throws<ArgumentError>([&] { kernel("store").launch({}, Buffer<float>(2).data(1)); }));
}

}  // namespace
}  // namespace cukiln::test
