/* Makes every kind of interop object that GCC has for an NVIDIA device. */
#include <omp.h>

omp_interop_t make(int device, int runtime, int with_stream) {
    omp_interop_t o = omp_interop_none;
    if (runtime == omp_ifr_cuda && with_stream) {
#pragma omp interop init(prefer_type(omp_ifr_cuda), targetsync : o) device(device)
    } else if (runtime == omp_ifr_cuda) {
#pragma omp interop init(prefer_type(omp_ifr_cuda), target : o) device(device)
    } else if (runtime == omp_ifr_cuda_driver && with_stream) {
#pragma omp interop init(prefer_type(omp_ifr_cuda_driver), targetsync : o) device(device)
    } else if (runtime == omp_ifr_cuda_driver) {
#pragma omp interop init(prefer_type(omp_ifr_cuda_driver), target : o) device(device)
    } else if (runtime == omp_ifr_hip && with_stream) {
#pragma omp interop init(prefer_type(omp_ifr_hip), targetsync : o) device(device)
    } else if (runtime == omp_ifr_hip) {
#pragma omp interop init(prefer_type(omp_ifr_hip), target : o) device(device)
    }
    return o;
}

omp_interop_t destroy(omp_interop_t o) {
#pragma omp interop destroy(o)
    return o;
}
