package dev.gamboa.interop;

import java.lang.foreign.MemorySegment;

/** The handles of OpenCL. They are lent, as {@link Interop} describes: retain what you keep. */
public interface OpenClInterop extends Interop {
  /** Returns the {@code cl_platform_id}. */
  MemorySegment platform();

  /** Returns the {@code cl_device_id}. */
  MemorySegment device();

  /** Returns the {@code cl_context}. */
  MemorySegment deviceContext();

  /**
   * Returns the {@code cl_command_queue}; fails with {@link ReturnCode#NO_VALUE} if there is none.
   */
  MemorySegment targetsync();
}
