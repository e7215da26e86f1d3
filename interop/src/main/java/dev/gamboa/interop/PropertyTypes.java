package dev.gamboa.interop;

import dev.gamboa.device.ForeignRuntime;

/** The C type of each property under one runtime, and the getter that reads it. */
record PropertyTypes(Type platform, Type device, Type context, Type stream) {
  /**
   * @param code what a getter of another kind fails with
   */
  record Type(String description, ReturnCode code) {
    InteropException mismatch(ForeignRuntime runtime, Property property) {
      String is = property.ompName() + " is " + description;
      return new InteropException(
          code,
          switch (code) {
            case TYPE_INT -> is + "; use getInt";
            case TYPE_PTR -> is + "; use getPtr";
            case TYPE_STR -> is + "; use getStr";
            default -> runtime.ompName() + " has no " + property.ompName();
          });
    }
  }

  private static final Type ABSENT = new Type("N/A", ReturnCode.NO_VALUE);
  private static final Type INT = integer("int");
  private static final Type TEXT = new Type("const char *", ReturnCode.TYPE_STR);
  // The real type is omp_interop_fr_t, but this is the text that GCC gives and its tests require.
  private static final Type RUNTIME_ID = integer("omp_interop_t");

  private static final PropertyTypes CUDA =
      new PropertyTypes(ABSENT, INT, ABSENT, pointer("cudaStream_t"));
  private static final PropertyTypes CUDA_DRIVER =
      new PropertyTypes(ABSENT, integer("CUdevice"), pointer("CUcontext"), pointer("CUstream"));
  private static final PropertyTypes HIP =
      new PropertyTypes(
          ABSENT, integer("hipDevice_t"), pointer("hipCtx_t"), pointer("hipStream_t"));
  private static final PropertyTypes HSA =
      new PropertyTypes(ABSENT, pointer("hsa_agent_t *"), ABSENT, pointer("hsa_queue_t *"));
  private static final PropertyTypes OPENCL =
      new PropertyTypes(
          pointer("cl_platform_id"),
          pointer("cl_device_id"),
          pointer("cl_context"),
          pointer("cl_command_queue"));

  private static Type integer(String description) {
    return new Type(description, ReturnCode.TYPE_INT);
  }

  private static Type pointer(String description) {
    return new Type(description, ReturnCode.TYPE_PTR);
  }

  static Type of(ForeignRuntime runtime, Property property) {
    PropertyTypes types =
        switch (runtime) {
          case CUDA -> CUDA;
          case CUDA_DRIVER -> CUDA_DRIVER;
          case HIP -> HIP;
          case HSA -> HSA;
          default -> OPENCL;
        };
    return switch (property) {
      case FR_ID -> RUNTIME_ID;
      case VENDOR, DEVICE_NUM -> INT;
      case FR_NAME, VENDOR_NAME -> TEXT;
      case PLATFORM -> types.platform;
      case DEVICE -> types.device;
      case DEVICE_CONTEXT -> types.context;
      case TARGETSYNC -> types.stream;
    };
  }
}
