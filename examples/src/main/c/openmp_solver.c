/* C code that owns an OpenMP interop object and device memory, and calls out for one step.
 * Build it with GCC 15 or later: gcc -fopenmp -shared -fPIC */
#include <omp.h>
#include <stddef.h>

typedef void step_function(omp_interop_t interop, float *device_values, size_t bytes);

void solve(float *values, int count, step_function *step) {
    omp_interop_t interop = omp_interop_none;
#pragma omp interop init(targetsync : interop)
#pragma omp target enter data map(to : values[0 : count])
    step(interop, omp_get_mapped_ptr(values, omp_get_default_device()), count * sizeof *values);
#pragma omp interop use(interop)
#pragma omp target exit data map(from : values[0 : count])
#pragma omp interop destroy(interop)
}
