// What kernels.asc takes for device code.
#include <stdint.h>

void scale_on_host(float* x, float* y, int64_t count, float factor) {
  for (int64_t i = 0; i < count; ++i) y[i] = x[i] * factor;
}

void kernel_on_host(float* x, float* y, int64_t count, float factor) { scale_on_host(x, y, count, factor); }
