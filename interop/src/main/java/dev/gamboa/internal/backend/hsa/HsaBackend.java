package dev.gamboa.internal.backend.hsa;

import static dev.gamboa.internal.backend.hsa.HsaStatus.check;

import dev.gamboa.bindings.hsa.Hsa;
import dev.gamboa.device.DeviceException;
import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.device.UnavailableException;
import dev.gamboa.internal.backend.amd.AmdCompiler;
import dev.gamboa.internal.backend.common.Libraries;
import dev.gamboa.internal.spi.Backend;
import dev.gamboa.internal.spi.BackendDevice;
import dev.gamboa.internal.spi.Discovery;
import dev.gamboa.internal.spi.LibraryFacts;
import dev.gamboa.internal.spi.PlatformFacts;
import dev.gamboa.internal.support.Undo;
import java.util.ArrayList;
import java.util.List;

/** Finds AMD devices through ROCr. */
public final class HsaBackend implements Backend {
  /** All that is called without asking first. Every ROCr since 5.0 has these. */
  private static final String REQUIRED =
      """
      hsa_init hsa_shut_down hsa_status_string hsa_system_get_info hsa_iterate_agents
      hsa_agent_get_info hsa_agent_iterate_isas hsa_isa_get_info_alt
      hsa_amd_agent_iterate_memory_pools hsa_amd_memory_pool_get_info
      hsa_amd_agent_memory_pool_get_info hsa_amd_memory_pool_allocate hsa_amd_memory_pool_free
      hsa_amd_agents_allow_access hsa_amd_memory_lock hsa_amd_memory_unlock
      hsa_amd_memory_async_copy hsa_signal_create hsa_signal_destroy hsa_signal_load_scacquire
      hsa_signal_store_screlease hsa_signal_wait_scacquire hsa_queue_create hsa_queue_destroy
      hsa_queue_load_read_index_scacquire hsa_queue_load_write_index_relaxed
      hsa_queue_cas_write_index_scacq_screl hsa_amd_profiling_set_profiler_enabled
      hsa_amd_profiling_get_dispatch_time hsa_code_object_reader_create_from_memory
      hsa_code_object_reader_destroy hsa_executable_create_alt hsa_executable_destroy
      hsa_executable_load_agent_code_object hsa_executable_freeze
      hsa_executable_get_symbol_by_name hsa_executable_symbol_get_info
      hsa_amd_pointer_info hsa_amd_register_system_event_handler
      """;

  private final AmdCompiler compiler;

  /** Takes the compiler for source; everything else works where its library is missing. */
  public HsaBackend(AmdCompiler compiler) {
    this.compiler = compiler;
  }

  @Override
  public ForeignRuntime runtime() {
    return ForeignRuntime.HSA;
  }

  @Override
  public Discovery discover() {
    Libraries.require(runtime(), Hsa.library(), REQUIRED);
    int status = Hsa.hsa_init();
    if (status == Hsa.HSA_STATUS_ERROR_OUT_OF_RESOURCES()) {
      throw new UnavailableException(
          runtime(),
          "hsa_init",
          status,
          HsaStatus.name(status),
          "no AMD GPU is visible, or this user may not open /dev/kfd");
    }
    check(status, "hsa_init");
    // Now, before an OpenCL driver can bring in a libstdc++ that is too old for it.
    var _ = compiler.library();
    // With a device, the reference that hsa_init counted is kept for the life of the process.
    Discovery found = Undo.onFailure(this::list, HsaBackend::shutDown);
    if (found.devices().isEmpty()) {
      shutDown();
    }
    return found;
  }

  private static void shutDown() {
    check(Hsa.hsa_shut_down(), "hsa_shut_down");
  }

  private Discovery list() {
    String version =
        (short) systemInfo(Hsa.HSA_SYSTEM_INFO_VERSION_MAJOR())
            + "."
            + (short) systemInfo(Hsa.HSA_SYSTEM_INFO_VERSION_MINOR());
    var platform = new PlatformFacts("HSA", "AMD", version, "", List.of());
    long ticksPerSecond = systemInfo(Hsa.HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY());
    List<Agent> agents = Agent.all();
    List<Agent> processors = agents.stream().filter(Agent::isCpu).toList();
    List<BackendDevice> devices = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    for (Agent agent : agents) {
      try {
        if (agent.isGpu()) {
          Pools pools = Pools.choose(agent, processors);
          devices.add(new HsaDevice(agent, processors, pools, platform, ticksPerSecond, compiler));
        }
      } catch (DeviceException e) {
        problems.add(String.valueOf(e.getMessage()));
      }
    }
    if (!devices.isEmpty()) {
      Faults.listen();
    } else if (problems.isEmpty()) {
      problems.add("No AMD GPU is visible");
    }
    return new Discovery(List.of(platform), devices, String.join("; ", problems));
  }

  private static long systemInfo(int attribute) {
    return Handles.query("hsa_system_get_info", cell -> Hsa.hsa_system_get_info(attribute, cell));
  }

  @Override
  public List<LibraryFacts> libraries() {
    return List.of(Libraries.facts(Hsa.library()), compiler.library());
  }
}
