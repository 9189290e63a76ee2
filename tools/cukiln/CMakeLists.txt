if(NOT TARGET CLI11::CLI11)
  find_package(CLI11 REQUIRED)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cukiln_cli ${sources})
set_target_properties(cukiln_cli PROPERTIES OUTPUT_NAME cukiln EXPORT_NAME cli)
add_executable(cukiln::cli ALIAS cukiln_cli)
target_link_libraries(cukiln_cli PRIVATE cukiln_runner CLI11::CLI11)
