# These stay relative, because make cannot name a file whose path has a space.
TOOLCHAIN ?= ../.toolchain
CUDA ?= $(TOOLCHAIN)/cuda/targets/x86_64-linux
CUBLAS ?= $(TOOLCHAIN)/cublas/targets/x86_64-linux
HSA ?= $(TOOLCHAIN)/hsa
OPENCL ?= $(TOOLCHAIN)/opencl
ROCM ?= $(TOOLCHAIN)/rocm
BUILD ?= build

CC = gcc
HOST_CXX ?= g++
CFLAGS ?= -O2 -g
COMPILE = $(CC) -std=gnu17 -Wall -Wextra -Werror -Wmissing-prototypes -Wshadow $(CFLAGS) \
	-D_GNU_SOURCE -fPIC -pthread -MMD -MP -I. -I$(BUILD)/generated -isystem $(CUDA)/include \
	-isystem $(HSA)/include

# Each library binds to itself, so several fit in one process. None has a vendor's SONAME, so a
# later search for the vendor's library by name does not find the test driver.
# Linking under another name first keeps a half-written file from a test that is starting.
LINK = mkdir -p $(@D) && $(CC) $(CFLAGS) -pthread $(filter %.o,$^) $(filter %.so,$^) $(1) -ldl -o $@.new && \
	mv $@.new $@
LINK_LIBRARY = $(call LINK,$(SHARED) $(addprefix -Xlinker --version-script=,$(filter %.map,$^)))
SHARED = -shared -Wl,-Bsymbolic,-z,defs,-z,nodelete

