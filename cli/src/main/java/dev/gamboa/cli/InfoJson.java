package dev.gamboa.cli;

import com.google.gson.GsonBuilder;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceInfo;
import dev.gamboa.device.PlatformInfo;
import dev.gamboa.device.RuntimeReport;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * {@code info} for programs. The names are spelled out here, not taken from Java's, because they
 * are permanent: add fields, and document them in {@code cli/README.md}, but never rename one.
 */
final class InfoJson {
  private InfoJson() {}

  static String render(List<RuntimeReport> runtimes, List<Device> devices, Device host) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("runtimes", runtimes.stream().map(InfoJson::runtime).toList());
    json.put("devices", devices.stream().map(InfoJson::device).toList());
    json.put("hostDeviceNumber", host.number());
    return new GsonBuilder()
        .setPrettyPrinting()
        .serializeNulls()
        .disableHtmlEscaping()
        .create()
        .toJson(json);
  }

  private static Map<String, @Nullable Object> runtime(RuntimeReport runtime) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("name", runtime.runtime().ompName());
    json.put("problem", runtime.problem().orElse(null));
    json.put("libraries", FoundLibrary.of(runtime).stream().map(InfoJson::library).toList());
    json.put("platforms", runtime.platforms().stream().map(InfoJson::platform).toList());
    json.put("deviceNumbers", runtime.devices().stream().map(Device::number).toList());
    return json;
  }

  private static Map<String, @Nullable Object> library(FoundLibrary library) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("name", library.name());
    json.put("location", library.location().orElse(null));
    json.put("problem", library.problem().orElse(null));
    return json;
  }

  private static Map<String, @Nullable Object> platform(PlatformInfo platform) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("name", platform.name());
    json.put("vendorName", platform.vendorName());
    json.put("version", platform.version());
    json.put("profile", platform.profile());
    json.put("extensions", platform.extensions());
    return json;
  }

  private static Map<String, @Nullable Object> device(Device device) {
    DeviceInfo info = device.info();
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("number", device.number());
    json.put("name", device.name());
    json.put("type", info.type().name().toLowerCase(Locale.ROOT));
    json.put("vendor", device.vendor().ompName());
    json.put("vendorName", info.vendorName());
    json.put("platform", platform(info.platform()));
    json.put("driverVersion", info.driverVersion());
    json.put("profile", info.profile());
    json.put("version", info.version());
    json.put("openClCVersion", info.openClCVersion());
    json.put("architecture", info.architecture());
    json.put("extensions", info.extensions());
    json.put("computeUnits", info.computeUnits());
    json.put("clockMegahertz", info.clockMegahertz());
    json.put("memoryBytes", info.memoryBytes());
    json.put("maxAllocationBytes", info.maxAllocationBytes());
    json.put("localMemoryBytes", info.localMemoryBytes());
    json.put("constantMemoryBytes", info.constantMemoryBytes());
    json.put("unifiedMemory", info.hasUnifiedMemory());
    json.put("maxGroupSize", info.maxGroupSize());
    json.put("maxGroupExtent", axes(info::maxGroupExtent));
    json.put("maxGroupCount", axes(info::maxGroupCount));
    json.put("sliceAlignmentBytes", info.sliceAlignment());
    json.put("subGroupSize", info.subGroupSize());
    json.put("uuid", info.uuid());
    json.put("interop", InteropTable.readAll(device).stream().map(InfoJson::table).toList());
    return json;
  }

  private static long[] axes(IntToLongFunction limit) {
    return IntStream.range(0, 3).mapToLong(limit).toArray();
  }

  private static Map<String, @Nullable Object> table(InteropTable table) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("runtime", table.runtime().ompName());
    json.put("problem", table.problem().orElse(null));
    json.put("properties", table.readings().stream().map(InfoJson::property).toList());
    return json;
  }

  private static Map<String, @Nullable Object> property(PropertyReading reading) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("id", reading.property().id());
    json.put("name", reading.property().ompName());
    json.put("typeDescription", reading.typeDescription());
    json.put("returnCode", reading.returnCodeName());
    json.put("value", reading.value());
    return json;
  }
}
