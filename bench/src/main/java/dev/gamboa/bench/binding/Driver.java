package dev.gamboa.bench.binding;

import dev.gamboa.device.Device;
import dev.gamboa.device.ForeignRuntime;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The driver APIs for which there is a C baseline and there are peers. */
public enum Driver {
  OPENCL(ForeignRuntime.OPENCL, "libOpenCL.so.1"),
  CUDA(ForeignRuntime.CUDA_DRIVER, "libcuda.so.1");

  private final ForeignRuntime runtime;
  private final String defaultLibrary;

  Driver(ForeignRuntime runtime, String defaultLibrary) {
    this.runtime = runtime;
    this.defaultLibrary = defaultLibrary;
  }

  public static Optional<Driver> of(Device device) {
    for (Driver driver : values()) {
      if (device.runtimes().contains(driver.runtime)) {
        return Optional.of(driver);
      }
    }
    return Optional.empty();
  }

  public ForeignRuntime runtime() {
    return runtime;
  }

  /** Returns the name in settings and file names. */
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the library that a setting puts in place of the installed one. */
  public Optional<String> substituteLibrary() {
    return Optional.ofNullable(System.getProperty("gamboa." + id() + ".library"))
        .or(() -> Optional.ofNullable(System.getenv("GAMBOA_" + name() + "_LIBRARY")))
        .filter(library -> !library.isBlank());
  }

  /** Returns the library that Gamboa loads, which the others must load too. */
  public String library() {
    return substituteLibrary().orElse(defaultLibrary);
  }

  public List<Contender> peers() {
    return switch (this) {
      case OPENCL -> List.of(Contender.LWJGL, Contender.JAVACPP, Contender.JOCL);
      case CUDA -> List.of(Contender.LWJGL, Contender.JCUDA);
    };
  }

  /** Opens one of {@link #peers}, whose jars must be on the class path. */
  public Binding open(Contender peer, Handles handles) {
    return switch (peer) {
      case LWJGL -> this == CUDA ? new LwjglCuda(handles) : new LwjglOpenCl(handles);
      case JAVACPP -> new JavaCppOpenCl(handles);
      case JOCL -> new Jocl(handles);
      case JCUDA -> new JCuda(handles);
      case GAMBOA, C -> throw new IllegalArgumentException(peer.label() + " is not a peer");
    };
  }
}
