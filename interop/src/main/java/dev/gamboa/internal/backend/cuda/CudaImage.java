package dev.gamboa.internal.backend.cuda;

import dev.gamboa.device.BuildException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.backend.common.ElfImage;
import dev.gamboa.internal.spi.Clusters;
import dev.gamboa.internal.spi.Parameter;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Code for the driver to load, with what it tells of its kernels.
 *
 * @param kernels empty for a fatbin
 * @param variables empty for a fatbin
 * @param ptx what they were read from, which tells more than a cubin or the driver; or empty
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and copied before it is given out.
record CudaImage(byte[] bytes, Map<String, Entry> kernels, List<String> variables, String ptx) {
  /**
   * One kernel.
   *
   * @param group the three extents that it insists on, or empty
   */
  record Entry(List<Parameter> parameters, List<Integer> group, Clusters clusters) {}

  private static final int FATBIN_MAGIC = 0xBA55ED50;
  private static final int FATBIN_HEADER_BYTES = 16;
  private static final int EM_CUDA = 190;
  private static final int STT_CUDA_OBJECT = 13;
  private static final Pattern PTX_VERSION =
      Pattern.compile("\\.version\\s+(\\d{1,3})\\.(\\d{1,3})");

  /** Tells the format, and checks the sizes that the driver would trust. */
  static CudaImage of(byte[] bytes) {
    if (ElfImage.isElf(bytes)) {
      ElfImage elf = ElfImage.read(ForeignRuntime.CUDA, bytes);
      if (elf.machine() != EM_CUDA) {
        throw refusal("The ELF binary is for machine " + elf.machine() + ", not for CUDA");
      }
      return new CudaImage(bytes, CubinParameters.of(elf), variablesOf(elf), "");
    }
    ByteBuffer header = ElfImage.littleEndian(bytes);
    if (bytes.length >= Integer.BYTES && header.getInt(0) == FATBIN_MAGIC) {
      checkFatbin(header);
      return new CudaImage(bytes, Map.of(), List.of(), "");
    }
    String text = new String(bytes, StandardCharsets.ISO_8859_1);
    if (!text.contains(".version")) {
      throw refusal("The binary is not PTX, a cubin or a fatbin");
    }
    return describedBy(text, bytes);
  }

  static CudaImage describedBy(String ptx, byte[] code) {
    return new CudaImage(code, PtxParameters.of(ptx), PtxParameters.variables(ptx), ptx);
  }

  boolean typed() {
    return !ptx.isEmpty();
  }

  private static List<String> variablesOf(ElfImage cubin) {
    return cubin.symbols(ElfImage.SHT_SYMTAB).stream()
        .filter(symbol -> symbol.type() == ElfImage.STT_OBJECT || symbol.type() == STT_CUDA_OBJECT)
        .filter(symbol -> symbol.section().matches("\\.nv\\.(global(\\.init)?|constant3)"))
        .map(ElfImage.Symbol::name)
        .toList();
  }

  /** Returns whether this is PTX, or holds some, in a version after that of this CUDA release. */
  boolean isPtxAfter(String driverVersion) {
    Matcher own = PTX_VERSION.matcher(new String(bytes, StandardCharsets.ISO_8859_1));
    Matcher driver = Pattern.compile("(\\d{1,3})\\.(\\d{1,3})").matcher(driverVersion);
    // CUDA 11.0 brought PTX 7.0, and the minor numbers of the two have stayed close since.
    return own.find() && driver.find() && numberOf(own) + 400 > numberOf(driver);
  }

  private static int numberOf(Matcher version) {
    return 100 * Integer.parseInt(version.group(1)) + Integer.parseInt(version.group(2));
  }

  /** The header and each entry give their own size in 16 or 32 bits, and their payload's in 64. */
  private static void checkFatbin(ByteBuffer file) {
    long at = file.limit() < FATBIN_HEADER_BYTES ? 0 : file.getChar(6);
    long end = at < FATBIN_HEADER_BYTES ? -1 : at + file.getLong(8);
    boolean whole = end > at && end <= file.limit();
    while (whole && at < end) {
      whole = at + FATBIN_HEADER_BYTES <= end;
      if (whole) {
        int entryHeader = file.getInt((int) at + 4);
        long payload = file.getLong((int) at + 8);
        whole =
            entryHeader >= FATBIN_HEADER_BYTES && payload >= 0 && payload <= end - at - entryHeader;
        at += entryHeader + payload;
      }
    }
    if (!whole) {
      throw refusal(
          "The fatbin is truncated or damaged: its sizes do not fit its "
              + file.limit()
              + " bytes");
    }
  }

  private static BuildException refusal(String reason) {
    return new BuildException(ForeignRuntime.CUDA, reason);
  }
}
