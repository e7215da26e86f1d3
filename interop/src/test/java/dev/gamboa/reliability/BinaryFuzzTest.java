package dev.gamboa.reliability;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.gamboa.contract.Data;
import dev.gamboa.contract.TestDriver;
import dev.gamboa.device.BuildException;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.Program;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.AfterContainer;

/** Damaged binaries: each is refused as one, or parsed and handed to the driver. */
@AddLifecycleHook(Seeded.class)
class BinaryFuzzTest {
  enum Format {
    PTX(Rig.CUDA, "cuModuleLoadDataEx", () -> compiled(Rig.CUDA, "--gpu-architecture=compute_90")),
    CUBIN(Rig.CUDA, "cuModuleLoadDataEx", () -> compiled(Rig.CUDA)),
    FATBIN(Rig.CUDA, "cuModuleLoadDataEx", () -> fatbinOf(compiled(Rig.CUDA))),
    CODE_OBJECT(
        Rig.HIP, "hipModuleLoadData", () -> Kernels.binaryFor(Rig.HIP.device()).toArray(JAVA_BYTE)),
    OFFLOAD_BUNDLE(Rig.HIP, "hipModuleLoadData", () -> bundleOf(CODE_OBJECT.whole)),
    OPENCL(Rig.OPENCL, "clCreateProgramWithBinary", () -> compiled(Rig.OPENCL));

    final Rig rig;
    final String loader;

    @SuppressWarnings("ImmutableEnumChecker") // Only ever copied.
    final byte[] whole;

    Format(Rig rig, String loader, Supplier<byte[]> whole) {
      this.rig = rig;
      this.loader = loader;
      this.whole = whole.get();
    }
  }

  private static byte[] compiled(Rig rig, String... options) {
    try (Program program = rig.device().compile(Kernels.ADD.withOptions(options))) {
      return program.binary().toArray(JAVA_BYTE);
    }
  }

  private static byte[] fatbinOf(byte[] cubin) {
    int entryHeader = 64;
    ByteBuffer file =
        ByteBuffer.allocate(16 + entryHeader + cubin.length).order(ByteOrder.LITTLE_ENDIAN);
    file.putInt(0xBA55ED50).putShort((short) 1).putShort((short) 16).putLong(file.limit() - 16L);
    file.putShort((short) 2).putShort((short) 0x101).putInt(entryHeader).putLong(cubin.length);
    return file.put(16 + entryHeader, cubin).array();
  }

  private static byte[] bundleOf(byte[] code) {
    byte[] name =
        ("hipv4-amdgcn-amd-amdhsa--" + Rig.HIP.device().info().architecture()).getBytes(UTF_8);
    int start = 256;
    ByteBuffer file = ByteBuffer.allocate(start + code.length).order(ByteOrder.LITTLE_ENDIAN);
    file.put("__CLANG_OFFLOAD_BUNDLE__".getBytes(UTF_8)).putLong(1);
    file.putLong(start).putLong(code.length).putLong(name.length).put(name);
    return file.put(start, code).array();
  }

  @AfterContainer
  static void leavesNothingBehind() {
    Rig.assertAllClean();
  }

  @Provide
  Arbitrary<Damage> damage() {
    return Damage.any();
  }

  @Property
  void aWholeBinaryReachesTheDriver(@ForAll Format format) {
    assertThat(reachesTheDriver(format, format.whole)).isTrue();
  }

  @Property(tries = 4000)
  void aParserThrowsNothingButBuildException(
      @ForAll Format format, @ForAll("damage") Damage damage) {
    byte[] bytes = damage.doneTo(format.whole);
    boolean reached = reachesTheDriver(format, bytes);
    // PTX is text, which ends wherever it ends. The others tell the driver how much to read.
    if (format != Format.PTX && damage.edits().isEmpty() && bytes.length < format.whole.length) {
      assertThat(reached).as("a binary cut short reaches the driver").isFalse();
    }
  }

  /** A little-endian number that tells where something is in a binary, or how large. */
  private record Field(int at, int width) {}

