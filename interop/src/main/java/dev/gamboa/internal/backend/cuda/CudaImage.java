package dev.gamboa.internal.backend.cuda;

import dev.gamboa.device.BuildException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.backend.common.ElfImage;
import dev.gamboa.internal.spi.Parameter;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/**
 * Code for the driver to load, with what it tells of its kernels.
 *
 * @param kernels empty for a fatbin
 * @param typed whether they come from PTX, which tells more than the driver does
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and copied before it is given out.
record CudaImage(byte[] bytes, Map<String, List<Parameter>> kernels, boolean typed) {
  private static final int FATBIN_MAGIC = 0xBA55ED50;
  private static final int FATBIN_HEADER_BYTES = 16;
  private static final int EM_CUDA = 190;

  /** Tells the format, and checks the sizes that the driver would trust. */
  static CudaImage of(byte[] bytes) {
    if (ElfImage.isElf(bytes)) {
      ElfImage elf = ElfImage.read(ForeignRuntime.CUDA, bytes);
      if (elf.machine() != EM_CUDA) {
        throw refusal("The ELF binary is for machine " + elf.machine() + ", not for CUDA");
      }
      return new CudaImage(bytes, CubinParameters.of(elf), false);
    }
    ByteBuffer header = ElfImage.littleEndian(bytes);
    if (bytes.length >= Integer.BYTES && header.getInt(0) == FATBIN_MAGIC) {
      checkFatbin(header);
      return new CudaImage(bytes, Map.of(), false);
    }
    String text = new String(bytes, StandardCharsets.ISO_8859_1);
    if (!text.contains(".version")) {
      throw refusal("The binary is not PTX, a cubin or a fatbin");
    }
    return new CudaImage(bytes, PtxParameters.of(text), true);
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
