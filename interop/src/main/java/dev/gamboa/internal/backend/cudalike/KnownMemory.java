package dev.gamboa.internal.backend.cudalike;

import dev.gamboa.internal.spi.BackendMemory.Place;

/**
 * An address that someone has allocated from the driver or registered with it.
 *
 * @param allocation the same for all the addresses of one allocation, and for no other
 * @param bytesLeft from the address to the end of its allocation
 */
public record KnownMemory(long allocation, Place place, long bytesLeft) {
  /** Gives no limit for a range that the address is not in, which is how a driver says nothing. */
  public static long bytesLeft(long address, long start, long size) {
    return address >= start && address - start < size ? size - (address - start) : Long.MAX_VALUE;
  }
}
