package dev.gamboa.internal.backend.amd;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gamboa.device.BuildException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.backend.common.ElfImage;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.Validate;

/**
 * Code for either runtime to load, with what it tells of its kernels.
 *
 * @param bytes an ELF file, never a bundle
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and copied before it is given out.
public record CodeObject(
    byte[] bytes, Map<String, KernelMetadata> kernels, List<String> variables) {
  private static final int EM_AMDGPU = 224;
  private static final int ET_DYN = 3;
  private static final int TYPE_OFFSET = 16;
  private static final int SHT_NOTE = 7;
  private static final int NT_AMDGPU_METADATA = 32;
  private static final int NOTE_HEADER_BYTES = 12;
  private static final ByteBuffer NOTE_OWNER = ByteBuffer.wrap("AMDGPU\0".getBytes(UTF_8));

  /**
   * Reads a code object, or the one for the device in an offload bundle.
   *
   * @throws BuildException if the binary is damaged, of another kind or for another processor
   */
  public static CodeObject read(ForeignRuntime runtime, byte[] binary, TargetId device) {
    byte[] bytes =
        OffloadBundle.isBundle(binary) ? OffloadBundle.unpack(runtime, binary, device) : binary;
    ElfImage elf = linkedAmdElf(runtime, bytes);
    try {
      MetadataMap metadata = MetadataMap.of(MessagePack.read(metadataNote(elf)));
      // Version 3 does not name its target, which leaves that check to the driver.
      TargetId target = TargetId.of(metadata.text("amdhsa.target", device.toString()));
      if (!target.runsOn(device)) {
        throw new BuildException(
            runtime, "The code object is for " + target + ", but the device is " + device);
      }
      Map<String, KernelMetadata> kernels = new LinkedHashMap<>();
      for (MetadataMap entry : metadata.maps("amdhsa.kernels")) {
        KernelMetadata kernel = KernelMetadata.of(entry);
        kernels.put(kernel.name(), kernel);
      }
      return new CodeObject(bytes, kernels, variablesOf(elf));
    } catch (IllegalArgumentException e) {
      throw new BuildException(
          runtime, "The code object's metadata cannot be read: " + e.getMessage());
    }
  }

  /** Loaders know only the dynamic symbols, among which are the kernels' descriptors. */
  private static List<String> variablesOf(ElfImage elf) {
    return elf.symbols(ElfImage.SHT_DYNSYM).stream()
        .filter(symbol -> symbol.type() == ElfImage.STT_OBJECT && !symbol.name().contains("."))
        .map(ElfImage.Symbol::name)
        .toList();
  }

  private static ElfImage linkedAmdElf(ForeignRuntime runtime, byte[] bytes) {
    if (!ElfImage.isElf(bytes)) {
      throw new BuildException(runtime, "The binary is not an AMD code object or offload bundle");
    }
    ElfImage elf = ElfImage.read(runtime, bytes);
    if (elf.machine() != EM_AMDGPU) {
      throw new BuildException(
          runtime, "The ELF binary is for machine " + elf.machine() + ", not for an AMD GPU");
    }
    if (ElfImage.littleEndian(bytes).getChar(TYPE_OFFSET) != ET_DYN) {
      throw new BuildException(runtime, "The code object is not linked; build it with --genco");
    }
    return elf;
  }

  private static ByteBuffer metadataNote(ElfImage elf) {
    for (ElfImage.Section section : elf.sections()) {
      ByteBuffer notes = section.contents();
      long at = 0;
      while (section.type() == SHT_NOTE && at + NOTE_HEADER_BYTES <= notes.limit()) {
        long ownerBytes = Integer.toUnsignedLong(notes.getInt((int) at));
        long bodyBytes = Integer.toUnsignedLong(notes.getInt((int) at + 4));
        long owner = at + NOTE_HEADER_BYTES;
        long body = owner + padded(ownerBytes);
        Validate.isTrue(body + bodyBytes <= notes.limit(), "a note ends past its section");
        if (notes.getInt((int) at + 8) == NT_AMDGPU_METADATA
            && notes.slice((int) owner, (int) ownerBytes).equals(NOTE_OWNER)) {
          return notes.slice((int) body, (int) bodyBytes);
        }
        at = body + padded(bodyBytes);
      }
    }
    throw new IllegalArgumentException("there is none; code objects before version 3 cannot load");
  }

  private static long padded(long bytes) {
    return (bytes + 3) & -4;
  }

  public List<String> kernelNames() {
    return List.copyOf(kernels.keySet());
  }

  /** Returns a native copy, as aligned as the loader needs to read it in place. */
  public MemorySegment copyTo(Arena arena) {
    return arena.allocate(bytes.length, 16).copyFrom(MemorySegment.ofArray(bytes));
  }
}
