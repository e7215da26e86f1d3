package dev.gamboa.internal.core;

import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.DeviceType;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.RuntimeReport;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.backend.Backend;
import dev.gamboa.internal.backend.BackendDevice;
import dev.gamboa.internal.backend.Discovery;
import dev.gamboa.internal.backend.host.HostDevice;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Finds and numbers the devices, once. */
public final class DeviceRegistry {
  private static final ReentrantLock LOCK = new ReentrantLock();

  // Not a holder class: a bad setting has to give the same clear exception at every call.
  private static volatile @Nullable DeviceRegistry instance;

  private record Search(ForeignRuntime runtime, @Nullable Backend backend, Discovery found) {}

  private final OffloadPolicy policy = OffloadPolicy.fromSettings();
  private final List<Search> searches = new ArrayList<>();
  private final List<CoreDevice> devices = new ArrayList<>();
  private final List<Device> listed;
  private final CoreDevice host;
  private final AtomicBoolean fallbackAnnounced = new AtomicBoolean();

  private DeviceRegistry() {
    List<ForeignRuntime> enabled = Backends.enabled();
    for (ForeignRuntime runtime : Backends.ALL) {
      searches.add(search(runtime, enabled.contains(runtime)));
    }
    for (DeviceType type : List.of(DeviceType.GPU, DeviceType.ACCELERATOR, DeviceType.CPU)) {
      for (Search search : searches) {
        for (BackendDevice device : search.found.devices()) {
          if (device.facts().type() == type) {
            devices.add(new CoreDevice(devices.size(), device));
          }
        }
      }
    }
    listed = List.copyOf(devices);
    host = new CoreDevice(devices.size(), new HostDevice());
  }

  private Search search(ForeignRuntime runtime, boolean enabled) {
    if (policy.disabled() || !enabled) {
      String setting = enabled ? "OMP_TARGET_OFFLOAD=disabled" : "gamboa.runtimes";
      return new Search(runtime, null, Discovery.failed("Turned off by " + setting));
    }
    Backend backend = Backends.create(runtime);
    try {
      return new Search(runtime, backend, backend.discover());
    } catch (DeviceException e) {
      return new Search(runtime, backend, Discovery.failed(String.valueOf(e.getMessage())));
    }
  }

  public static DeviceRegistry get() {
    DeviceRegistry registry = instance;
    if (registry != null) {
      return registry;
    }
    LOCK.lock();
    try {
      registry = instance;
      if (registry != null) {
        return registry;
      }
      registry = Daemons.blocking(DeviceRegistry::new);
      instance = registry;
    } finally {
      LOCK.unlock();
    }
    for (String warning : registry.policy.warnings()) {
      Log.warn(warning);
    }
    return registry;
  }

  public List<Device> devices() {
    return listed;
  }

  public Device host() {
    return host;
  }

  public Device device(int number) {
    if (number < -1 || number > devices.size()) {
      throw new IndexOutOfBoundsException(noSuchDevice(number));
    }
    return number == -1 || number == devices.size() ? host : devices.get(number);
  }

  private String noSuchDevice(int number) {
    return "There is no device " + number + ": " + devices.size() + " found besides the host";
  }

  public Device defaultDevice() {
    int number = policy.defaultDevice();
    // With no devices, 0 is a wish for one rather than the host's number.
    if (policy.disabled() || number == -1 || (number <= devices.size() && !devices.isEmpty())) {
      return policy.disabled() ? host : device(number);
    }
    fallBackToHost(noSuchDevice(number) + "; Devices.diagnose() tells why");
    return host;
  }

  /** Announces, once, that work meant for a device goes to the host, or refuses if it must not. */
  public void fallBackToHost(String reason) {
    if (policy.mandatory()) {
      throw new UnavailableException(null, "OMP_TARGET_OFFLOAD is mandatory. " + reason);
    }
    if (!fallbackAnnounced.getAndSet(true)) {
      Log.warn("Falling back to the host. " + reason);
    }
  }

  /** Returns the devices that offer a runtime, in number order. */
  List<CoreDevice> offering(ForeignRuntime runtime) {
    return devices.stream().filter(device -> device.runtimes().contains(runtime)).toList();
  }

  public List<RuntimeReport> diagnose() {
    return searches.stream().map(this::report).toList();
  }

  private RuntimeReport report(Search search) {
    Discovery found = search.found;
    return new RuntimeFindings(
        search.runtime,
        search.backend == null ? List.of() : List.copyOf(search.backend.libraries()),
        List.copyOf(found.platforms()),
        List.copyOf(devices.stream().filter(d -> found.devices().contains(d.hardware())).toList()),
        Optional.of(found.problem()).filter(problem -> !problem.isEmpty()));
  }
}
