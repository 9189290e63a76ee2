# Builds `cukiln._native`, for pip or for the tests. Only pip insists on it.
if(SKBUILD)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(nanobind 3.1 CONFIG REQUIRED)
elseif(BUILD_SHARED_LIBS AND NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)  # Python could not load it
  set(Python_EXECUTABLE ${Python3_EXECUTABLE})
  find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(Python_FOUND AND nanobind_ROOT)
    find_package(nanobind 3.1 CONFIG)
  endif()
endif()
if(NOT nanobind_FOUND)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(cukiln_python NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
target_compile_options(nanobind-static PRIVATE -w)
set_target_properties(nanobind-static PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(cukiln_python PRIVATE cukiln::cukiln cukiln_internals)
# With this, calls into the interpreter and the library skip a jump.
target_compile_options(cukiln_python PRIVATE -fno-plt)
set(package ${CMAKE_CURRENT_BINARY_DIR}/cukiln)
set_target_properties(cukiln_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})

# With links to the rest of the package, this folder can go in PYTHONPATH.
file(MAKE_DIRECTORY ${package})
file(GLOB modules RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cukiln CONFIGURE_DEPENDS cukiln/*.py* cukiln/py.typed)
foreach(name ${modules})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/cukiln/${name} ${package}/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${package}/bin SYMBOLIC)
