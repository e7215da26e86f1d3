package dev.gamboa.internal.spi;

/**
 * Equally spaced rows of one allocation, as one side of a two-dimensional copy.
 *
 * @param pitch the bytes from the start of a row to the start of the next; under 2 GiB
 */
public record Rows(BackendMemory memory, long offset, long pitch) {
  /** Returns the address of the first row, where handles are pointers. */
  public long address() {
    return memory.handle().address() + offset;
  }
}
