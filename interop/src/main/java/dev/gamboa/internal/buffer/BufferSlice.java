package dev.gamboa.internal.buffer;

/** Part of a pooled or borrowed buffer. */
final class BufferSlice extends CoreBuffer {
  private final boolean readOnly;

  BufferSlice(CoreBuffer parent, long offset, long length, boolean readOnly) {
    super(parent, offset, length);
    this.readOnly = readOnly;
  }

  BufferSlice(CoreBuffer parent, long offset, long length, boolean readOnly, boolean ordered) {
    super(parent, offset, length, ordered);
    this.readOnly = readOnly;
  }

  @Override
  public boolean isReadOnly() {
    return readOnly;
  }

  @Override
  public void close() {}
}
