package dev.gamboa.amd;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.Threads;
import dev.gamboa.bindings.hsa.Hsa;
import dev.gamboa.bindings.hsa.hsa_barrier_and_packet_t;
import dev.gamboa.bindings.hsa.hsa_kernel_dispatch_packet_t;
import dev.gamboa.bindings.hsa.hsa_queue_t;
import dev.gamboa.device.Program;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Uses an AQL queue that has room as native code would, without the library. */
final class NativePackets {
  private static final int IN_ORDER =
      1 << Hsa.HSA_PACKET_HEADER_BARRIER()
          | Hsa.HSA_FENCE_SCOPE_SYSTEM() << Hsa.HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE()
          | Hsa.HSA_FENCE_SCOPE_SYSTEM() << Hsa.HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE();

  private NativePackets() {}

  /** Waits for all that is in the queue. */
  static void awaitEnd(MemorySegment queue) {
    MemorySegment packet = hsa_barrier_and_packet_t.allocate(Arena.ofAuto());
    MemorySegment done = submit(queue, Hsa.HSA_PACKET_TYPE_BARRIER_AND(), packet);
    Threads.until(() -> Hsa.hsa_signal_load_scacquire(done) == 0);
    assertThat(Hsa.hsa_signal_destroy(done)).isZero();
  }

  /** Starts one work-item of a kernel without arguments, from a load that is never undone. */
  static void launch(MemorySegment agent, MemorySegment queue, Program program, String kernel) {
    MemorySegment packet = hsa_kernel_dispatch_packet_t.allocate(Arena.ofAuto());
    hsa_kernel_dispatch_packet_t.setup(packet, (short) 1);
    hsa_kernel_dispatch_packet_t.workgroup_size_x(packet, (short) 1);
    hsa_kernel_dispatch_packet_t.workgroup_size_y(packet, (short) 1);
    hsa_kernel_dispatch_packet_t.workgroup_size_z(packet, (short) 1);
    hsa_kernel_dispatch_packet_t.grid_size_x(packet, 1);
    hsa_kernel_dispatch_packet_t.grid_size_y(packet, 1);
    hsa_kernel_dispatch_packet_t.grid_size_z(packet, 1);
    hsa_kernel_dispatch_packet_t.kernel_object(packet, load(agent, program.binary(), kernel));
    MemorySegment done = submit(queue, Hsa.HSA_PACKET_TYPE_KERNEL_DISPATCH(), packet);
    // The test driver runs it at the second look.
    for (int look = 0; look < 2; look++) {
      var _ = Hsa.hsa_signal_load_scacquire(done);
    }
  }

  private static long load(MemorySegment agent, MemorySegment binary, String kernel) {
    Arena arena = Arena.global();
    MemorySegment image = arena.allocate(binary.byteSize(), 16).copyFrom(binary);
    MemorySegment reader = arena.allocate(JAVA_LONG);
    MemorySegment executable = arena.allocate(JAVA_LONG);
    MemorySegment symbol = arena.allocate(JAVA_LONG);
    MemorySegment object = arena.allocate(JAVA_LONG);
    MemorySegment name = arena.allocateFrom(kernel + ".kd");
    int attribute = Hsa.HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT();
    int[] statuses = {
      Hsa.hsa_code_object_reader_create_from_memory(image, image.byteSize(), reader),
      Hsa.hsa_executable_create_alt(Hsa.HSA_PROFILE_BASE(), 0, NULL, executable),
      Hsa.hsa_executable_load_agent_code_object(executable, agent, reader, NULL, NULL),
      Hsa.hsa_executable_freeze(executable, NULL),
      Hsa.hsa_executable_get_symbol_by_name(executable, name, agent, symbol),
      Hsa.hsa_executable_symbol_get_info(symbol, attribute, object)
    };
    assertThat(statuses).containsOnly(0);
    return object.get(JAVA_LONG, 0);
  }

  /** Returns the completion signal, which is in the same place in every kind of packet. */
  private static MemorySegment submit(MemorySegment queue, int type, MemorySegment packet) {
    MemorySegment done = Arena.ofAuto().allocate(JAVA_LONG);
    assertThat(Hsa.hsa_signal_create(1, 0, NULL, done)).isZero();
    hsa_barrier_and_packet_t.completion_signal(packet, done);
    MemorySegment fields = queue.reinterpret(hsa_queue_t.sizeof());
    long bytes = packet.byteSize();
    long size = hsa_queue_t.size(fields);
    long index = Hsa.hsa_queue_add_write_index_scacq_screl(queue, 1);
    MemorySegment slot =
        hsa_queue_t.base_address(fields).reinterpret(size * bytes).asSlice(index % size * bytes);
    MemorySegment.copy(packet, Short.BYTES, slot, Short.BYTES, bytes - Short.BYTES);
    JAVA_SHORT.varHandle().setRelease(slot, 0L, (short) (type | IN_ORDER));
    Hsa.hsa_signal_store_screlease(hsa_queue_t.doorbell_signal(fields), index);
    return done;
  }
}
