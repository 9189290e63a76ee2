# Each benchmark is one command that prints a table. They measure; no test depends on their figures.
add_library(cukiln_bench_common STATIC harness.cpp)
target_link_libraries(cukiln_bench_common PUBLIC cukiln_test_common)

foreach(name launch replay warm_start compile soak)
  add_executable(bench_${name} ${name}.cpp)
  target_link_libraries(bench_${name} PRIVATE cukiln_bench_common)
endforeach()
target_sources(bench_compile PRIVATE plain_nvrtc.cpp)
target_sources(bench_launch PRIVATE allocations.cpp)

add_executable(bench_check_launches check_launches.cpp)
target_link_libraries(bench_check_launches PRIVATE cukiln_runner)

add_library(bench_raw_launch MODULE raw_launch.cpp)
target_link_libraries(bench_raw_launch PRIVATE cukiln_internals)
