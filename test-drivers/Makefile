TOOLCHAIN ?= ../.toolchain
CUDA ?= $(abspath $(TOOLCHAIN))/cuda/targets/x86_64-linux
BUILD ?= build

CC = gcc
HOST_CXX ?= g++
CFLAGS ?= -O2 -g
COMPILE = $(CC) -std=gnu17 -Wall -Wextra -Werror -Wmissing-prototypes -Wshadow $(CFLAGS) \
	-D_GNU_SOURCE -fPIC -pthread -MMD -MP -I. -I$(BUILD)/generated -isystem $(CUDA)/include

# Each library holds a private core and binds to itself, so several fit in one process. None has a
# SONAME, so a later search for the vendor's library by name does not find the test driver.
# Linking under another name first keeps a half-written library from a test that is starting.
LINK_LIBRARY = mkdir -p $(@D) && \
	$(CC) $(CFLAGS) -shared -pthread -Wl,-Bsymbolic,-z,defs,-z,nodelete \
	-Wl,--version-script=$(filter %.map,$^) $(filter %.o,$^) -ldl -o $@.new && mv $@.new $@

objects = $(patsubst %.c,$(BUILD)/objects/$(1)%.o,$(2))
CORE := $(call objects,,$(wildcard core/*.c))
DRIVER_SOURCES := $(filter-out cuda/nvrtc_recorder.c,$(wildcard cuda/*.c))
RECORDER_SOURCES := cuda/nvrtc_recorder.c cuda/image_key.c core/recording.c core/cache.c core/text.c
SHIM := $(addprefix core/shim/,abi.h language.hpp glue.hpp intrinsics.hpp math.hpp)
GENERATED := $(BUILD)/generated/shim.txt $(BUILD)/generated/cuda_errors.inc

.PHONY: all check clean
.DELETE_ON_ERROR:

all: $(BUILD)/cuda/libcuda.so.1 $(BUILD)/cuda/libnvrtc.so.13 $(BUILD)/cuda-old/libcuda.so.1

check: all $(BUILD)/check/cuda-check
	$(BUILD)/check/cuda-check

clean:
	rm -rf $(BUILD)

$(BUILD)/cuda/libcuda.so.1: $(CORE) $(call objects,,$(DRIVER_SOURCES)) cuda/exports.map
	$(LINK_LIBRARY)

$(BUILD)/cuda-old/libcuda.so.1: $(CORE) $(call objects,old/,$(DRIVER_SOURCES)) cuda/exports.map
	$(LINK_LIBRARY)

$(BUILD)/cuda/libnvrtc.so.13: $(call objects,,$(RECORDER_SOURCES)) cuda/exports.map
	$(LINK_LIBRARY)

$(BUILD)/check/cuda-check: $(call objects,,$(wildcard check/*.c)) | all
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -pthread $^ -L$(BUILD)/cuda -l:libcuda.so.1 -l:libnvrtc.so.13 \
		-Wl,-rpath,'$$ORIGIN/../cuda' -ldl -lm -o $@

$(BUILD)/objects/%.o: %.c Makefile | $(GENERATED)
	@mkdir -p $(@D)
	$(COMPILE) $(EXTRA) -c $< -o $@

$(BUILD)/objects/old/%.o: %.c Makefile | $(GENERATED)
	@mkdir -p $(@D)
	$(COMPILE) -DPOSED_VERSION=11040 -c $< -o $@

$(BUILD)/objects/core/host_source.o: $(BUILD)/generated/shim.txt
$(BUILD)/objects/core/host_source.o: EXTRA = -Wa,-I$(BUILD)/generated
$(BUILD)/objects/core/host_program.o: EXTRA = -DHOST_CXX='"$(HOST_CXX)"'
$(BUILD)/objects/cuda/nvrtc_recorder.o: EXTRA = -DREAL_NVRTC='"$(CUDA)/lib/libnvrtc.so.13"'
$(BUILD)/objects/check/%.o: EXTRA = -DCUDA_LIB='"$(CUDA)/lib"' -DBUILD='"$(abspath $(BUILD))"'

$(BUILD)/generated/shim.txt: $(SHIM)
	@mkdir -p $(@D)
	cat $^ > $@

$(BUILD)/generated/cuda_errors.inc: $(CUDA)/include/cuda.h
	@mkdir -p $(@D)
	awk '$$1 ~ /^CUDA_ERROR_/ && $$2 == "=" { text = tolower(substr($$1, 12)); gsub("_", " ", text); \
		printf "{%s, \"%s\", \"%s\"},\n", $$1, $$1, text }' $< > $@

-include $(wildcard $(BUILD)/objects/*/*.d $(BUILD)/objects/old/*/*.d)
