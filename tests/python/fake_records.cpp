// Lets a test in Python see what the fake driver was asked to do.
#include <nlohmann/json.hpp>
#include <string>

#include "fake_driver/control.hpp"
#include "support/shared_library.hpp"

/// The launches and the calls since the last time, as JSON.
extern "C" __attribute__((visibility("default"))) const char* take_records() {
  using cukiln::fake::Control;
  Control& fake =
      *cukiln::SharedLibrary("libcuda.so.1").get<Control* (*)()>(cukiln::fake::kControlSymbol)();
  auto launches = nlohmann::json::array();
  for (const auto& it : fake.launches()) {
    std::vector<std::vector<unsigned char>> params;
    params.reserve(it.params.size());
    for (const std::string& bytes : it.params) params.emplace_back(bytes.begin(), bytes.end());
    launches.push_back({{"symbol", it.symbol},
                        {"arch", it.arch},
                        {"stream", reinterpret_cast<std::uintptr_t>(it.stream)},
                        {"grid", it.grid},
                        {"block", it.block},
                        {"cluster", it.cluster},
                        {"shared", it.shared_bytes},
                        {"cooperative", it.cooperative},
                        {"dependent", it.dependent},
                        {"priority", it.priority.value_or(0)},
                        {"params", params}});
  }
  static std::string text;
  text =
      nlohmann::json{{"launches", launches}, {"calls", fake.calls()}, {"misuses", fake.misuses()}}
          .dump();
  fake.forget();
  return text.c_str();
}
