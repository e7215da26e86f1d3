package dev.gamboa.interop;

/** The C type of each property under one runtime, and the getter that reads it. */
record PropertyTypes(Type platform, Type device, Type context, Type stream) {
  /**
   * @param code what a getter of another kind fails with
   */
  record Type(String description, ReturnCode code) {}

  private static final Type ABSENT = new Type("N/A", ReturnCode.NO_VALUE);
  private static final Type INT = integer("int");
  private static final Type TEXT = new Type("const char *", ReturnCode.TYPE_STR);
  // The real type is omp_interop_fr_t, but this is the text that GCC gives and its tests require.
  private static final Type RUNTIME_ID = integer("omp_interop_t");

  static final PropertyTypes CUDA = new PropertyTypes(ABSENT, INT, ABSENT, pointer("cudaStream_t"));
  static final PropertyTypes CUDA_DRIVER =
      new PropertyTypes(ABSENT, integer("CUdevice"), pointer("CUcontext"), pointer("CUstream"));
  static final PropertyTypes HIP =
      new PropertyTypes(
          ABSENT, integer("hipDevice_t"), pointer("hipCtx_t"), pointer("hipStream_t"));
  static final PropertyTypes HSA =
      new PropertyTypes(ABSENT, pointer("hsa_agent_t *"), ABSENT, pointer("hsa_queue_t *"));
  static final PropertyTypes OPENCL =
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

  Type of(Property property) {
    return switch (property) {
      case FR_ID -> RUNTIME_ID;
      case VENDOR, DEVICE_NUM -> INT;
      case FR_NAME, VENDOR_NAME -> TEXT;
      case PLATFORM -> platform;
      case DEVICE -> device;
      case DEVICE_CONTEXT -> context;
      case TARGETSYNC -> stream;
    };
  }
}
