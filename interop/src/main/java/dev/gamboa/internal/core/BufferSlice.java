package dev.gamboa.internal.core;

/** Part of a pooled or borrowed buffer. */
final class BufferSlice extends CoreBuffer {
  BufferSlice(CoreBuffer parent, long offset, long length) {
    super(parent, offset, length);
  }

  @Override
  public void close() {}
}
