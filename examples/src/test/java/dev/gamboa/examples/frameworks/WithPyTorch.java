package dev.gamboa.examples.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.device.SharedBuffer;
import dev.gamboa.examples.Floats;
import dev.gamboa.examples.dlpack.Capsules;
import dev.gamboa.exchange.DataType;
import dev.gamboa.exchange.Tensor;
import java.util.List;
import java.util.Locale;

/** Both directions, in both of DLPack's structs. */
final class WithPyTorch extends Embedded {
  private final Capsules capsules = new Capsules(python);

  private WithPyTorch() {
    super("torch");
  }

  public static void main(String[] args) throws Exception {
    new WithPyTorch().run();
  }

  @Override
  void check() throws Exception {
    ourKernelWritesTheirTensor("max_version=(1, 0)", "dltensor_versioned");
    ourKernelWritesTheirTensor("", "dltensor");
    theyWriteOurBuffer(false);
    theyWriteOurBuffer(true);
    for (String type :
        List.of("INT8", "UINT16", "INT64", "FLOAT16", "BFLOAT16", "COMPLEX64", "BOOL")) {
      python.run("typed = torch.zeros(3, dtype=torch." + type.toLowerCase(Locale.ROOT) + ")");
      try (Tensor tensor = capsules.take(stream, "typed.__dlpack__(max_version=(1, 0))")) {
        assertThat(tensor.type()).isEqualTo(DataType.class.getField(type).get(null));
        capsules.lend(tensor, releases::release, "torch", "back");
        assertShows("back.dtype == typed.dtype", "True");
        assertReleasedOnceAfter("del back");
      }
    }
  }

  private void ourKernelWritesTheirTensor(String arguments, String capsule) {
    python.run("theirs = torch.arange(6.0).reshape(2, 3).T; holders = theirs._use_count()");
    String export = "theirs.__dlpack__(" + arguments + ")";
    assertThat(python.show(export)).contains('"' + capsule + '"');
    try (Tensor tensor = capsules.take(stream, export)) {
      assertThat(tensor.shape()).containsExactly(3, 2);
      assertThat(tensor.strides()).containsExactly(1, 3);
      assertIsAt(tensor.buffer(), "theirs.data_ptr()");
      assertShows("theirs._use_count() - holders", 1);
      Floats.scale(stream, program, tensor.buffer(), 2);
    }
    assertShows("theirs._use_count() - holders", 0);
    assertShows("theirs.tolist()", "[[0.0, 6.0], [2.0, 8.0], [4.0, 10.0]]");
  }

  private void theyWriteOurBuffer(boolean legacy) throws InterruptedException {
    try (SharedBuffer ours = tens()) {
      Tensor tensor = Tensor.of(ours, DataType.FLOAT32, 2, 3);
      if (legacy) {
        capsules.lendLegacy(tensor, releases::release, "torch", "ours");
      } else {
        capsules.lend(tensor, releases::release, "torch", "ours");
      }
      assertIsAt(ours, "ours.data_ptr()");
      python.run("column = ours[:, 1]; del ours; column += 1");
      assertReleasedOnceAfter("del column");
      assertThat(stream.download(ours.as(float[].class))).containsExactly(10, 21, 30, 40, 51, 60);
    }
  }
}
