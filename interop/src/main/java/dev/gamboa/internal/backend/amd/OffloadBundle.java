package dev.gamboa.internal.backend.amd;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gamboa.device.BuildException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.backend.common.ElfImage;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.commons.lang3.Validate;

/** The container of code objects for several processors that {@code hipcc --genco} writes. */
final class OffloadBundle {
  private static final byte[] MAGIC = "__CLANG_OFFLOAD_BUNDLE__".getBytes(UTF_8);
  private static final byte[] COMPRESSED_MAGIC = "CCOB".getBytes(UTF_8);

  /** An entry's header is its offset, its size and the length of the name that follows. */
  private static final int ENTRY_HEADER_BYTES = 3 * Long.BYTES;

  private record Entry(TargetId target, int offset, int size) {}

  private OffloadBundle() {}

  static boolean isBundle(byte[] bytes) {
    return startsWith(bytes, MAGIC) || startsWith(bytes, COMPRESSED_MAGIC);
  }

  private static boolean startsWith(byte[] bytes, byte[] magic) {
    return bytes.length >= magic.length
        && Arrays.equals(bytes, 0, magic.length, magic, 0, magic.length);
  }

  /** Returns the code that suits a device best. */
  static byte[] unpack(ForeignRuntime runtime, byte[] bytes, TargetId device) {
    if (startsWith(bytes, COMPRESSED_MAGIC)) {
      throw new BuildException(
          runtime, "The offload bundle is compressed; build it with --no-offload-compress");
    }
    List<Entry> entries;
    try {
      entries = gpuEntries(bytes);
    } catch (IllegalArgumentException e) {
      throw new BuildException(
          runtime, "The offload bundle is truncated or damaged: " + e.getMessage());
    }
    Entry best =
        entries.stream()
            .filter(entry -> entry.target.runsOn(device))
            .min(Comparator.comparing(entry -> entry.target.isFamily()))
            .orElseThrow(
                () ->
                    new BuildException(
                        runtime,
                        "The offload bundle has code for %s, but the device is %s"
                            .formatted(entries.stream().map(Entry::target).toList(), device)));
    return Arrays.copyOfRange(bytes, best.offset, best.offset + best.size);
  }

  private static List<Entry> gpuEntries(byte[] bytes) {
    ByteBuffer file = ElfImage.littleEndian(bytes);
    checkRange(bytes, "its header", MAGIC.length, Long.BYTES);
    List<Entry> entries = new ArrayList<>();
    int at = MAGIC.length + Long.BYTES;
    for (long left = file.getLong(MAGIC.length); left != 0; left--) {
      checkRange(bytes, "its list of entries", at, ENTRY_HEADER_BYTES);
      long offset = file.getLong(at);
      long size = file.getLong(at + Long.BYTES);
      long nameBytes = file.getLong(at + 2 * Long.BYTES);
      at += ENTRY_HEADER_BYTES;
      checkRange(bytes, "an entry's name", at, nameBytes);
      String name = new String(bytes, at, (int) nameBytes, UTF_8);
      at += (int) nameBytes;
      if (name.contains("amdgcn-amd-amdhsa")) {
        checkRange(bytes, "an entry", offset, size);
        entries.add(new Entry(TargetId.of(name), (int) offset, (int) size));
      }
    }
    return entries;
  }

  private static void checkRange(byte[] bytes, String what, long offset, long length) {
    Validate.isTrue(
        offset >= 0 && length >= 0 && length <= bytes.length - offset,
        "%s would end past its %s bytes",
        what,
        bytes.length);
  }
}
