package dev.gamboa.examples.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.gamboa.device.DeviceBuffer;
import dev.gamboa.device.SharedBuffer;
import dev.gamboa.examples.Floats;
import dev.gamboa.examples.arrow.ArrowCapsules;
import dev.gamboa.exchange.Column;
import dev.gamboa.exchange.DataType;
import java.util.List;
import java.util.Locale;

/** Both directions for every fixed-width type. pyarrow's count of its bytes shows each release. */
final class WithPyArrow extends Embedded {
  private static final List<String> NUMBERS =
      List.of(
          "INT8", "INT16", "INT32", "INT64", "UINT8", "UINT16", "UINT32", "UINT64", "FLOAT16",
          "FLOAT32", "FLOAT64");

  private static final String OTHER_TYPES =
      """
      bool_() date32() date64() time32('s') time32('ms') time64('us') time64('ns') timestamp('s')
      timestamp('ms') timestamp('us','Europe/Lisbon') timestamp('ns','+01:00') duration('s')
      duration('ms') duration('us') duration('ns') month_day_nano_interval() decimal32(9,2)
      decimal64(18,0) decimal128(38,-3) decimal256(76,10) binary(3)
      """;

  private final ArrowCapsules capsules = new ArrowCapsules(python);

  private WithPyArrow() {
    super("pyarrow.compute");
  }

  public static void main(String[] args) throws Exception {
    new WithPyArrow().run();
  }

  @Override
  void check() throws Exception {
    weReadTheirSlice();
    theyReadOurColumn();
    for (String type : OTHER_TYPES.split("\\s+", 0)) {
      passesBothWays(type);
    }
    for (String number : NUMBERS) {
      String format = passesBothWays(number.toLowerCase(Locale.ROOT) + "()");
      DataType type = (DataType) DataType.class.getField(number).get(null);
      try (Column ours = Column.of(tens(), type, 1)) {
        assertThat(ours.format()).isEqualTo(format);
      }
    }
    weRefuse("pyarrow.array(['a', None])", "not that of a fixed-width column");
    weRefuse("pyarrow.array([7, 7]).dictionary_encode()", "dictionary-encoded");
    weRefuse("pyarrow.record_batch({'a': [1]})", "one by one");
    theyRefuseDeviceMemory();
    assertShows("pyarrow.total_allocated_bytes()", 0);
  }

  private void weReadTheirSlice() {
    python.run("theirs = pyarrow.array([1, None, 3, None, 5], 'float32')[2:]");
    try (Column column = capsules.take(stream, "theirs")) {
      DeviceBuffer validity = column.validity().orElseThrow();
      assertIsAt(validity, "theirs.buffers()[0].address");
      assertIsAt(column.values(), "theirs.buffers()[1].address");
      python.run("del theirs");
      assertShows("pyarrow.total_allocated_bytes() > 0", "True");
      assertThat(new long[] {column.offset(), column.length()}).containsExactly(2, 3);
      float[] values = stream.download(column.values().as(float[].class));
      assertThat(new float[] {values[2], values[4]}).containsExactly(3, 5);
      assertThat(((SharedBuffer) validity).segment().asByteBuffer().get())
          .isEqualTo((byte) 0b10101);
    }
    assertShows("pyarrow.total_allocated_bytes()", 0);
  }

  private void theyReadOurColumn() throws InterruptedException {
    SharedBuffer values = tens();
    SharedBuffer validity = stream.device().allocateShared(1);
    try (Column column = Column.of(values, DataType.FLOAT32, 6).withValidity(validity, 2)) {
      // The export is what waits for these two.
      stream.fill(validity, (byte) 0b110101);
      Floats.scale(stream, program, values, 2);
      capsules.lend(stream, column, releases::release, "ours");
      assertIsAt(validity, "ours.buffers()[0].address");
      assertIsAt(values, "ours.buffers()[1].address");
      python.run("ours.validate(full=True)");
      assertShows("ours.to_pylist()", "[20.0, None, 60.0, None, 100.0, 120.0]");
      assertShows("pyarrow.compute.sum(ours).as_py()", 300.0);
      python.run("part = ours[1:]; del ours");
      assertReleasedOnceAfter("del part");
    }
  }

  private String passesBothWays(String type) throws InterruptedException {
    python.run(
        """
        kind = pyarrow.%s
        buffers = [pyarrow.py_buffer(bytes([0xb6, 0x6d, 0xdb])), pyarrow.py_buffer(bytes(24 * 32))]
        theirs = pyarrow.Array.from_buffers(kind, 24, buffers)[3:21]
        """
            .formatted(type));
    try (Column column = capsules.take(stream, "theirs")) {
      assertShows("(21 * kind.bit_width + 7) // 8", column.values().byteSize());
      capsules.lend(stream, column, releases::release, "back");
      // A full validation counts the nulls again.
      python.run("back.validate(full=True)");
      assertShows("(back.type == kind, back.equals(theirs), back.offset)", "(True, True, 3)");
      assertShows("[b.address for b in back.buffers()] == [b.address for b in buffers]", "True");
      assertReleasedOnceAfter("del back");
      return column.format();
    }
  }

  private void weRefuse(String array, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> capsules.take(stream, array))
        .withMessageContaining(message);
  }

  private void theyRefuseDeviceMemory() throws InterruptedException {
    try (Column column = Column.of(stream.upload(new float[] {1}), DataType.FLOAT32, 1)) {
      assertThatIllegalStateException()
          .isThrownBy(() -> capsules.lend(stream, column, releases::release, "never"));
      releases.acquire();
    }
  }
}
