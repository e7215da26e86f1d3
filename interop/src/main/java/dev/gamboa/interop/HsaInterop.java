package dev.gamboa.interop;

import java.lang.foreign.MemorySegment;

/** The handles of HSA. They are lent, as {@link Interop} describes. */
public interface HsaInterop extends Interop {
  /** Returns the {@code hsa_agent_t *}: the address of the agent's handle, not the handle. */
  MemorySegment device();

  /** Returns the {@code hsa_queue_t *}; fails with {@link ReturnCode#NO_VALUE} if there is none. */
  MemorySegment targetsync();
}
