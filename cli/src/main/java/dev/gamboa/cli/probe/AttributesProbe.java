package dev.gamboa.cli.probe;

import dev.gamboa.bindings.cuda.Cuda;
import dev.gamboa.bindings.hip.Hip;
import dev.gamboa.bindings.nvrtc.Nvrtc;
import dev.gamboa.device.Device;
import dev.gamboa.interop.Interop;
import dev.gamboa.interop.InteropType;
import dev.gamboa.interop.Property;
import java.util.List;

/** What the driver says of the card, where that chooses the library's path or explains a probe. */
final class AttributesProbe {
  private record Attribute(String name, int id) {}

  private AttributesProbe() {}

  static void run(Device device) {
    switch (device.runtimes().getFirst()) {
      case CUDA -> printCuda(device);
      case HIP -> printHip(device);
      default -> throw new NotApplicable("info has all that this runtime tells");
    }
  }

  private static void printCuda(Device device) {
    int card = ordinal(device);
    Findings.print("Driver's CUDA version", Query.number(Cuda::cuDriverGetVersion));
    Findings.print("NVRTC version", Query.version(Nvrtc::nvrtcVersion));
    Findings.print("Module loading (1 eager, 2 lazy)", Query.number(Cuda::cuModuleGetLoadingMode));
    for (Attribute attribute : cudaAttributes()) {
      Findings.print(
          attribute.name() + " (" + attribute.id() + ")",
          Query.number(out -> Cuda.cuDeviceGetAttribute(out, attribute.id(), card)));
    }
    for (Device other : TwoCardsProbe.siblingsOf(device)) {
      int peer = ordinal(other);
      Findings.print(
          "Peer access to device " + other.number(),
          Query.number(out -> Cuda.cuDeviceCanAccessPeer(out, card, peer)));
    }
  }

  private static List<Attribute> cudaAttributes() {
    return List.of(
        new Attribute("Unified addressing", Cuda.CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING()),
        new Attribute("Pageable memory access", Cuda.CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS()),
        new Attribute(
            "Uses the host's page tables",
            Cuda.CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES()),
        new Attribute("Registration", Cuda.CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED()),
        new Attribute(
            "Read-only registration", Cuda.CU_DEVICE_ATTRIBUTE_READ_ONLY_HOST_REGISTER_SUPPORTED()),
        new Attribute(
            "Registered memory keeps its address",
            Cuda.CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM()),
        new Attribute("Managed memory", Cuda.CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY()),
        new Attribute(
            "Concurrent managed access", Cuda.CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS()),
        new Attribute("Memory pools", Cuda.CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED()),
        new Attribute("Integrated", Cuda.CU_DEVICE_ATTRIBUTE_INTEGRATED()),
        new Attribute("Concurrent kernels", Cuda.CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS()),
        new Attribute("Copy engines", Cuda.CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT()),
        new Attribute("Kernel watchdog", Cuda.CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT()),
        new Attribute("Compute mode", Cuda.CU_DEVICE_ATTRIBUTE_COMPUTE_MODE()));
  }

  private static void printHip(Device device) {
    int card = ordinal(device);
    Findings.print("HIP version", Query.number(Hip::hipRuntimeGetVersion));
    for (Attribute attribute : hipAttributes()) {
      Findings.print(
          attribute.name(),
          Query.number(out -> Hip.hipDeviceGetAttribute(out, attribute.id(), card)));
    }
    for (Device other : TwoCardsProbe.siblingsOf(device)) {
      int peer = ordinal(other);
      Findings.print(
          "Peer access to device " + other.number(),
          Query.number(out -> Hip.hipDeviceCanAccessPeer(out, card, peer)));
    }
  }

  private static List<Attribute> hipAttributes() {
    return List.of(
        new Attribute("Unified addressing", Hip.hipDeviceAttributeUnifiedAddressing()),
        new Attribute("Pageable memory access", Hip.hipDeviceAttributePageableMemoryAccess()),
        new Attribute("Registration", Hip.hipDeviceAttributeHostRegisterSupported()),
        new Attribute(
            "Registered memory keeps its address",
            Hip.hipDeviceAttributeCanUseHostPointerForRegisteredMem()),
        new Attribute("Managed memory", Hip.hipDeviceAttributeManagedMemory()),
        new Attribute("Concurrent managed access", Hip.hipDeviceAttributeConcurrentManagedAccess()),
        new Attribute("Memory pools", Hip.hipDeviceAttributeMemoryPoolsSupported()),
        new Attribute("Integrated", Hip.hipDeviceAttributeIntegrated()),
        new Attribute("Concurrent kernels", Hip.hipDeviceAttributeConcurrentKernels()),
        new Attribute("Large BAR", Hip.hipDeviceAttributeIsLargeBar()));
  }

  /** The runtime's own number for the card. */
  private static int ordinal(Device device) {
    try (Interop interop = Interop.init(device, InteropType.TARGET)) {
      return Math.toIntExact(interop.getInt(Property.DEVICE));
    }
  }
}
