package dev.gamboa.bindings.loader.internal;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/**
 * What a 64-bit ELF library tells the dynamic linker, read without loading it.
 *
 * @param needed the names of its dependencies
 * @param runPath the folders in which it asks for them to be sought
 * @param versions the symbol versions that it defines
 */
record SharedObject(List<String> needed, List<Path> runPath, List<String> versions) {
  private static final int MAGIC = 0x464c457f;
  private static final short LITTLE_ENDIAN_64 = 0x0102;
  private static final int PROGRAM_HEADER_BYTES = 56;
  private static final int DYNAMIC_ENTRY_BYTES = 16;
  private static final int PT_LOAD = 1;
  private static final int PT_DYNAMIC = 2;
  private static final long DT_NEEDED = 1;
  private static final long DT_STRTAB = 5;
  private static final long DT_RPATH = 15;
  private static final long DT_RUNPATH = 29;
  private static final long DT_VERDEF = 0x6ffffffc;

  /** Far above any real table or string, so that a damaged size cannot exhaust the heap. */
  private static final int MAX_BYTES = 1 << 20;

  /** Empty if the file is absent, damaged, cut short or of another kind. */
  static Optional<SharedObject> read(Path file) {
    if (!Files.isRegularFile(file)) {
      return Optional.empty();
    }
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      return Optional.of(new Parser(in).parse(String.valueOf(file.getParent())));
    } catch (IOException unusable) {
      return Optional.empty();
    }
  }

  private static final class Parser {
    private final RandomAccessFile in;
    private final ByteBuffer segments;

    Parser(RandomAccessFile in) throws IOException {
      this.in = in;
      ByteBuffer header = bytes(0, 64);
      require(header.getInt(0) == MAGIC && header.getShort(4) == LITTLE_ENDIAN_64);
      segments = bytes(header.getLong(32), (long) header.getChar(56) * PROGRAM_HEADER_BYTES);
    }

    SharedObject parse(String origin) throws IOException {
      ByteBuffer dynamic = dynamicSection();
      List<Long> table = values(dynamic, DT_STRTAB);
      require(!table.isEmpty());
      long strings = offsetOf(table.getFirst());
      List<String> needed = new ArrayList<>();
      for (long name : values(dynamic, DT_NEEDED)) {
        needed.add(string(strings + name));
      }
      List<Long> paths = values(dynamic, DT_RUNPATH);
      List<Path> runPath = new ArrayList<>();
      for (long path : paths.isEmpty() ? values(dynamic, DT_RPATH) : paths) {
        for (String entry : StringUtils.split(string(strings + path), ':')) {
          Optional<Path> folder =
              Folders.parse(entry.replace("${ORIGIN}", origin).replace("$ORIGIN", origin));
          if (folder.isPresent()) {
            runPath.add(folder.get());
          }
        }
      }
      List<Long> definitions = values(dynamic, DT_VERDEF);
      return new SharedObject(
          needed,
          runPath,
          definitions.isEmpty() ? List.of() : versions(offsetOf(definitions.getFirst()), strings));
    }

    private ByteBuffer dynamicSection() throws IOException {
      ByteBuffer dynamic = ByteBuffer.allocate(0);
      long length = in.length();
      for (int at = 0; at < segments.limit(); at += PROGRAM_HEADER_BYTES) {
        long offset = segments.getLong(at + 8);
        long size = segments.getLong(at + 32);
        // The linker maps a file that is cut short, and the process dies of SIGBUS.
        require(segments.getInt(at) != PT_LOAD || offset + size <= length);
        if (segments.getInt(at) == PT_DYNAMIC) {
          dynamic = bytes(offset, size);
        }
      }
      return dynamic;
    }

    private static List<Long> values(ByteBuffer dynamic, long tag) {
      List<Long> values = new ArrayList<>();
      for (int at = 0; at + DYNAMIC_ENTRY_BYTES <= dynamic.limit(); at += DYNAMIC_ENTRY_BYTES) {
        if (dynamic.getLong(at) == tag) {
          values.add(dynamic.getLong(at + 8));
        }
      }
      return values;
    }

    /** Walks the chain of Elf64_Verdef, whose first auxiliary entry holds the version's name. */
    private List<String> versions(long first, long strings) throws IOException {
      List<String> versions = new ArrayList<>();
      for (long at = first, step = 1; step > 0; at += step) {
        ByteBuffer definition = bytes(at, 20);
        versions.add(string(strings + bytes(at + definition.getInt(12), 4).getInt(0)));
        step = definition.getInt(16);
      }
      return versions;
    }

    private long offsetOf(long address) throws IOException {
      for (int at = 0; at < segments.limit(); at += PROGRAM_HEADER_BYTES) {
        long within = address - segments.getLong(at + 16);
        if (segments.getInt(at) == PT_LOAD && within >= 0 && within < segments.getLong(at + 32)) {
          return segments.getLong(at + 8) + within;
        }
      }
      throw new IOException("An address lies in no segment");
    }

    private String string(long offset) throws IOException {
      for (int size = 64; size <= MAX_BYTES; size *= 4) {
        byte[] bytes = new byte[size];
        in.seek(offset);
        int length = in.read(bytes);
        for (int end = 0; end < length; end++) {
          if (bytes[end] == 0) {
            return new String(bytes, 0, end, StandardCharsets.UTF_8);
          }
        }
      }
      throw new IOException("A string has no end");
    }

    private ByteBuffer bytes(long offset, long size) throws IOException {
      require(size >= 0 && size <= MAX_BYTES);
      byte[] bytes = new byte[(int) size];
      in.seek(offset);
      in.readFully(bytes);
      return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static void require(boolean sound) throws IOException {
      if (!sound) {
        throw new IOException("Not a sound 64-bit ELF library");
      }
    }
  }
}
