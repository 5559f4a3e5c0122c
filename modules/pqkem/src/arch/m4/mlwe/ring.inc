/* The kernels of one ring (seam/mlwe.h). All are leaves that use at most 88 bytes of stack. */
#include "arch/m4/mlwe/plantard.inc"

#include "arch/m4/mlwe/transform.inc"

#include "arch/m4/mlwe/compress.inc"
#include "arch/m4/mlwe/products.inc"
#include "arch/m4/mlwe/uniform.inc"
