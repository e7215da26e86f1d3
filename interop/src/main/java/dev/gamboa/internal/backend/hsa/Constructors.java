package dev.gamboa.internal.backend.hsa;

import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.backend.amd.CodeObject;
import dev.gamboa.internal.backend.amd.KernelMetadata;
import dev.gamboa.internal.backend.common.ElfImage;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.KernelCall;
import dev.gamboa.internal.support.Log;
import dev.gamboa.internal.support.Undo;
import java.nio.ByteBuffer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A program's device constructors and destructors. The compiler gathers each kind in one kernel,
 * which HIP launches and ROCr's loader does not.
 */
final class Constructors {
  private static final String INIT = "amdgcn.device.init";
  private static final String FINI = "amdgcn.device.fini";

  /** {@code s_sendmsg sendmsg(MSG_INTERRUPT)}, with which every hostcall wakes the host. */
  private static final int INTERRUPT_UP_TO_GFX10 = 0xBF900001;

  private static final int INTERRUPT_FROM_GFX11 = 0xBFB60001;

  private final Supplier<BackendStream> streams;
  private @Nullable HsaKernel destructors;

  Constructors(Supplier<BackendStream> streams) {
    this.streams = streams;
  }

  /** Runs the constructors and waits for them, or throws if it cannot. */
  void construct(CodeObject code, ToLongFunction<String> descriptors) {
    HsaKernel init = find(INIT, code, descriptors);
    HsaKernel fini = find(FINI, code, descriptors);
    if (init != null) {
      run(init);
    }
    destructors = fini;
  }

  /** Runs the destructors, unless that has been tried. */
  void destruct() {
    HsaKernel fini = destructors;
    destructors = null;
    if (fini != null) {
      run(fini);
    }
  }

  private static @Nullable HsaKernel find(
      String name, CodeObject code, ToLongFunction<String> descriptors) {
    KernelMetadata metadata = code.kernels().get(name);
    if (metadata == null) {
      return null;
    }
    try {
      return new HsaKernel(metadata, descriptors.applyAsLong(metadata.symbol()), callsHost(code));
    } catch (UnavailableException e) {
      String problem =
          "The device %s of a program with the kernels %s do not run on an HSA queue: they may need printf, assert or malloc. Take those out of the program, or use a HIP stream"
              .formatted(name.equals(INIT) ? "constructors" : "destructors", code.kernelNames());
      if (name.equals(INIT)) {
        // Its kernels would work on objects that were never made.
        throw new UnavailableException(ForeignRuntime.HSA, problem);
      }
      Log.warnLater(problem);
      return null;
    }
  }

  /** These kernels call through pointers, so their metadata asks for every service regardless. */
  private static boolean callsHost(CodeObject code) {
    for (ElfImage.Section section : ElfImage.read(ForeignRuntime.HSA, code.bytes()).sections()) {
      ByteBuffer text = section.contents();
      for (int at = 0;
          section.name().startsWith(".text") && at + Integer.BYTES <= text.limit();
          at += Integer.BYTES) {
        if (text.getInt(at) == INTERRUPT_UP_TO_GFX10 || text.getInt(at) == INTERRUPT_FROM_GFX11) {
          return true;
        }
      }
    }
    return false;
  }

  /** On a queue of its own, where it waits for nobody else's work. */
  private void run(HsaKernel kernel) {
    KernelCall oneItem = new KernelCall();
    oneItem.setShape(1, 0);
    for (int axis = 0; axis < 3; axis++) {
      oneItem.setAxis(axis, 1, 1);
    }
    BackendStream stream = streams.get();
    try {
      stream.launch(kernel, oneItem);
      stream.synchronize();
    } finally {
      Undo.quietly(stream::release);
    }
  }
}
