package dev.gamboa.amd;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.gamboa.contract.Data;
import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.BuildException;
import dev.gamboa.device.Device;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Program;
import dev.gamboa.device.Source;
import dev.gamboa.internal.backend.amd.CodeObject;
import dev.gamboa.internal.backend.amd.TargetId;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Code objects and offload bundles, sound and otherwise. */
class BinariesTest {
  private static final String PREFIX = "hipv4-amdgcn-amd-amdhsa--";

  private final Device device = AmdDevices.of("gfx90a");
  private final byte[] own = compile(device, 1);
  private final byte[] foreign = compile(AmdDevices.of("gfx942"), 2);

  @AfterEach
  void leavesNothingBehind() {
    TestDriver.assertAllClean();
  }

  private static byte[] compile(Device device, int result) {
    String text = "__kernel void k(__global int *x) { *x = " + result + "; }";
    try (Program program = device.compile(Source.portable(text))) {
      return program.binary().toArray(JAVA_BYTE);
    }
  }

  /** Lays out entries as clang-offload-bundler does, after an empty one for the host. */
  private static byte[] bundle(List<String> names, List<byte[]> contents) {
    int page = 4096;
    int size = contents.stream().mapToInt(bytes -> bytes.length).sum();
    ByteBuffer file = ByteBuffer.allocate(page + size).order(ByteOrder.LITTLE_ENDIAN);
    file.put("__CLANG_OFFLOAD_BUNDLE__".getBytes(UTF_8)).putLong(names.size() + 1L);
    byte[] host = "host-x86_64-unknown-linux--".getBytes(UTF_8);
    file.putLong(page).putLong(0).putLong(host.length).put(host);
    for (int i = 0, at = page; i < names.size(); at += contents.get(i++).length) {
      byte[] name = names.get(i).getBytes(UTF_8);
      file.putLong(at).putLong(contents.get(i).length).putLong(name.length).put(name);
      file.put(at, contents.get(i));
    }
    return file.array();
  }

  private static int run(Device device, byte[] binary) {
    try (Program program = device.load(MemorySegment.ofArray(binary));
        DeviceStream stream = device.newStream();
        DeviceBuffer out = stream.allocate(4)) {
      stream.launch(program.kernel("k"), Grid.ofGroups(1).group(1), out);
      return Data.ints(stream, out)[0];
    }
  }

  private void assertRefused(byte[] binary, String... reasons) {
    assertThatExceptionOfType(BuildException.class)
        .isThrownBy(() -> device.load(MemorySegment.ofArray(binary)))
        .withMessageContainingAll(reasons);
  }

  @Test
  void eachDeviceTakesItsOwnEntryOfABundle() {
    byte[] bundle =
        bundle(
            Stream.of("gfx9-4-generic", "gfx90a:xnack+", "gfx942", "gfx90a:xnack-")
                .map(target -> PREFIX + target)
                .toList(),
            List.of(own, foreign, foreign, own));
    assertThat(run(device, bundle)).isEqualTo(1);
    assertThat(run(AmdDevices.of("gfx942"), bundle)).isEqualTo(2);
  }

  @Test
  void aFamilysEntryServesItsMembersOnly() {
    byte[] bundle = bundle(List.of(PREFIX + "gfx9-4-generic"), List.of(foreign));
    assertThat(run(AmdDevices.of("gfx942"), bundle)).isEqualTo(2);
    assertRefused(bundle, "has code for [gfx9-4-generic]", "the device is gfx90a");
  }

  @Test
  void aForeignBinaryIsRefusedForWhatItIs() throws IOException {
    assertRefused(foreign, "is for gfx942", "the device is gfx90a");
    assertRefused(bundle(List.of(PREFIX + "gfx90a"), List.of(foreign)), "is for gfx942");
    assertRefused(Files.readAllBytes(Path.of("/bin/sh")), "not for an AMD GPU");
    assertRefused(".version 8.0\n.target sm_90".getBytes(UTF_8), "not an AMD code object");
    assertRefused(Arrays.copyOf("CCOB".getBytes(UTF_8), 64), "--no-offload-compress");
    byte[] relocatable = own.clone();
    relocatable[16] = 1;
    assertRefused(relocatable, "not linked");
  }

  @Test
  void everyTruncationIsRefusedAsOne() {
    byte[] bundle = bundle(List.of(PREFIX + "gfx90a"), List.of(own));
    for (int length = 24; length < bundle.length; length++) {
      assertRefused(Arrays.copyOf(bundle, length), "truncated");
      if (length < own.length) {
        assertRefused(Arrays.copyOf(own, length), "truncated");
      }
    }
  }

  @Test
  void aDamagedByteIsRefusedOrLeavesEveryArgumentInItsBlock() {
    byte[] bundle = bundle(List.of(PREFIX + "gfx90a"), List.of(own));
    TargetId target = TargetId.of(device.info().architecture());
    int refused = 0;
    for (int at = 0; at < bundle.length; at++) {
      for (int value : new int[] {0x00, 0x7F, 0xDD, 0xFF}) {
        byte[] damaged = bundle.clone();
        damaged[at] = (byte) value;
        try {
          CodeObject.read(ForeignRuntime.HIP, damaged, target)
              .kernels()
              .values()
              .forEach(k -> assertThat(k.explicitBytes()).isBetween(0, k.kernargBytes()));
        } catch (BuildException e) {
          refused++;
        }
      }
    }
    assertThat(refused).isGreaterThan(1000);
  }
}