  @Example
  void noSizeOrOffsetThatPointsOutsideReachesTheDriver() {
    List<Field> bundle = new ArrayList<>(elfFields(Format.OFFLOAD_BUNDLE.whole, 256));
    bundle.addAll(List.of(new Field(24, 8), new Field(32, 8), new Field(40, 8), new Field(48, 8)));
    Map.of(
            Format.CUBIN, elfFields(Format.CUBIN.whole, 0),
            Format.CODE_OBJECT, elfFields(Format.CODE_OBJECT.whole, 0),
            Format.FATBIN,
                List.of(new Field(6, 2), new Field(8, 8), new Field(20, 4), new Field(24, 8)),
            Format.OFFLOAD_BUNDLE, bundle)
        .forEach(
            (format, fields) -> fields.forEach(field -> assertOutsideIsRefused(format, field)));
  }

  private static void assertOutsideIsRefused(Format format, Field field) {
    long most = -1L >>> (Long.SIZE - Byte.SIZE * field.width);
    // Just outside, the largest, the largest with a sign, and what looks small as an int.
    for (long value : new long[] {format.whole.length + 1, most, most >>> 1, most & (1L << 32)}) {
      byte[] bytes = format.whole.clone();
      for (int i = 0; i < field.width; i++) {
        bytes[field.at + i] = (byte) (value >> (Byte.SIZE * i));
      }
      if (Long.compareUnsigned(value & most, bytes.length) > 0) {
        assertThat(reachesTheDriver(format, bytes))
            .as("%s, %s = %x", format, field, value)
            .isFalse();
      }
    }
  }

  /** Those of the two tables, of each segment, and of each section that is in the file. */
  private static List<Field> elfFields(byte[] bytes, int start) {
    ByteBuffer file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    List<Integer> longs = new ArrayList<>(List.of(32, 40));
    for (int i = 0; i < file.getChar(start + 56); i++) {
      int segment = (int) file.getLong(start + 32) + 56 * i;
      longs.addAll(List.of(segment + 8, segment + 32));
    }
    int noBits = 8;
    for (int i = 0; i < file.getChar(start + 60); i++) {
      int section = (int) file.getLong(start + 40) + 64 * i;
      if (file.getInt(start + section + 4) != noBits) {
        longs.addAll(List.of(section + 24, section + 32));
      }
    }
    return Stream.concat(
            Stream.of(new Field(start + 56, 2), new Field(start + 60, 2)),
            longs.stream().map(at -> new Field(start + at, 8)))
        .toList();
  }

  /** PoCL itself gets these, and crashes on many that carry no checksum. */
  @Property(tries = 300)
  void aDamagedOpenClBinaryIsRefused(@ForAll("damage") Damage damage) {
    byte[] bytes = damage.doneTo(Format.OPENCL.whole);
    if (!Arrays.equals(bytes, Format.OPENCL.whole)) {
      assertThatThrownBy(() -> Rig.OPENCL.device().load(MemorySegment.ofArray(bytes)).close())
          .isInstanceOf(BuildException.class);
    }
  }

  @Example
  void textThatNeverClosesWhatItOpensIsReadInOnePass() {
    for (String opening : List.of("/* ", ".entry a(", ".entry a ( .param .b8 b[1 ", "\"")) {
      byte[] ptx = (".version 8.0\n" + opening.repeat(200_000)).getBytes(UTF_8);
      assertTimeoutPreemptively(
          Duration.ofSeconds(20), () -> assertThat(reachesTheDriver(Format.PTX, ptx)).isTrue());
    }
  }

  @Example
  void sectionsThatAllShareOneHugeNameAreRefused() {
    int sections = 60_000;
    int names = 1 << 20;
    ByteBuffer file =
        ByteBuffer.allocate(64 + names + 64 * sections).order(ByteOrder.LITTLE_ENDIAN);
    file.put(0, Format.CUBIN.whole, 0, 64).put(64, Data.repeated(names - 1, 'a'));
    file.putLong(40, 64 + names)
        .putShort(56, (short) 0)
        .putShort(60, (short) sections)
        .putShort(62, (short) 0);
    file.putLong(64 + names + 24, 64).putLong(64 + names + 32, names);
    assertThat(reachesTheDriver(Format.CUBIN, file.array())).isFalse();
  }

  /** The driver is made to fail the call, so what it would make of the bytes does not matter. */
  private static boolean reachesTheDriver(Format format, byte[] bytes) {
    TestDriver driver = format.rig.driver();
    driver.fail(format.loader, 0, format.rig.passingError);
    Throwable thrown = catchThrowable(() -> format.rig.device().load(MemorySegment.ofArray(bytes)));
    boolean reached = !driver.disarm();
    assertThat(thrown).isInstanceOf(reached ? DeviceException.class : BuildException.class);
    return reached;
  }
}
