# Each target is the source files of one folder. The library takes the objects that it needs; the
# tools and the unit tests, which see more than the library exports, link `cukiln_internals`.
set(worker_parts source worker)
set(runner_parts instrument)
set(shared_parts support lexer ptx store request config cache compile tuning driver)
set(api_parts runtime capi)

foreach(part support source ptx store request config cache compile worker tuning driver runtime capi)
  file(GLOB_RECURSE ${part}_sources CONFIGURE_DEPENDS ${part}/*.cpp)
endforeach()
set(lexer_sources ${CMAKE_CURRENT_SOURCE_DIR}/source/lexer.cpp)
file(GLOB_RECURSE instrument_sources CONFIGURE_DEPENDS ptx/instrument/*.cpp)
list(REMOVE_ITEM source_sources ${lexer_sources})
list(REMOVE_ITEM ptx_sources ${instrument_sources})

set(library_objects)
set(internal_objects)
foreach(part IN LISTS worker_parts runner_parts shared_parts api_parts)
  add_library(cukiln_${part} OBJECT ${${part}_sources})
  target_link_libraries(cukiln_${part} PRIVATE cukiln_private_headers)
  if(NOT SKBUILD)  # pip's headers are in a temporary folder
    target_compile_definitions(cukiln_${part} PRIVATE
      CUKILN_BUILD_CUDA_INCLUDE_DIR="${CUKILN_CUDA_INCLUDE_DIR}")
  endif()
  if(part IN_LIST shared_parts OR part IN_LIST api_parts)
    list(APPEND library_objects $<TARGET_OBJECTS:cukiln_${part}>)
  endif()
  if(NOT part IN_LIST api_parts)
    list(APPEND internal_objects $<TARGET_OBJECTS:cukiln_${part}>)
  endif()
endforeach()

include(source/stand_ins/embed.cmake)

file(GLOB_RECURSE code CONFIGURE_DEPENDS *.?pp *.cuh ../include/*.h* ../tools/worker/*.cpp)
list(APPEND code ${stand_in_files})
set(generator ${PROJECT_SOURCE_DIR}/cmake/build_id.cmake)
add_custom_command(OUTPUT build_id.cpp DEPENDS ${code} ${generator}
  COMMAND ${CMAKE_COMMAND} -Dversion=${PROJECT_VERSION} "-Dfiles=${code}" -P ${generator} VERBATIM)
target_sources(cukiln_support PRIVATE build_id.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/build_id.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Unoptimized, reading a source would take longer than compiling it, and the hash would be most of a
# cache hit.
target_compile_options(cukiln_source PRIVATE -O2)
set_source_files_properties(support/digest.cpp PROPERTIES COMPILE_OPTIONS -O2)
# These set up fmt before they include it, which an earlier file of a joined unit would defeat.
set_source_files_properties(support/logger.cpp support/text.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# When it optimizes spdlog, GCC 13 reports an overrun that cannot happen.
set_source_files_properties(support/logger.cpp
  PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-Wno-array-bounds>)

if(CUKILN_HIREDIS_INCLUDE_DIR)
  target_include_directories(cukiln_store SYSTEM PRIVATE ${CUKILN_HIREDIS_INCLUDE_DIR})
  target_compile_definitions(cukiln_store PRIVATE CUKILN_HAS_HIREDIS)
endif()

add_library(cukiln_internals STATIC ${internal_objects})
target_link_libraries(cukiln_internals PUBLIC cukiln_private_headers)

add_library(cukiln ${library_objects})
add_library(cukiln::cukiln ALIAS cukiln)
# CMake refuses a C++ feature in a folder that knows only C.
target_compile_features(cukiln INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
target_include_directories(cukiln PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(cukiln PRIVATE -pthread ${CMAKE_DL_LIBS})
set_target_properties(cukiln PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# The library's threads and exit handlers may outlive a `dlclose`, so whichever shared object holds
# its code stays mapped.
if(BUILD_SHARED_LIBS)
  set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
  target_link_options(cukiln PRIVATE LINKER:-z,nodelete LINKER:--version-script=${exports})
  set_target_properties(cukiln PROPERTIES LINK_DEPENDS ${exports})
else()
  target_link_options(cukiln INTERFACE
    $<$<NOT:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>>:LINKER:-z,nodelete>)
  target_link_libraries(cukiln INTERFACE "$<$<LINK_LANGUAGE:C>:stdc++;m>")
  # CMake puts this in the run path of what links the library, as it does for a shared one, and the
  # library looks along that path for its worker.
  target_link_directories(cukiln INTERFACE
    $<BUILD_INTERFACE:$<TARGET_FILE_DIR:cukiln>> $<INSTALL_INTERFACE:${CMAKE_INSTALL_LIBDIR}>)
endif()

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(runner)
endif()
