/* The test driver under the name that libgomp's plugin opens, with the entry points that the plugin
 * insists on finding. Only OpenMP's own kernels and strided copies would call them. */
enum { CUDA_ERROR_NOT_SUPPORTED = 801 };

#define UNSUPPORTED(name) int name(void) { return CUDA_ERROR_NOT_SUPPORTED; }

UNSUPPORTED(cuCtxSetLimit)
UNSUPPORTED(cuLinkAddData)
UNSUPPORTED(cuLinkComplete)
UNSUPPORTED(cuLinkCreate)
UNSUPPORTED(cuLinkDestroy)
UNSUPPORTED(cuMemcpy2DUnaligned_v2)
UNSUPPORTED(cuMemcpy2D_v2)
UNSUPPORTED(cuMemcpy3D_v2)
UNSUPPORTED(cuModuleGetGlobal_v2)
UNSUPPORTED(cuModuleLoad)
UNSUPPORTED(cuStreamAddCallback)
