package dev.gamboa.internal.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.gamboa.SuiteSources;
import dev.gamboa.contract.Data;
import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Devices;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A program from the compile cache is the program that was compiled. */
class CacheAgreementTest {
  @TempDir Path root;

  @BeforeEach
  void useAFreshCache() {
    System.setProperty("gamboa.cache", root.toString());
  }

  @AfterEach
  void turnItOff() {
    System.clearProperty("gamboa.cache");
    TestDriver.assertAllClean();
  }

  /** A rebuild moves a new file into place. */
  private List<Object> entries() throws IOException {
    List<Object> identities = new ArrayList<>();
    try (Stream<Path> files = Files.list(root.resolve("programs"))) {
      for (Path file : files.sorted().toList()) {
        identities.add(Files.getAttribute(file, "unix:ino"));
      }
    }
    return identities;
  }

  private static List<Object> allThatIsToldOf(Device device, Source source) {
    try (Program program = device.compile(source)) {
      // The refusal lists the variables.
      List<Object> told =
          new ArrayList<>(
              List.of(program.log(), catchThrowable(() -> program.global("?")).toString()));
      assertThat(program.kernelNames()).isNotEmpty();
      for (String name : program.kernelNames()) {
        CoreKernel kernel = (CoreKernel) program.kernel(name);
        told.add(
            List.of(
                name,
                List.of(kernel.parameters),
                kernel.facts.requiredGroup(),
                kernel.maxGroupSize()));
      }
      return told;
    }
  }

  @Test
  void namesParametersVariablesAndLogAgree() throws IOException {
    Set<String> platforms = new HashSet<>(Set.of("Portable Computing Language"));
    List<Device> devices =
        Devices.all().stream().filter(one -> platforms.add(one.info().platform().name())).toList();
    assertThat(devices).isNotEmpty();
    int stored = 0;
    for (Device device : devices) {
      List<Source> sources = new ArrayList<>(SuiteSources.portable());
      if (device.runtimes().contains(ForeignRuntime.OPENCL)) {
        // It has a bool in a parameter, which OpenCL forbids.
        sources.removeIf(source -> source.file().orElseThrow().endsWith("layouts.cl"));
      } else {
        sources.addAll(SuiteSources.cpp(device.runtimes().contains(ForeignRuntime.CUDA)));
      }
      for (Source source : sources) {
        List<Object> fresh = allThatIsToldOf(device, source);
        List<Object> before = entries();
        assertThat(before).hasSize(++stored);
        assertThat(allThatIsToldOf(device, source)).as("%s on %s", source, device).isEqualTo(fresh);
        assertThat(entries()).as("the entries, after a hit").isEqualTo(before);
      }
    }
  }

  @Test
  void aLargeParameterAndADebugBuildWorkFromTheCacheAndFromABinary() {
    Device device = Devices.get(0);
    Source source = SuiteSources.cpp(true).getLast();
    int[] table = new int[2048];
    table[2047] = 21;
    try (Program fresh = device.compile(source);
        Program cached = device.compile(source);
        Program loaded = device.load(fresh.binary());
        DeviceStream stream = device.newStream()) {
      for (Program program : List.of(fresh, cached, loaded)) {
        assertThat(program.kernelNames())
            .containsExactly("image::scale", "last", "none", "plain", "put<char>");
        try (DeviceBuffer out = Data.upload(stream, 0)) {
          stream.launch(
              program.kernel("last"),
              Grid.exactly(1),
              out,
              MemorySegment.ofArray(table),
              (short) 2);
          assertThat(Data.ints(stream, out)).containsExactly(42);
        }
      }
    }
  }
}
