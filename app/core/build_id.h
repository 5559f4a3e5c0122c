/* What the image is. cmake/build_id.cmake writes the definitions. */
#ifndef BENCH_BUILD_ID_H
#define BENCH_BUILD_ID_H

extern const char bench_build_id[];
extern const char bench_commit[];
extern const char bench_flags[];

#endif
