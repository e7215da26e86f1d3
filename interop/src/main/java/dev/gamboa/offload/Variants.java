package dev.gamboa.offload;

import static java.util.Objects.requireNonNull;

import dev.gamboa.device.BuildException;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.runtime.Core;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/**
 * One logical function: a Java base for the host, and specialisations chosen by {@link
 * ContextSelector}, as with {@code declare variant}. Call it through {@link Offload}.
 *
 * <p>It compiles each source at first use on a device and keeps the program until it is closed, so
 * close it before the owner destroys an adopted context that it ran in. Safe from any thread.
 *
 * {@snippet :
 * Source source = Source.read(Path.of("scale.cu"));
 * try (Variants scale =
 *     Variants.builder("onHost", arguments -> arguments.segment(0).fill((byte) 0))
 *         .kernel("scale", ContextSelector.any(), source)
 *         .build()) {
 *   Offload.on(stream).run(scale, Grid.covering(n), MemorySegment.ofArray(new float[n]), n);
 * }
 * }
 */
public final class Variants implements AutoCloseable {
  private record Build(Source source, Device device) {}

  record Choice(Variant variant, @Nullable Kernel kernel) {}

  private final Variant.OnHost base;
  private final List<Variant> variants;
  private final Map<Build, Program> programs = new ConcurrentHashMap<>();
  private final Map<Build, String> refusals = new ConcurrentHashMap<>();
  private volatile boolean closed;

  private Variants(Variant.OnHost base, List<Variant> variants) {
    this.base = base;
    this.variants = variants;
  }

  /** Starts a function from its name and the Java code that runs when no variant matches. */
  public static Builder builder(String name, HostFunction base) {
    return new Builder(
        new Variant.OnHost(requireNonNull(name), ContextSelector.any(), requireNonNull(base)));
  }

  /** Collects the variants of a function. Not thread-safe. */
  public static final class Builder {
    private final Variant.OnHost base;
    private final List<Variant> variants = new ArrayList<>();

    private Builder(Variant.OnHost base) {
      this.base = base;
    }

    /**
     * Adds a kernel for {@link Offload#run}. It matches only devices that have a compiler for its
     * language. CUDA source serves an AMD card, and HIP source an NVIDIA card, if it builds there
     * and no kernel in the card's own or the portable language matches.
     *
     * @param name the kernel's name in the source
     */
    public Builder kernel(String name, ContextSelector selector, Source source) {
      variants.add(
          new Variant.OfKernel(
              requireNonNull(name), requireNonNull(selector), requireNonNull(source)));
      return this;
    }

    /** Adds a library call for {@link Offload#dispatch}. It never matches the host. */
    public Builder library(String name, ContextSelector selector, LibraryCall call) {
      variants.add(
          new Variant.OfLibrary(
              requireNonNull(name), requireNonNull(selector), requireNonNull(call)));
      return this;
    }

    /** Adds Java code. It matches only the host. */
    public Builder host(String name, ContextSelector selector, HostFunction function) {
      variants.add(
          new Variant.OnHost(
              requireNonNull(name), requireNonNull(selector), requireNonNull(function)));
      return this;
    }

    /** Returns the function. The caller closes it. */
    public Variants build() {
      return new Variants(base, List.copyOf(variants));
    }
  }

  /** Returns the best variant that can run. With none but the base, it announces the fallback. */
  Choice choose(DeviceStream stream, boolean dispatch) {
    checkOpen();
    Device device = stream.device();
    List<Variant> candidates = new ArrayList<>(variants);
    candidates.removeIf(
        variant -> !variant.suits(device, dispatch) || !variant.selector().matches(stream));
    String why = "";
    while (!candidates.isEmpty()) {
      List<Variant> atHome = candidates.stream().filter(one -> !one.isForeignTo(device)).toList();
      Variant best = best(atHome.isEmpty() ? candidates : atHome);
      if (!(best instanceof Variant.OfKernel source)) {
        return new Choice(best, null);
      }
      Build build = new Build(source.source(), device);
      if (!refusals.containsKey(build)) {
        try {
          return new Choice(best, program(build).kernel(best.name()));
        } catch (UnavailableException | BuildException e) {
          // An error in the device's own language is a bug, which a fallback would hide.
          if (e instanceof BuildException && !best.isForeignTo(device)) {
            throw e;
          }
          refusals.put(build, e.toString());
        }
      }
      why = ", which cannot compile " + best.name() + ": " + refusals.get(build);
      candidates.remove(best);
    }
    if (!device.isHost()) {
      Core.fallBackToHost(this + " has no variant for " + device + why);
    }
    return new Choice(base, null);
  }

  private Variant best(List<Variant> matching) {
    List<ContextSelector> selectors = matching.stream().map(Variant::selector).toList();
    Variant best = base;
    long bestScore = 0;
    for (Variant variant : matching) {
      long score = variant.selector().score(selectors);
      if (score >= bestScore) {
        best = variant;
        bestScore = score;
      }
    }
    return best;
  }

  private Program program(Build build) {
    Program program = programs.get(build);
    if (program == null) {
      // Threads that race here each compile, which is better than one waiting under a lock.
      Program compiled = build.device.compile(build.source);
      program = programs.putIfAbsent(build, compiled);
      if (program == null) {
        program = compiled;
      }
      if (closed || !program.equals(compiled)) {
        compiled.close();
      }
      checkOpen();
    }
    return program;
  }

  private void checkOpen() {
    Validate.validState(!closed, "The function %s is closed", base.name());
  }

  /** Closes the programs that it compiled. Queued work still runs. Does nothing a second time. */
  @Override
  public void close() {
    closed = true;
    programs.values().forEach(Program::close);
  }

  /** Returns the function's name. */
  @Override
  public String toString() {
    return base.name();
  }
}
