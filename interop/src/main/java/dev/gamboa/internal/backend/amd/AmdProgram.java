package dev.gamboa.internal.backend.amd;

import dev.gamboa.internal.spi.BackendProgram;
import dev.gamboa.internal.spi.Parameter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A loaded code object, which tells the same of itself in either runtime. */
public interface AmdProgram extends BackendProgram {
  CodeObject code();

  @Override
  default List<String> kernelNames() {
    return code().kernelNames();
  }

  @Override
  default @Nullable List<Parameter> parametersOf(String kernel) {
    KernelMetadata metadata = code().kernels().get(kernel);
    return metadata == null ? null : metadata.facts().parameters();
  }

  @Override
  default List<String> variableNames() {
    return code().variables();
  }

  @Override
  default byte[] binary() {
    return code().bytes().clone();
  }
}
