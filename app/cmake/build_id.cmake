# A script that writes the C file OUTPUT: a hash of FILES and FLAGS, the commit, and FLAGS.
set(hashes "${FLAGS}")
foreach(file IN LISTS FILES)
  file(SHA256 "${file}" hash)
  string(APPEND hashes " ${hash}")
endforeach()
string(SHA256 id "${hashes}")
string(SUBSTRING ${id} 0 16 id)

set(root "${CMAKE_CURRENT_LIST_DIR}/../..")
if(EXISTS "${root}/.git")
  execute_process(COMMAND git describe --always --dirty WORKING_DIRECTORY "${root}"
                  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(NOT commit)
  set(commit unknown)
endif()

string(REGEX REPLACE "[\"\\]" "" FLAGS "${FLAGS}")
file(WRITE "${OUTPUT}" "const char bench_build_id[] = \"${id}\";\n"
                       "const char bench_commit[] = \"${commit}\";\n"
                       "const char bench_flags[] = \"${FLAGS}\";\n")
