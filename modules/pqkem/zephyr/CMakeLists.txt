if(NOT CONFIG_PQKEM)
  return()
endif()

get_filename_component(module "${CMAKE_CURRENT_LIST_DIR}/.." ABSOLUTE)
include("${module}/cmake/sets.cmake")
include("${module}/cmake/sources.cmake")

set(sets "")
foreach(name IN LISTS PQKEM_ALL_SETS)
  string(MAKE_C_IDENTIFIER "CONFIG_PQKEM_${name}" option)
  string(TOUPPER ${option} option)
  if(${option})
    list(APPEND sets ${name})
  endif()
endforeach()
if(NOT sets)
  message(FATAL_ERROR "CONFIG_PQKEM needs a parameter set, such as CONFIG_PQKEM_ML_KEM_768=y.")
endif()

set(folders "")
if(CONFIG_PQKEM_BACKEND_M4)
  set(folders m4)
  # GCC's default. Without it, Clang would choose the portable code in <pqkem/config.h>.
  zephyr_compile_options(-munaligned-access)
endif()
pqkem_sources(sources definitions SETS ${sets} FOLDERS ${folders})

# These change the public sizes, so every file must see them.
zephyr_compile_definitions_ifdef(CONFIG_PQKEM_BACKEND_PORTABLE PQKEM_PORTABLE_ONLY)
if(NOT CONFIG_PQKEM_PREPARED)
  zephyr_compile_definitions(PQKEM_NO_PREPARED)
endif()
zephyr_include_directories("${module}/include" include)

zephyr_library_named(pqkem)
zephyr_library_sources(${sources})
zephyr_library_include_directories("${module}/src")
zephyr_library_compile_definitions(${definitions})
# The library moves words with memcpy, which must not become a call.
zephyr_library_compile_options(-fno-strict-aliasing -fbuiltin)

add_subdirectory_ifdef(CONFIG_PQKEM_TLS "${module}/tls" tls)
