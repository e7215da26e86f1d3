package dev.gamboa.offload;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceType;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** A device in the terms of OpenMP's context selectors. */
final class DeviceTraits {
  private DeviceTraits() {}

  static Set<DeviceKind> kinds(Device device) {
    Set<DeviceKind> kinds = EnumSet.of(device.isHost() ? DeviceKind.HOST : DeviceKind.NOHOST);
    if (device.info().type() != DeviceType.ACCELERATOR) {
      kinds.add(device.info().type() == DeviceType.CPU ? DeviceKind.CPU : DeviceKind.GPU);
    }
    return kinds;
  }

  /** Returns the names that GCC, LLVM and Java have for the architecture. */
  static List<String> architectures(Device device) {
    if (device.info().type() == DeviceType.CPU) {
      String java = System.getProperty("os.arch", "");
      return java.equals("amd64") || java.equals("x86_64")
          ? List.of("x86_64", "amd64")
          : List.of(java);
    }
    return switch (device.vendor()) {
      case NVIDIA -> List.of("nvptx", "nvptx64");
      case AMD -> List.of("amdgcn", "gcn");
      default -> List.of();
    };
  }

  /** AMD's names go on with features, as in {@code gfx90a:xnack-}. */
  static String isa(Device device) {
    return device.isHost() ? "" : StringUtils.substringBefore(device.info().architecture(), ':');
  }
}
