# The compiled files of the wheel, laid out as in any installed tree.
# A wheel holds no links, so the library has one name. It is not that of a library on LD_LIBRARY_PATH.
set_property(TARGET cukiln PROPERTY VERSION)
set_property(TARGET cukiln PROPERTY SOVERSION)
set_target_properties(cukiln PROPERTIES OUTPUT_NAME cukiln-python)
set_target_properties(cukiln_python PROPERTIES INSTALL_RPATH $ORIGIN/lib)
set_target_properties(cukiln_cli PROPERTIES INSTALL_RPATH $ORIGIN/../lib)

install(TARGETS cukiln_python DESTINATION cukiln)
install(TARGETS cukiln DESTINATION cukiln/lib)
install(TARGETS cukiln_worker_program DESTINATION cukiln/lib/cukiln)
install(TARGETS cukiln_cli DESTINATION cukiln/bin)
