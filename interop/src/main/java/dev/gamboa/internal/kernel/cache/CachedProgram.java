package dev.gamboa.internal.kernel.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gamboa.internal.spi.BackendContext;
import dev.gamboa.internal.spi.BackendProgram;
import dev.gamboa.internal.spi.Built;
import dev.gamboa.internal.spi.Parameter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a build gave.
 *
 * @param description that of {@link BackendProgram#description}
 * @param kernels the parameters that the runtime would not tell of the binary
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or shared.
public record CachedProgram(
    byte[] binary,
    String description,
    Map<String, List<Parameter>> kernels,
    Map<String, String> instances,
    String log) {
  private static final List<@Nullable Class<?>> ELEMENTS =
      Arrays.asList(
          null,
          void.class,
          byte.class,
          short.class,
          int.class,
          long.class,
          float.class,
          double.class,
          byte[].class,
          short[].class);

  public Built<BackendProgram> loadWith(BackendContext backend) {
    return new Built<>(backend.load(binary, description), log, instances);
  }

  byte[] encode() throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new DataOutputStream(bytes)) {
      out.writeInt(kernels.size());
      for (Map.Entry<String, List<Parameter>> kernel : kernels.entrySet()) {
        write(out, kernel.getKey());
        out.writeInt(kernel.getValue().size());
        for (Parameter parameter : kernel.getValue()) {
          out.writeUTF(parameter.kind().name());
          out.writeInt(parameter.size());
          write(out, parameter.declaration());
          out.writeByte(ELEMENTS.indexOf(parameter.element()));
          write(out, parameter.name());
        }
      }
      out.writeInt(instances.size());
      for (Map.Entry<String, String> instance : instances.entrySet()) {
        write(out, instance.getKey());
        write(out, instance.getValue());
      }
      write(out, log);
      write(out, description);
      out.write(binary);
    }
    return bytes.toByteArray();
  }

  /** Reads what {@link #encode} wrote, whose checksum has been verified. */
  static CachedProgram decode(byte[] bytes) throws IOException {
    try (var in = new DataInputStream(new ByteArrayInputStream(bytes))) {
      Map<String, List<Parameter>> kernels = new HashMap<>();
      for (int left = in.readInt(); left > 0; left--) {
        List<Parameter> parameters = new ArrayList<>();
        kernels.put(read(in), parameters);
        for (int count = in.readInt(); count > 0; count--) {
          parameters.add(
              new Parameter(
                  Parameter.Kind.valueOf(in.readUTF()),
                  in.readInt(),
                  read(in),
                  ELEMENTS.get(in.readByte()),
                  read(in)));
        }
      }
      Map<String, String> instances = new HashMap<>();
      for (int left = in.readInt(); left > 0; left--) {
        instances.put(read(in), read(in));
      }
      String log = read(in);
      String description = read(in);
      return new CachedProgram(in.readAllBytes(), description, kernels, instances, log);
    }
  }

  /** A log or a template's symbol can be longer than {@code writeUTF} allows. */
  private static void write(DataOutputStream out, String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static String read(DataInputStream in) throws IOException {
    return new String(in.readNBytes(in.readInt()), UTF_8);
  }
}
