TOOLCHAIN ?= ../.toolchain
BUILD ?= build

CC = gcc
CFLAGS ?= -O2 -g
SOURCES := $(wildcard *.c)

.PHONY: all clean
.DELETE_ON_ERROR:

all: $(BUILD)/libopencl-shim.so

clean:
	rm -rf $(BUILD)

# The ICD loader stays a dependency, so a function that is not wrapped is found there.
$(BUILD)/libopencl-shim.so: $(SOURCES) $(wildcard *.h) ../test-drivers/core/pose.h exports.map Makefile
	@mkdir -p $(@D)
	$(CC) -std=gnu17 -Wall -Wextra -Werror -Wmissing-prototypes -Wshadow $(CFLAGS) -D_GNU_SOURCE \
		-DCL_TARGET_OPENCL_VERSION=120 -isystem $(TOOLCHAIN)/opencl/include -fPIC -shared -pthread \
		-Wl,-Bsymbolic,-z,defs,--version-script=exports.map $(SOURCES) \
		-Wl,--no-as-needed -l:libOpenCL.so.1 -ldl -o $@
