package dev.gamboa.cli;

import static java.util.stream.Collectors.joining;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceInfo;
import dev.gamboa.device.PlatformInfo;
import dev.gamboa.device.RuntimeReport;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * {@code info} for people. The hardware kit reads its Device, Library, Platform and Interop lines.
 */
final class InfoText {
  private final PrintWriter out;
  private final Fields fields;

  InfoText(PrintWriter out) {
    this.out = out;
    this.fields = new Fields(out, 2, 22);
  }

  void print(List<RuntimeReport> runtimes, List<Device> devices, Device host) {
    runtimes.forEach(this::printRuntime);
    devices.forEach(this::printDevice);
    out.println("Host: device number " + host.number());
  }

  private void printRuntime(RuntimeReport runtime) {
    int count = runtime.devices().size();
    String found = count == 0 ? "no devices" : count == 1 ? "1 device" : count + " devices";
    out.println("Runtime " + runtime.runtime().ompName() + ": " + found);
    runtime.problem().ifPresent(problem -> fields.print("Problem", problem));
    for (FoundLibrary library : FoundLibrary.of(runtime)) {
      fields.print("Library " + library.name(), library.location().orElse("not loaded"));
      // A missing driver is also the runtime's problem, and once is enough.
      library
          .problem()
          .filter(problem -> !runtime.problem().orElse("").contains(problem))
          .ifPresent(problem -> fields.print("", problem));
    }
    runtime.platforms().forEach(this::printPlatform);
    out.println();
  }

  private void printPlatform(PlatformInfo platform) {
    fields.print("Platform", platform.name());
    Fields details = fields.nested();
    details.print("Vendor", platform.vendorName());
    details.print("Version", platform.version());
    details.print("Profile", platform.profile());
    details.print("Extensions", String.join("\n", platform.extensions()));
  }

  private void printDevice(Device device) {
    DeviceInfo info = device.info();
    out.println("Device " + device.number() + ": " + device.name());
    fields.print("Platform", info.platform().name());
    fields.print("Type", info.type().name().toLowerCase(Locale.ROOT));
    fields.print("Vendor", info.vendorName());
    fields.print("Driver version", info.driverVersion());
    fields.print("Profile", info.profile());
    fields.print("Version", info.version());
    fields.print("OpenCL C version", info.openClCVersion());
    fields.print("Architecture", info.architecture());
    fields.print("UUID", info.uuid());
    fields.print("Compute units", info.computeUnits());
    fields.print("Clock", info.clockMegahertz() == 0 ? "" : info.clockMegahertz() + " MHz");
    fields.print("Memory", Units.bytes(info.memoryBytes()));
    fields.print("Max allocation", Units.bytes(info.maxAllocationBytes()));
    fields.print("Local memory", Units.bytes(info.localMemoryBytes()));
    fields.print("Constant memory", Units.bytes(info.constantMemoryBytes()));
    fields.print("Unified memory", info.hasUnifiedMemory() ? "yes" : "no");
    fields.print("Sub-group size", info.subGroupSize() == 0 ? "" : info.subGroupSize());
    fields.print("Max group size", info.maxGroupSize());
    fields.print("Max group extent", axes(info::maxGroupExtent));
    fields.print("Max group count", axes(info::maxGroupCount));
    fields.print("Slice alignment", Units.bytes(info.sliceAlignment()));
    fields.print("Extensions", String.join("\n", info.extensions()));
    for (InteropTable table : InteropTable.readAll(device)) {
      fields.print("Interop", table.runtime().ompName());
      table.problem().ifPresent(problem -> fields.nested().print("Problem", problem));
      table.readings().forEach(reading -> reading.print(fields.nested()));
    }
    out.println();
  }

  private static String axes(IntToLongFunction limit) {
    return IntStream.range(0, 3).mapToLong(limit).mapToObj(Long::toString).collect(joining(" x "));
  }
}
