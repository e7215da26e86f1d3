package dev.gamboa.internal.backend.cuda;

import dev.gamboa.internal.backend.common.ElfImage;
import dev.gamboa.internal.spi.Clusters;
import dev.gamboa.internal.spi.Parameter;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads the headings of kernels from a cubin's {@code .nv.info} sections. NVIDIA does not document
 * the format, so a kernel with anything unexpected is left out.
 */
final class CubinParameters {
  private static final String SECTION_PREFIX = ".nv.info.";

  /** In a symbol's {@code st_other}. A device function may have such a section too. */
  private static final int IS_KERNEL = 0x10;

  private static final int FORMAT_WITH_PAYLOAD = 4;
  private static final int REQUIRED_GROUP = 0x10;
  private static final int PARAMETER = 0x17;
  private static final int CLUSTER_SIZE = 0x3D;
  private static final int EXPLICIT_CLUSTER = 0x3E;

  /** What each parameter has instead, once they come to more than 4 KiB. */
  private static final int LARGE_PARAMETER = 0x45;

  private static final int BLOCKS_ARE_CLUSTERS = 0x5B;
  private static final int THREE_WORDS = 12;
  private static final int SIZE_SHIFT = 18;

  private CubinParameters() {}

  static Map<String, CudaImage.Entry> of(ElfImage cubin) {
    Set<String> wanted =
        cubin.symbols(ElfImage.SHT_SYMTAB).stream()
            .filter(symbol -> (symbol.other() & IS_KERNEL) != 0)
            .map(symbol -> SECTION_PREFIX + symbol.name())
            .collect(Collectors.toSet());
    Map<String, CudaImage.Entry> kernels = new LinkedHashMap<>();
    for (ElfImage.Section section : cubin.sections()) {
      CudaImage.Entry entry = wanted.contains(section.name()) ? entry(section.contents()) : null;
      if (entry != null) {
        kernels.put(section.name().substring(SECTION_PREFIX.length()), entry);
      }
    }
    return kernels;
  }

  private static CudaImage.@Nullable Entry entry(ByteBuffer attributes) {
    NavigableMap<Integer, Parameter> byOrdinal = new TreeMap<>();
    Map<Integer, List<Integer>> others = new HashMap<>();
    for (int at = 0; at + 4 <= attributes.limit(); ) {
      int attribute = attributes.get(at + 1);
      int payload = attributes.get(at) == FORMAT_WITH_PAYLOAD ? attributes.getChar(at + 2) : 0;
      at += 4;
      if (at + payload > attributes.limit()) {
        return null;
      }
      List<Integer> words =
          payload == THREE_WORDS
              ? List.of(attributes.getInt(at), attributes.getInt(at + 4), attributes.getInt(at + 8))
              : List.of();
      if ((attribute == PARAMETER || attribute == LARGE_PARAMETER) && !words.isEmpty()) {
        int size =
            attribute == PARAMETER ? words.getLast() >>> SIZE_SHIFT : attributes.getChar(at + 8);
        byOrdinal.put((int) attributes.getChar(at + 4), Parameter.ofSize(size));
      } else if (words.stream().allMatch(extent -> extent > 0)) {
        others.put(attribute, words);
      }
      at += payload;
    }
    if (!byOrdinal.isEmpty() && byOrdinal.lastKey() != byOrdinal.size() - 1) {
      return null;
    }
    return new CudaImage.Entry(
        List.copyOf(byOrdinal.values()),
        others.getOrDefault(REQUIRED_GROUP, List.of()),
        new Clusters(
            others.getOrDefault(CLUSTER_SIZE, List.of()),
            others.containsKey(EXPLICIT_CLUSTER),
            others.containsKey(BLOCKS_ARE_CLUSTERS)));
  }
}
