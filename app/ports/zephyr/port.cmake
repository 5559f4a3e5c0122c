target_sources(app PRIVATE ports/zephyr/main.c ports/stm32f4/chip.c)

# Zephyr defines KERNEL for its own headers. The kernel lists use none of those, and use the name.
file(GLOB kernel_lists kernels/*.c)
set_source_files_properties(${kernel_lists} PROPERTIES COMPILE_OPTIONS -UKERNEL)

set(library pqkem)
get_target_property(definitions pqkem COMPILE_DEFINITIONS)
target_compile_definitions(app PRIVATE ${definitions})
get_target_property(options zephyr_interface INTERFACE_COMPILE_OPTIONS)
string(REGEX MATCHALL "-O[0-3sgz]|-m(cpu|thumb|fpu|float)[a-z0-9=+-]*" flags "${options}")
list(REMOVE_DUPLICATES flags)
