package dev.gamboa.internal.backend.hsa;

import static dev.gamboa.internal.backend.hsa.HsaStatus.check;

import dev.gamboa.bindings.hsa.Hsa;
import dev.gamboa.bindings.hsa.hsa_amd_event_t;
import dev.gamboa.bindings.hsa.hsa_amd_gpu_hw_exception_info_t;
import dev.gamboa.bindings.hsa.hsa_amd_gpu_memory_fault_info_t;
import dev.gamboa.bindings.hsa.hsa_amd_system_event_callback_t;
import dev.gamboa.internal.support.Segments;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Illegal memory accesses and GPU resets, of which ROCr tells no queue. They stop every queue of
 * the card and leave its signals as they are. ROCr reports only the first in a process, so that one
 * loses every card: a wait after a second would never end.
 *
 * <p>ROCr ends the process unless some handler takes the event. Taking one that is not ours would
 * leave its owner waiting for ever in place of that, so this takes only those on a card where a
 * claimed stream has work.
 */
final class Faults {
  /** A stream whose faults are the library's to report. */
  interface Claimant {
    boolean mayBeRunningOn(MemorySegment agent);
  }

  /** It runs on a thread of the runtime and cannot be removed, so it is never freed. */
  private static final MemorySegment HANDLER =
      hsa_amd_system_event_callback_t.allocate(Faults::handle, Arena.global());

  /** Its lock keeps a stream's queue alive while the handler looks at it. */
  private static final Set<Claimant> CLAIMED = new HashSet<>();

  private static boolean listening;
  private static volatile @Nullable Failure first;

  private Faults() {}

  /** Registers the handler, once. ROCr must never be shut down afterwards. */
  static synchronized void listen() {
    if (!listening) {
      check(
          Hsa.hsa_amd_register_system_event_handler(HANDLER, MemorySegment.NULL),
          "hsa_amd_register_system_event_handler");
      listening = true;
    }
  }

  static @Nullable Failure first() {
    return first;
  }

  /** Keeps the process alive after a fault on the stream's card while the stream has work. */
  static void claim(Claimant stream) {
    synchronized (CLAIMED) {
      CLAIMED.add(stream);
    }
  }

  static void forget(Claimant stream) {
    synchronized (CLAIMED) {
      CLAIMED.remove(stream);
    }
  }

  private static int handle(MemorySegment event, MemorySegment data) {
    try {
      if (take(Segments.at(event.address(), hsa_amd_event_t.sizeof()))) {
        return 0;
      }
    } catch (Throwable e) {
      // Leaving an upcall, it would end the JVM.
    }
    return Hsa.HSA_STATUS_ERROR();
  }

  private static boolean take(MemorySegment event) {
    int type = hsa_amd_event_t.event_type(event);
    if (type == Hsa.HSA_AMD_GPU_MEMORY_FAULT_EVENT()) {
      MemorySegment fault = hsa_amd_event_t.memory_fault(event);
      String address = Long.toHexString(hsa_amd_gpu_memory_fault_info_t.virtual_address(fault));
      return note(
          hsa_amd_gpu_memory_fault_info_t.agent(fault),
          Hsa.HSA_STATUS_ERROR_MEMORY_FAULT(),
          "a GPU made an illegal access at 0x" + address);
    }
    return type == Hsa.HSA_AMD_GPU_HW_EXCEPTION_EVENT()
        && note(
            hsa_amd_gpu_hw_exception_info_t.agent(hsa_amd_event_t.hw_exception(event)),
            Hsa.HSA_STATUS_ERROR_EXCEPTION(),
            "a GPU was reset after a hang or an ECC error");
  }

  private static boolean note(MemorySegment agent, int status, String what) {
    synchronized (CLAIMED) {
      // Before any waiter hears of it, and closes its stream.
      boolean ours = CLAIMED.stream().anyMatch(stream -> stream.mayBeRunningOn(agent));
      if (first == null) {
        first = new Failure("queued work", status, what + ", which loses every AMD card");
      }
      return ours;
    }
  }
}
