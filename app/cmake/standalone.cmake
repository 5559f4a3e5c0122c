# What the ports without Zephyr share: the plain CMake library, and the program firmware.elf.
add_compile_options(-g) # the cycle model finds the hashing code by its source files
add_subdirectory(../modules/pqkem pqkem EXCLUDE_FROM_ALL)

add_executable(app)
set_target_properties(app PROPERTIES OUTPUT_NAME firmware SUFFIX .elf)
target_link_libraries(app PRIVATE pqkem_internal)
target_compile_options(app PRIVATE -Wall -Wextra -ffunction-sections -fdata-sections)

set(library pqkem)
get_target_property(definitions pqkem_internal INTERFACE_COMPILE_DEFINITIONS)
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
separate_arguments(flags UNIX_COMMAND "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}}")
list(FILTER flags INCLUDE REGEX "^-[Omf]")
