package dev.gamboa.examples.dlpack;

import dev.gamboa.device.DeviceStream;
import dev.gamboa.exchange.DlPack;
import dev.gamboa.exchange.Tensor;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.apache.commons.lang3.Validate;

/** Python's side of DLPack: the struct travels in a capsule, which whoever takes it renames. */
public final class Capsules {
  // A capsule keeps the pointer to its name.
  private static final MemorySegment OFFERED = Arena.global().allocateFrom("dltensor_versioned");
  private static final MemorySegment TAKEN = Arena.global().allocateFrom("used_dltensor_versioned");

  private final Python python;

  public Capsules(Python python) {
    this.python = python;
    python.run(
        """
        class Offer:
            def __init__(self, capsule, device):
                self.capsule, self.device = capsule, device
            def __dlpack__(self, **ignored):
                return self.capsule
            def __dlpack_device__(self):
                return self.device
        """);
  }

  /**
   * Sets a variable to a module's array over a tensor, whose queued work must be complete.
   *
   * @param release run once Python has let go of the tensor, or has refused it
   */
  public void lend(Tensor tensor, Runnable release, String module, String variable) {
    MemorySegment struct = DlPack.exportTensor(tensor, release);
    python.assign(
        "capsule",
        () -> python.api.callPointer("PyCapsule_New", struct, OFFERED, MemorySegment.NULL));
    try {
      python.run(
          "%s = %s.from_dlpack(Offer(capsule, (%d, %d)))"
              .formatted(variable, module, DlPack.deviceTypeOf(tensor), DlPack.deviceIdOf(tensor)));
    } finally {
      if (python.withValue("capsule", this::isOffered)) {
        DlPack.discard(struct);
      }
      python.run("del capsule");
    }
  }

  /**
   * Imports the capsule that an expression gives, such as {@code a.__dlpack__(max_version=(1, 0))}.
   * The caller closes the tensor.
   */
  public Tensor take(DeviceStream stream, String expression) {
    return python.withValue(
        expression,
        capsule -> {
          Validate.isTrue(isOffered(capsule), "%s is not a DLPack 1.x capsule", expression);
          // If the import fails, the capsule keeps its name, and its destructor calls the deleter.
          Tensor tensor =
              DlPack.importTensor(
                  stream, python.api.callPointer("PyCapsule_GetPointer", capsule, OFFERED));
          python.api.check("PyCapsule_SetName", capsule, TAKEN);
          return tensor;
        });
  }

  private boolean isOffered(MemorySegment capsule) {
    return python.api.callInt("PyCapsule_IsValid", capsule, OFFERED) != 0;
  }
}
