package dev.gamboa.cli;

import dev.gamboa.device.Devices;
import dev.gamboa.device.RuntimeReport;
import java.util.List;

/** A command's first call into the library, which is where a bad setting shows. */
final class Discovery {
  private Discovery() {}

  static List<RuntimeReport> run() {
    try {
      return Devices.diagnose();
    } catch (IllegalArgumentException badSetting) {
      throw new UserError(String.valueOf(badSetting.getMessage()), badSetting);
    }
  }
}