objects = $(patsubst %.c,$(BUILD)/objects/$(1)%.o,$(2))
CORE := $(call objects,,$(wildcard core/*.c))
CONTROLS := $(call objects,,core/calls.c core/control.c)
STREAMS := $(call objects,,$(wildcard streams/*.c))
AMD_CORE := $(BUILD)/amd/libgamboa-test-amd.so
AMD_DRIVERS := $(BUILD)/hip/libamdhip64.so.6 $(BUILD)/hip-old/libamdhip64.so.5 \
	$(BUILD)/hsa/libhsa-runtime64.so.1
HIPRTC := $(call objects,,hiprtc/recorder.c)
FILES := $(call objects,,$(addprefix core/,cache.c command.c elf_size.c recording.c text.c))
DRIVER_SOURCES := $(filter-out cuda/nvrtc_recorder.c,$(wildcard cuda/*.c))
RECORDER_SOURCES := cuda/nvrtc_recorder.c cuda/image_key.c
SHIM := $(addprefix core/shim/,abi.h language.hpp glue.hpp intrinsics.hpp math.hpp)
GENERATED := $(addprefix $(BUILD)/generated/,shim.txt cuda_errors.inc hip_errors.inc \
	hiprtc_errors.inc hsa_errors.inc hip/hiprtc.h hip/hip_deprecated.h)
HIP_HEADER := $(BUILD)/generated/hip/hip_runtime_api.h
HIP_BINDINGS := ../bindings-hip/src/generated/java/dev/gamboa/bindings
HIPBLAS := $(BUILD)/blas/libhipblas.so.2 $(BUILD)/blas/libhipblas.so.3
HIPBLAS_HEADER := $(BUILD)/generated/hipblas/hipblas.h
HIPBLAS_BINDING := ../blas/src/generated/java/dev/gamboa/blas/generated/Hipblas.java
MEASURED := ../jextract-scripts/measured

.PHONY: all check clean
.DELETE_ON_ERROR:

all: $(BUILD)/cuda/libcuda.so.1 $(BUILD)/cuda/libnvrtc.so.13 $(BUILD)/cuda-old/libcuda.so.1 \
	$(AMD_DRIVERS) $(BUILD)/hip/libhiprtc.so.6 $(BUILD)/hip/hiprtc-helper \
	$(BUILD)/opencl/libopencl-shim.so $(BUILD)/blas/libcublas.so.13 $(HIPBLAS)

CLIENTS := cuda hip hsa measured
.PHONY: $(addprefix check-,$(CLIENTS))
check: $(addprefix check-,$(CLIENTS))

$(addprefix check-,$(CLIENTS)): check-%: $(BUILD)/check/%-check all
	$<

clean:
	rm -rf $(BUILD)

$(BUILD)/cuda/libcuda.so.1: $(CORE) $(STREAMS) $(call objects,,$(DRIVER_SOURCES)) cuda/exports.map
	$(LINK_LIBRARY)

$(BUILD)/cuda-old/libcuda.so.1: $(CORE) $(STREAMS) $(call objects,old/,$(DRIVER_SOURCES)) cuda/exports.map
	$(LINK_LIBRARY)

$(BUILD)/cuda/libnvrtc.so.13: $(call objects,,$(RECORDER_SOURCES)) $(FILES) cuda/exports.map
	$(LINK_LIBRARY)

# HIP and HSA share one core, and so one memory, as the real HIP runs on the real HSA.
$(AMD_CORE): SHARED += -Wl,-soname,$(@F)
$(AMD_CORE): $(filter-out $(CONTROLS),$(CORE)) $(call objects,,$(wildcard amd/*.c))
	$(LINK_LIBRARY)

$(AMD_DRIVERS): private SHARED += -Wl,-rpath,'$$ORIGIN/../amd'
$(AMD_DRIVERS): $(CONTROLS) $(AMD_CORE)
	$(LINK_LIBRARY)

$(BUILD)/hip/libamdhip64.so.6: $(STREAMS) $(call objects,,$(wildcard hip/*.c)) hip/exports.map
$(BUILD)/hip-old/libamdhip64.so.5: $(STREAMS) $(call objects,old/,$(wildcard hip/*.c)) $(HIPRTC) \
	hip/exports.map
$(BUILD)/hsa/libhsa-runtime64.so.1: $(call objects,,$(wildcard hsa/*.c)) hsa/exports.map

$(BUILD)/hip/libhiprtc.so.6: $(HIPRTC) $(FILES) hip/exports.map
	$(LINK_LIBRARY)

$(BUILD)/hip/hiprtc-helper: $(call objects,,hiprtc/helper.c) $(FILES)
	$(call LINK)

# The ICD loader stays a dependency, so a function that is not wrapped is found there.
$(BUILD)/opencl/libopencl-shim.so: private SHARED += -Wl,--no-as-needed -l:libOpenCL.so.1
$(BUILD)/opencl/libopencl-shim.so: $(call objects,,$(wildcard opencl/*.c)) opencl/exports.map
	$(LINK_LIBRARY)

client = $(call objects,,check/harness.c $(wildcard $(patsubst %,check/%/*.c,$(1))))
library = -L$(BUILD)/$(1) -l:$(2) -Wl,-rpath,'$$ORIGIN/../$(1)'

$(BUILD)/blas/libcublas.so.13: $(call objects,,blas/cublas.c) blas/exports.map \
	| $(BUILD)/cuda/libcuda.so.1 $(BUILD)/cuda/libnvrtc.so.13
	$(LINK_LIBRARY)
# By path, because once the recorder has loaded the real NVRTC, the bare name means that one.
$(BUILD)/blas/libcublas.so.13: private SHARED += $(call library,cuda,libcuda.so.1) \
	"$$(realpath $(BUILD)/cuda/libnvrtc.so.13)"
$(BUILD)/objects/blas/cublas.o: EXTRA = -isystem $(CUBLAS)/include

# HIPBLAS_INCLUDE_2 or _3 may name a folder with AMD's own headers, which no stable distribution has.
$(HIPBLAS): $(BUILD)/blas/libhipblas.so.%: blas/hipblas.c $(wildcard blas/*.h) blas/exports.map \
	$(HIPBLAS_HEADER) $(GENERATED) | $(BUILD)/hip/libamdhip64.so.6 $(BUILD)/hip/libhiprtc.so.6
	@mkdir -p $(@D)
	$(CC) -std=gnu17 -Wall -Wextra -Werror $(CFLAGS) -fPIC -pthread -I. -D__HIP_PLATFORM_AMD__ \
		-DHIPBLAS_MAJOR=$* -isystem $(or $(HIPBLAS_INCLUDE_$*),$(BUILD)/generated) $< $(SHARED) \
		-Wl,--version-script=blas/exports.map $(call library,hip,libamdhip64.so.6) -l:libhiprtc.so.6 \
		-o $@.new && mv $@.new $@

$(BUILD)/check/cuda-check: $(call client,cuda) | all
	$(call LINK,$(call library,cuda,libcuda.so.1) -l:libnvrtc.so.13 -lm)

$(BUILD)/check/hip-check: $(call client,hip amd) | all
	$(call LINK,$(call library,hip,libamdhip64.so.6) -l:libhiprtc.so.6)

$(BUILD)/check/hsa-check: $(call client,hsa amd) | all
	$(call LINK,$(call library,hsa,libhsa-runtime64.so.1) $(call library,hip,libhiprtc.so.6))

$(BUILD)/check/measured-check: check/measured.awk $(wildcard $(MEASURED)/*) $(HIP_HEADER)
	@mkdir -p $(@D)
	awk -f $< $(MEASURED)/*.tsv > $@.c
	$(CC) -Wall -Werror -I$(BUILD)/generated -I$(MEASURED) $@.c -o $@

$(BUILD)/objects/%.o: %.c Makefile | $(GENERATED)
	@mkdir -p $(@D)
	$(COMPILE) $(EXTRA) -c $< -o $@

$(BUILD)/objects/old/%.o: %.c Makefile | $(GENERATED)
	@mkdir -p $(@D)
	$(COMPILE) -DPOSED_VERSION=11040 -DPOSED_MAJOR=5 -c $< -o $@

$(BUILD)/objects/core/host_source.o: $(BUILD)/generated/shim.txt
$(BUILD)/objects/core/host_source.o: EXTRA = -Wa,-I$(BUILD)/generated
$(BUILD)/objects/core/host_program.o: EXTRA = -DHOST_CXX='"$(HOST_CXX)"'
$(BUILD)/objects/cuda/nvrtc_recorder.o: EXTRA = -DREAL_NVRTC='"$(abspath $(CUDA))/lib/libnvrtc.so.13"'
$(BUILD)/objects/amd/program.o: amd/dialect.hpp
$(HIPRTC): EXTRA = -DREAL_HIPRTC='"$(abspath $(ROCM))/lib/libhiprtc.so.6"'
$(BUILD)/objects/opencl/%.o: EXTRA = -DCL_TARGET_OPENCL_VERSION=120 -isystem $(OPENCL)/include
$(BUILD)/objects/check/%.o: EXTRA = -DCUDA_LIB='"$(abspath $(CUDA))/lib"' -DBUILD='"$(abspath $(BUILD))"'

$(BUILD)/generated/shim.txt: $(SHIM)
	@mkdir -p $(@D)
	cat $^ > $@

$(BUILD)/generated/cuda_errors.inc: $(CUDA)/include/cuda.h
	@mkdir -p $(@D)
	awk '$$1 ~ /^CUDA_ERROR_/ && $$2 == "=" { text = tolower(substr($$1, 12)); gsub("_", " ", text); \
		printf "{%s, \"%s\", \"%s\"},\n", $$1, $$1, text }' $< > $@

# The shell lists the files, because one has a dollar in its name.
$(HIP_HEADER): hip/declarations.awk $(HIP_BINDINGS)/hip/Hip.java $(HIP_BINDINGS)/hiprtc/Hiprtc.java
	@mkdir -p $(@D)
	LC_ALL=C sh -c 'awk -f $< $(HIP_BINDINGS)/*/*.java' > $@

$(addprefix $(BUILD)/generated/hip/,hiprtc.h hip_deprecated.h): $(HIP_HEADER)
	echo '#include "$(<F)"' > $@

# jextract drops the names of hipBLAS's enums, since they have no tags.
$(HIPBLAS_HEADER): hip/declarations.awk $(HIPBLAS_BINDING)
	@mkdir -p $(@D) $(@D)/../rocblas
	printf 'typedef unsigned hipblas%s_t;\n' Status Operation PointerMode ComputeType GemmAlgo > $@
	LC_ALL=C awk -f $^ >> $@
	touch $(@D)/../rocblas/rocblas.h

# Lists the enumerators that begin with $(1) as STATUS(name).
LIST_STATUSES = mkdir -p $(@D) && \
	awk '$$1 ~ /^$(1)/ && $$2 == "=" { print "STATUS(" $$1 ")" }' $^ > $@

$(BUILD)/generated/hip_errors.inc: $(HIP_HEADER)
	$(call LIST_STATUSES,hipError)

$(BUILD)/generated/hiprtc_errors.inc: $(HIP_HEADER)
	$(call LIST_STATUSES,HIPRTC_ERROR)

$(BUILD)/generated/hsa_errors.inc: $(HSA)/include/hsa/hsa.h $(HSA)/include/hsa/hsa_ext_amd.h
	$(call LIST_STATUSES,HSA_STATUS_)

-include $(wildcard $(BUILD)/objects/*/*.d $(BUILD)/objects/*/*/*.d)
