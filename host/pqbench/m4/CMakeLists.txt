cmake_minimum_required(VERSION 3.20)
project(m4_hooks C)

# UNICORN is the folder of Unicorn's Python package, which carries its headers and its library.
file(GLOB unicorn_library ${UNICORN}/lib/libunicorn.so.* ${UNICORN}/lib/libunicorn.*.dylib)
add_library(hooks MODULE hooks.c)
target_compile_options(hooks PRIVATE -Wall -Wextra)
target_include_directories(hooks SYSTEM PRIVATE ${UNICORN}/include)
target_link_libraries(hooks PRIVATE ${unicorn_library})
