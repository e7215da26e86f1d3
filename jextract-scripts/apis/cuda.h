/* Declares every version of a function under the name that the driver exports. Without it,
 * macros hide all but the newest, which an older driver lacks. */
#define __CUDA_API_VERSION_INTERNAL
/* Leaves the enums as ordinary programs see them. */
#define __CUDA_API_VERSION_INTERNAL_ODR

#include <cuda.h>
