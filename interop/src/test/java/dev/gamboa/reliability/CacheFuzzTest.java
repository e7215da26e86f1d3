package dev.gamboa.reliability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.contract.Data;
import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.DeviceStream;
import dev.gamboa.device.Program;
import dev.gamboa.internal.kernel.cache.CacheSlot;
import dev.gamboa.internal.kernel.cache.CachedProgram;
import dev.gamboa.internal.spi.Parameter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;

/** A damaged entry of the compile cache never reaches a driver. */
@AddLifecycleHook(Seeded.class)
class CacheFuzzTest {
  private Path root;

  @BeforeProperty
  void useAFreshCache() throws IOException {
    root = Files.createTempDirectory("gamboa-cache");
    System.setProperty("gamboa.cache", root.toString());
  }

  @AfterProperty
  void removeIt() throws IOException {
    System.clearProperty("gamboa.cache");
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }

  @Provide
  Arbitrary<Damage> damage() {
    return Damage.any();
  }

  @Property(tries = 500)
  void anEntryIsReadOnlyIfItIsWhole(@ForAll("damage") Damage damage) throws IOException {
    CacheSlot slot = CacheSlot.of(List.of("key"));
    slot.write(
        new CachedProgram(
            Data.randomBytes(200),
            "a description",
            Map.of("add", List.of(Parameter.ofSize(4))),
            Map.of("add<int>", "add"),
            "a warning"));
    boolean changed = damageEveryEntry(damage);
    assertThat(slot.read() == null).isEqualTo(changed);
  }

  @Property(tries = 10)
  void aProgramIsBuiltAgainOverADamagedEntry(@ForAll Rig rig, @ForAll("damage") Damage damage)
      throws IOException {
    rig.device().compile(Kernels.ADD).close();
    damageEveryEntry(damage);
    try (DeviceStream stream = rig.device().newStream();
        Program program = rig.device().compile(Kernels.ADD);
        DeviceBuffer value = Data.upload(stream, 40)) {
      stream.launch(program.kernel("add"), Kernels.ONE, value, 2);
      assertThat(Data.ints(stream, value)).containsExactly(42);
    }
    Rig.assertAllClean();
  }

  /** Returns whether any byte changed. */
  private boolean damageEveryEntry(Damage damage) throws IOException {
    boolean changed = false;
    try (Stream<Path> files = Files.list(root.resolve("programs"))) {
      List<Path> entries = files.toList();
      assertThat(entries).isNotEmpty();
      for (Path entry : entries) {
        byte[] whole = Files.readAllBytes(entry);
        Files.write(entry, damage.doneTo(whole));
        changed |= !Arrays.equals(whole, Files.readAllBytes(entry));
      }
    }
    return changed;
  }
}
