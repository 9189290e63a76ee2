add_executable(cukiln_worker_program main.cpp)
target_link_libraries(cukiln_worker_program PRIVATE cukiln_internals)
target_link_options(cukiln_worker_program PRIVATE
  LINKER:--export-dynamic-symbol=fopen LINKER:--export-dynamic-symbol=__xstat
  LINKER:--export-dynamic-symbol=mmap)
add_executable(cukiln::worker ALIAS cukiln_worker_program)

# The library looks for the worker beside itself, in the build tree too.
set_target_properties(cukiln_worker_program PROPERTIES OUTPUT_NAME cukiln-worker EXPORT_NAME worker
  RUNTIME_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:cukiln>/cukiln)
add_dependencies(cukiln cukiln_worker_program)
