package dev.gamboa.internal.backend.amd;

import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.StreamOption;
import dev.gamboa.internal.spi.BackendContext;
import dev.gamboa.internal.spi.BackendGraph;
import dev.gamboa.internal.spi.BackendMemory;
import dev.gamboa.internal.spi.BackendProgram;
import dev.gamboa.internal.spi.BackendStream;
import dev.gamboa.internal.spi.Built;
import dev.gamboa.internal.spi.CallerScope;
import dev.gamboa.internal.spi.Compilation;
import java.lang.foreign.MemorySegment;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A card in both runtimes. HIP is built on ROCr, so the memory that it allocates is the agent's
 * too, at the same addresses; only streams and loaded code are each runtime's own.
 */
record PairedContext(BackendContext hip, BackendContext hsa) implements BackendContext {
  private BackendContext of(@Nullable ForeignRuntime runtime) {
    return runtime == ForeignRuntime.HSA ? hsa : hip;
  }

  @Override
  public Traits traits() {
    return hip.traits();
  }

  @Override
  public MemorySegment deviceHandle(ForeignRuntime runtime) {
    return of(runtime).deviceHandle(runtime);
  }

  @Override
  public MemorySegment contextHandle() {
    return hip.contextHandle();
  }

  @Override
  public CallerScope callerScope(@Nullable ForeignRuntime runtime) {
    return of(runtime).callerScope(runtime);
  }

  @Override
  public boolean reaches(BackendContext other) {
    return hip.reaches(inHip(other));
  }

  private static BackendContext inHip(BackendContext context) {
    return context instanceof PairedContext pair ? pair.hip : context;
  }

  @Override
  public boolean isConnectedTo(BackendContext other) {
    return hip.isConnectedTo(inHip(other));
  }

  @Override
  public void connectTo(BackendContext other) {
    hip.connectTo(inHip(other));
  }

  @Override
  public BackendStream newStream(@Nullable ForeignRuntime runtime, Set<StreamOption> options) {
    return of(runtime).newStream(runtime, options);
  }

  @Override
  public BackendStream adoptStream(ForeignRuntime runtime, MemorySegment stream) {
    return of(runtime).adoptStream(runtime, stream);
  }

  @Override
  public long freeMemoryBytes() {
    return hip.freeMemoryBytes();
  }

  @Override
  public BackendMemory allocate(long byteSize) {
    return hip.allocate(byteSize);
  }

  @Override
  public BackendMemory allocateShared(long byteSize) {
    return hip.allocateShared(byteSize);
  }

  @Override
  public BackendMemory allocateManaged(long byteSize) {
    return hip.allocateManaged(byteSize);
  }

  @Override
  public BackendMemory allocateStaging(long byteSize) {
    return hip.allocateStaging(byteSize);
  }

  @Override
  public BackendMemory register(MemorySegment segment) {
    return hip.register(segment);
  }

  @Override
  public BackendMemory borrow(MemorySegment handle, long byteSize) {
    return hip.borrow(handle, byteSize);
  }

  @Override
  public Built<BackendProgram> compile(Compilation source) {
    return hip.compile(source).map(program -> new PairedProgram(program, hsa));
  }

  @Override
  public String compilerIdentity() {
    return hip.compilerIdentity();
  }

  @Override
  public BackendProgram load(byte[] binary) {
    return new PairedProgram(hip.load(binary), hsa);
  }

  @Override
  public @Nullable BackendGraph buildGraph(Consumer<BackendGraph.Capture> operations) {
    return hip.buildGraph(operations);
  }

  @Override
  public void trim() {
    hip.trim();
  }

  @Override
  public void synchronize() {
    hip.synchronize();
  }
}
