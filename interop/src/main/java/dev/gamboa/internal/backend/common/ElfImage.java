package dev.gamboa.internal.backend.common;

import dev.gamboa.device.BuildException;
import dev.gamboa.device.ForeignRuntime;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.Validate;

/** The sections of a 64-bit little-endian ELF file, as GPU code objects are. */
public final class ElfImage {
  private static final int MAGIC = 0x464C457F;
  private static final int HEADER_BYTES = 64;
  private static final int SECTION_HEADER_BYTES = 64;
  private static final int PROGRAM_HEADER_BYTES = 56;
  private static final int SYMBOL_BYTES = 24;
  private static final int SHT_NOBITS = 8;

  /** What a relocatable cubin has in place of NOBITS, for global, local and shared memory. */
  private static final Set<Integer> CUDA_NOBITS = Set.of(0x70000007, 0x70000009, 0x7000000A);

  public static final int SHT_SYMTAB = 2;
  public static final int SHT_DYNSYM = 11;
  public static final int STT_OBJECT = 1;

  /** A symbol that the file defines, with the name of its section. */
  public record Symbol(String name, int type, int other, String section) {}

  /**
   * One section.
   *
   * @param contents little-endian; empty for a section that takes no room in the file
   */
  public record Section(String name, int type, ByteBuffer contents) {}

  private final ByteBuffer file;
  private final List<Section> sections = new ArrayList<>();
  private final Map<Integer, List<Symbol>> symbols = new HashMap<>();

  public static boolean isElf(byte[] bytes) {
    return bytes.length >= 4 && littleEndian(bytes).getInt(0) == MAGIC;
  }

  public static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  /**
   * Reads the headers and checks that all they point at is inside the file, since the drivers take
   * no length and would read past its end.
   *
   * @throws BuildException if the file is cut short or is not such a file
   */
  public static ElfImage read(ForeignRuntime runtime, byte[] bytes) {
    try {
      return new ElfImage(littleEndian(bytes));
    } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
      throw new BuildException(
          runtime, "The ELF binary is truncated or damaged: " + e.getMessage());
    }
  }

  private ElfImage(ByteBuffer file) {
    this.file = file;
    range("its header", 0, HEADER_BYTES);
    Validate.isTrue(
        file.getInt(0) == MAGIC && file.get(4) == 2 && file.get(5) == 1,
        "it is not 64-bit little-endian ELF");
    ByteBuffer segments = table("program", file.getLong(32), 54, PROGRAM_HEADER_BYTES);
    for (int at = 0; at < segments.limit(); at += PROGRAM_HEADER_BYTES) {
      range("a segment", segments.getLong(at + 8), segments.getLong(at + 32));
    }
    ByteBuffer headers = table("section", file.getLong(40), 58, SECTION_HEADER_BYTES);
    Validate.isTrue(headers.limit() > 0, "it has no sections");
    ByteBuffer names = contents(headers, file.getChar(62) * SECTION_HEADER_BYTES);
    long nameBytes = 0;
    for (int at = 0; at < headers.limit(); at += SECTION_HEADER_BYTES) {
      String name = string(names, headers.getInt(at));
      // Names may overlap in the file, and so could fill the heap.
      nameBytes += name.length();
      Validate.isTrue(nameBytes <= 2L * file.limit(), "its sections' names are longer than it is");
      sections.add(new Section(name, headers.getInt(at + 4), contents(headers, at)));
    }
    for (int i = 0; i < sections.size(); i++) {
      Section table = sections.get(i);
      if ((table.type == SHT_SYMTAB || table.type == SHT_DYNSYM)
          && !symbols.containsKey(table.type)) {
        Section strings = sections.get(headers.getInt(i * SECTION_HEADER_BYTES + 40));
        symbols.put(table.type, defined(table.contents, strings.contents));
      }
    }
  }

  private List<Symbol> defined(ByteBuffer table, ByteBuffer names) {
    List<Symbol> defined = new ArrayList<>();
    long nameBytes = 0;
    for (int at = 0; at + SYMBOL_BYTES <= table.limit(); at += SYMBOL_BYTES) {
      int section = table.getChar(at + 6);
      if (section > 0 && section < sections.size()) {
        String name = string(names, table.getInt(at));
        nameBytes += name.length();
        Validate.isTrue(nameBytes <= 4L * file.limit(), "its symbols' names are longer than it is");
        defined.add(
            new Symbol(
                name, table.get(at + 4) & 0xF, table.get(at + 5), sections.get(section).name));
      }
    }
    return defined;
  }

  /** Returns a table whose entry size and count are the two 16-bit fields at {@code sizeField}. */
  private ByteBuffer table(String kind, long offset, int sizeField, int entryBytes) {
    int count = file.getChar(sizeField + 2);
    Validate.isTrue(
        count == 0 || file.getChar(sizeField) == entryBytes,
        "its %s headers are of the wrong size",
        kind);
    return range("its " + kind + " headers", count == 0 ? 0 : offset, (long) count * entryBytes);
  }

  private ByteBuffer contents(ByteBuffer headers, int at) {
    int type = headers.getInt(at + 4);
    return type == SHT_NOBITS || CUDA_NOBITS.contains(type)
        ? range("nothing", 0, 0)
        : range("a section", headers.getLong(at + 24), headers.getLong(at + 32));
  }

  private ByteBuffer range(String what, long offset, long length) {
    Validate.isTrue(
        offset >= 0 && length >= 0 && length <= file.limit() - offset,
        "%s would end past its %s bytes",
        what,
        file.limit());
    return file.slice((int) offset, (int) length).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static String string(ByteBuffer table, int start) {
    StringBuilder text = new StringBuilder();
    for (int at = start; table.get(at) != 0; at++) {
      text.append((char) (table.get(at) & 0xFF));
    }
    return text.toString();
  }

  /** Returns {@code e_machine}. */
  public int machine() {
    return file.getChar(18);
  }

  /** Returns the symbols of the table with this section type. */
  public List<Symbol> symbols(int table) {
    return symbols.getOrDefault(table, List.of());
  }

  public List<Section> sections() {
    return sections;
  }
}
