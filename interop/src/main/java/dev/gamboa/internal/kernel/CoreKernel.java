package dev.gamboa.internal.kernel;

import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.Grid;
import dev.gamboa.device.Kernel;
import dev.gamboa.device.Launch;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.spi.BackendKernel;
import dev.gamboa.internal.spi.KernelFacts;
import dev.gamboa.internal.spi.Parameter;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link Kernel}. */
public final class CoreKernel implements Kernel {
  private static final int USUAL_GROUP_SIZE = 256;

  final CoreProgram program;
  final BackendKernel function;
  final KernelFacts facts;
  final Parameter[] parameters;
  final Residence residence = new Residence();

  /** The parameter that each argument goes to; {@code __local} pointers take none. */
  final int[] parameterOfArgument;

  private final String name;

  CoreKernel(
      CoreProgram program,
      String name,
      BackendKernel function,
      KernelFacts facts,
      List<Parameter> parameters) {
    this.program = program;
    this.name = name;
    this.function = function;
    this.facts = facts;
    this.parameters = parameters.toArray(new Parameter[0]);
    this.parameterOfArgument =
        IntStream.range(0, parameters.size())
            .filter(i -> parameters.get(i).kind() != Parameter.Kind.LOCAL)
            .toArray();
  }

  int localParameters() {
    return parameters.length - parameterOfArgument.length;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public int indexOf(String parameterName) {
    List<String> names =
        Arrays.stream(parameterOfArgument).mapToObj(i -> parameters[i].name()).toList();
    int index = parameterName.isEmpty() ? -1 : names.indexOf(parameterName);
    Validate.isTrue(
        index >= 0,
        "%s takes no argument named '%s'%s",
        this,
        parameterName,
        names.contains("") ? ", as far as its names are known: a binary keeps none" : "");
    return index;
  }

  @Override
  public int maxGroupSize() {
    return facts.maxGroupSize();
  }

  @Override
  public int registers() {
    int registers = function.facts().registers();
    if (registers == KernelFacts.NOT_TOLD) {
      throw notTold("how many registers a kernel uses");
    }
    return registers;
  }

  @Override
  public int suggestedGroupSize(int sharedBytes) {
    checkSharedBytes(sharedBytes);
    BackendKernel.Occupancy occupancy = function.occupancy();
    if (!facts.requiredGroup().isEmpty()) {
      return facts.requiredGroup().stream().reduce(1, Math::multiplyExact);
    }
    return occupancy == null
        ? Math.min(USUAL_GROUP_SIZE, maxGroupSize())
        : program.whileOpen(() -> occupancy.bestGroupSize(sharedBytes));
  }

  @Override
  public int groupsPerUnit(int groupSize, int sharedBytes) {
    Validate.isTrue(
        groupSize > 0 && groupSize <= maxGroupSize(),
        "A group of %s has from 1 to %s work-items, not %s",
        name,
        maxGroupSize(),
        groupSize);
    checkSharedBytes(sharedBytes);
    BackendKernel.Occupancy occupancy = function.occupancy();
    if (occupancy == null) {
      throw notTold("how many groups run at once");
    }
    return program.whileOpen(() -> occupancy.groupsPerUnit(groupSize, sharedBytes));
  }

  private void checkSharedBytes(int bytes) {
    long most = program.context.facts.localMemoryBytes() - facts.staticLocalBytes();
    Validate.isTrue(
        bytes >= 0 && bytes <= most,
        "A group of %s has from 0 to %s bytes of dynamic shared memory, not %s",
        name,
        most,
        bytes);
  }

  private UnavailableException notTold(String what) {
    ForeignRuntime runtime = program.context.runtime();
    return new UnavailableException(runtime, runtime + " does not tell " + what);
  }

  @Override
  public MemorySegment handle() {
    program.checkOpen();
    return function.handle();
  }

  @Override
  public Launch prepare(Grid grid, @Nullable Object... arguments) {
    CoreLaunch launch = new CoreLaunch(this);
    launch.bind(this, grid, arguments);
    return launch;
  }

  @Override
  public String toString() {
    return Arrays.stream(parameters)
        .map(Parameter::declaration)
        .collect(Collectors.joining(", ", name + "(", ")"));
  }
}
