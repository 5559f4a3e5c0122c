include(cmake/standalone.cmake)
target_sources(app PRIVATE ports/bare-metal/main.c ports/bare-metal/startup.c ports/stm32f4/chip.c)

set(script "${CMAKE_CURRENT_LIST_DIR}/stm32f407.ld")
target_link_options(app PRIVATE -nostartfiles "-T${script}")
set_target_properties(app PROPERTIES LINK_DEPENDS "${script}")
