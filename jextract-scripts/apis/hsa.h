/* jextract takes an empty parameter list for a variadic one. */
#define hsa_init() hsa_init(void)
#define hsa_shut_down() hsa_shut_down(void)

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <hsa/hsa_ext_finalize.h>
#include <hsa/hsa_ext_image.h>
#include <hsa/hsa_ven_amd_loader.h>
#include <hsa/hsa_ven_amd_pc_sampling.h>
