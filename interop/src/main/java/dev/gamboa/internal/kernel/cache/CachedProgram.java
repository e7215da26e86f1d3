package dev.gamboa.internal.kernel.cache;

import dev.gamboa.internal.spi.Parameter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A program's binary, and the parameters of each of its kernels. */
@SuppressWarnings("ArrayRecordComponent") // Never compared or shared.
public record CachedProgram(byte[] binary, Map<String, List<Parameter>> kernels) {
  byte[] encode() throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new DataOutputStream(bytes)) {
      out.writeInt(kernels.size());
      for (Map.Entry<String, List<Parameter>> kernel : kernels.entrySet()) {
        out.writeUTF(kernel.getKey());
        out.writeInt(kernel.getValue().size());
        for (Parameter parameter : kernel.getValue()) {
          out.writeUTF(parameter.kind().name());
          out.writeInt(parameter.size());
          out.writeUTF(parameter.declaration());
        }
      }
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
        kernels.put(in.readUTF(), parameters);
        for (int count = in.readInt(); count > 0; count--) {
          parameters.add(
              new Parameter(Parameter.Kind.valueOf(in.readUTF()), in.readInt(), in.readUTF()));
        }
      }
      return new CachedProgram(in.readAllBytes(), kernels);
    }
  }
}
