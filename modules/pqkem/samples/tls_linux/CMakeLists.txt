# cmake -B build -DPQKEM_MBEDTLS_DIR=<source folder of Mbed TLS> && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(pqkem_tls_samples C)

if(NOT TARGET pqkem::mbedtls)
  set(PQKEM_TLS ON)
  add_subdirectory(../.. pqkem)
endif()

foreach(role IN ITEMS client server)
  add_executable(tls_${role} ${role}.c common.c)
  target_compile_options(tls_${role} PRIVATE -Wall -Wextra)
  target_link_libraries(tls_${role} PRIVATE pqkem::mbedtls)
endforeach()
