# Adds the `tls` command to the target `app`. Every port compiles the same Mbed TLS 3.6, with
# config.h, so that their figures can be compared.
#   BENCH_TLS_MBEDTLS      its source folder
#   BENCH_TLS_GROUPS       the groups to build, or X25519 for Mbed TLS without the patch
#   BENCH_TLS_INPUT_BYTES  and BENCH_TLS_OUTPUT_BYTES: the sizes of the record buffers
set(here "${CMAKE_CURRENT_LIST_DIR}")
get_filename_component(module "${here}/../../modules/pqkem" ABSOLUTE)
if(NOT EXISTS "${BENCH_TLS_MBEDTLS}/library/psa_crypto.c")
  message(FATAL_ERROR "The firmware needs Mbed TLS 3.6, which is not in '${BENCH_TLS_MBEDTLS}'.")
endif()

file(GLOB mbedtls_sources "${BENCH_TLS_MBEDTLS}/library/*.c")
add_library(bench_mbedtls STATIC ${mbedtls_sources})
target_include_directories(bench_mbedtls PUBLIC "${BENCH_TLS_MBEDTLS}/include")
target_compile_definitions(bench_mbedtls PUBLIC "MBEDTLS_CONFIG_FILE=\"${here}/config.h\""
                           MBEDTLS_SSL_IN_CONTENT_LEN=${BENCH_TLS_INPUT_BYTES}
                           MBEDTLS_SSL_OUT_CONTENT_LEN=${BENCH_TLS_OUTPUT_BYTES})
target_compile_options(bench_mbedtls PRIVATE -O2 -g0 -ffunction-sections -fdata-sections)
if(BENCH_PORT STREQUAL "zephyr")
  target_link_libraries(bench_mbedtls PUBLIC zephyr_interface)
  add_dependencies(bench_mbedtls zephyr_generated_headers)
endif()

if(BENCH_TLS_GROUPS STREQUAL "X25519")
  target_compile_definitions(bench_mbedtls INTERFACE BENCH_TLS_STOCK)
else()
  # The harness enables the sets that the groups need.
  include("${module}/cmake/sets.cmake")
  set(sets ${PQKEM_ALL_SETS})
  set(PQKEM_MBEDTLS_TARGET bench_mbedtls)
  set(PQKEM_TLS_GROUPS "${BENCH_TLS_GROUPS}" CACHE STRING "" FORCE)
  set(PQKEM_TLS_OPTIONAL_GROUPS "" CACHE STRING "" FORCE)
  add_subdirectory("${module}/tls" tls)
  target_link_libraries(app PRIVATE pqkem::mbedtls)
endif()
target_sources(app PRIVATE "${here}/client.c" "${here}/command.c")
target_link_libraries(app PRIVATE bench_mbedtls)

# footprint-<group>.elf holds the client with that group alone. It is weighed, and never run.
if(BENCH_PORT STREQUAL "bare-metal")
  add_library(footprint_client OBJECT "${here}/client.c")
  target_include_directories(footprint_client PRIVATE "${here}/../core")
  target_link_libraries(footprint_client PUBLIC bench_mbedtls pqkem)
  target_link_options(footprint_client PUBLIC -nostartfiles
    -Wl,--entry=tls_client_open,-u,tls_client_step,-u,tls_client_close,--defsym=bench_port_entropy=0)
  foreach(group IN LISTS BENCH_TLS_GROUPS)
    set(target footprint-${group}.elf)
    add_executable(${target})
    target_link_libraries(${target} PRIVATE footprint_client)
    if(TARGET pqkem_mbedtls)
      set(folder "${CMAKE_CURRENT_BINARY_DIR}/footprint/${group}")
      pqkem_tls_groups(ignored "${folder}" DEFAULT ${group} SETS ${sets})
      target_sources(${target} PRIVATE "${module}/tls/src/groups.c")
      target_include_directories(${target} PRIVATE "${folder}" "${module}/tls")
    endif()
  endforeach()
endif()
