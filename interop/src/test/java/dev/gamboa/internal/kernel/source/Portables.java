package dev.gamboa.internal.kernel.source;

import dev.gamboa.device.DeviceType;
import dev.gamboa.device.Source;
import dev.gamboa.internal.spi.DeviceFacts;
import dev.gamboa.internal.spi.PlatformFacts;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** Prepares portable source with no device. */
public final class Portables {
  private static final DeviceFacts FACTS =
      DeviceFacts.builder(new PlatformFacts("", "", "", "", List.of()), DeviceType.GPU, "").build();

  private Portables() {}

  public static PortableSource prepared(Source source, Source.Language own) {
    try (HeaderSearch search = new HeaderSearch(source)) {
      return PortableSource.of(search, own, FACTS);
    }
  }

  /** Returns what follows the prelude. */
  public static String rewritten(String text, Source.Language own) {
    String whole = prepared(Source.portable(text), own).compilation().text();
    return StringUtils.substringAfter(whole, "#line 1 \"source\"\n");
  }
}
