package dev.gamboa.internal.backend.cudalike;

import dev.gamboa.internal.spi.BackendMemory.Place;

/**
 * An address that someone has allocated from the driver or registered with it.
 *
 * @param allocation the same for all the addresses of one allocation, and for no other
 * @param deviceAddress where kernels find it, or 0 if those of this context cannot
 */
public record KnownMemory(long allocation, long deviceAddress, Place place) {}
