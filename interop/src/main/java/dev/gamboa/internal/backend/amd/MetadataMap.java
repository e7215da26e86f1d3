package dev.gamboa.internal.backend.amd;

import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** A map of the metadata. A missing or mistyped field is an {@link IllegalArgumentException}. */
record MetadataMap(Map<?, ?> fields) {
  static MetadataMap of(Object value) {
    return new MetadataMap(as(Map.class, value, "an entry"));
  }

  String text(String key) {
    return as(String.class, fields.get(key), key);
  }

  String text(String key, String otherwise) {
    return fields.containsKey(key) ? text(key) : otherwise;
  }

  int size(String key) {
    return asSize(fields.get(key), key);
  }

  boolean flag(String key) {
    return fields.containsKey(key) && as(Boolean.class, fields.get(key), key);
  }

  List<MetadataMap> maps(String key) {
    return list(key).stream().map(MetadataMap::of).toList();
  }

  List<Integer> sizes(String key) {
    return list(key).stream().map(value -> asSize(value, key)).toList();
  }

  private List<?> list(String key) {
    return fields.containsKey(key) ? as(List.class, fields.get(key), key) : List.of();
  }

  private static int asSize(@Nullable Object value, String key) {
    long size = as(Long.class, value, key);
    Validate.isTrue(size >= 0 && size <= Integer.MAX_VALUE, "%s is %s", key, size);
    return (int) size;
  }

  private static <T> T as(Class<T> type, @Nullable Object value, String what) {
    if (value == null || !type.isInstance(value)) {
      throw new IllegalArgumentException(what + " is missing or of the wrong type");
    }
    return type.cast(value);
  }
}
