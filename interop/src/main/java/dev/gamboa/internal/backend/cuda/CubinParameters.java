package dev.gamboa.internal.backend.cuda;

import dev.gamboa.internal.backend.common.ElfImage;
import dev.gamboa.internal.spi.Parameter;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads parameter sizes from a cubin's {@code .nv.info} sections, for drivers too old to tell them.
 * NVIDIA does not document the format, so a kernel with anything unexpected is left out.
 */
final class CubinParameters {
  private static final String SECTION_PREFIX = ".nv.info.";
  private static final int FORMAT_WITH_PAYLOAD = 4;
  private static final int ATTRIBUTE_PARAMETER = 0x17;
  private static final int ATTRIBUTE_LARGE_PARAMETER = 0x45;
  private static final int PARAMETER_PAYLOAD_BYTES = 12;
  private static final int SIZE_SHIFT = 18;

  private CubinParameters() {}

  static Map<String, List<Parameter>> of(ElfImage cubin) {
    Map<String, List<Parameter>> kernels = new LinkedHashMap<>();
    for (ElfImage.Section section : cubin.sections()) {
      if (section.name().startsWith(SECTION_PREFIX)) {
        List<Parameter> parameters = parameters(section.contents());
        if (parameters != null) {
          kernels.put(section.name().substring(SECTION_PREFIX.length()), parameters);
        }
      }
    }
    return kernels;
  }

  private static @Nullable List<Parameter> parameters(ByteBuffer attributes) {
    NavigableMap<Integer, Parameter> byOrdinal = new TreeMap<>();
    for (int at = 0; at + 4 <= attributes.limit(); ) {
      int attribute = attributes.get(at + 1);
      int payload = attributes.get(at) == FORMAT_WITH_PAYLOAD ? attributes.getChar(at + 2) : 0;
      at += 4;
      if (attribute == ATTRIBUTE_LARGE_PARAMETER || at + payload > attributes.limit()) {
        return null;
      }
      if (attribute == ATTRIBUTE_PARAMETER && payload == PARAMETER_PAYLOAD_BYTES) {
        byOrdinal.put(
            (int) attributes.getChar(at + 4),
            Parameter.ofSize(attributes.getInt(at + 8) >>> SIZE_SHIFT));
      }
      at += payload;
    }
    boolean complete = byOrdinal.isEmpty() || byOrdinal.lastKey() == byOrdinal.size() - 1;
    return complete ? List.copyOf(byOrdinal.values()) : null;
  }
}
