# Run with `cmake -P`. Writes build_id.cpp, from `version` and the contents of `files`.
set(digests "")
foreach(file IN LISTS files)
  file(SHA1 "${file}" digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA1 digest "${digests}")
file(WRITE build_id.cpp "#include \"support/build_id.hpp\"

std::string_view cukiln::build_id() { return \"${version}+${digest}\"; }
")
