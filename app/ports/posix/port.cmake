include(cmake/standalone.cmake)
target_sources(app PRIVATE ports/posix/main.c)
