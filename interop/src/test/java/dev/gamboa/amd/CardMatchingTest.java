package dev.gamboa.amd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gamboa.device.ForeignRuntime;
import dev.gamboa.internal.backend.amd.AmdDevice;
import dev.gamboa.internal.backend.amd.Cards;
import dev.gamboa.internal.spi.BackendContext;
import dev.gamboa.internal.spi.BackendDevice;
import dev.gamboa.internal.spi.DeviceFacts;
import dev.gamboa.internal.spi.Discovery;
import dev.gamboa.internal.spi.StreamOrigin;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which of HSA's agents is which of HIP's devices, on machines that no test driver poses as. */
class CardMatchingTest {
  private static final String FIRST = "00000000000000a1";
  private static final String SECOND = "00000000000000b2";

  /** Its stream origins name it, so that a test can tell which card is behind a pair. */
  private record Card(String pciAddress, String uuid, ForeignRuntime runtime) implements AmdDevice {
    @Override
    public StreamOrigin originOf(ForeignRuntime asked, MemorySegment stream) {
      return new StreamOrigin.Untold(pciAddress);
    }

    @Override
    public List<ForeignRuntime> runtimes() {
      return List.of(runtime);
    }

    @Override
    public DeviceFacts facts() {
      throw new AssertionError("Matching needs no facts");
    }

    @Override
    public BackendContext openPrimary() {
      throw new AssertionError("Listing creates no context");
    }
  }

  private static Discovery found(ForeignRuntime runtime, List<String> addressesAndUuids) {
    List<BackendDevice> cards = new ArrayList<>();
    for (int i = 0; i < addressesAndUuids.size(); i += 2) {
      cards.add(new Card(addressesAndUuids.get(i), addressesAndUuids.get(i + 1), runtime));
    }
    return new Discovery(List.of(), cards, "");
  }

  private static Cards pair(List<String> hip, List<String> hsa) {
    return new Cards(found(ForeignRuntime.HIP, hip), found(ForeignRuntime.HSA, hsa)).paired();
  }

  /** Returns the address of the agent behind each of HIP's devices. */
  private static Stream<String> agents(Cards cards) {
    return cards.hip().devices().stream()
        .map(
            device ->
                device.runtimes().contains(ForeignRuntime.HSA)
                    ? ((StreamOrigin.Untold)
                            device.originOf(ForeignRuntime.HSA, MemorySegment.NULL))
                        .what()
                    : "none");
  }

  @Test
  void cardsWithoutAUuidMatchByAddress() {
    Cards cards = pair(List.of("a", "XX", "b", ""), List.of("b", "XX", "a", "XX"));
    assertThat(agents(cards)).containsExactly("a", "b");
    assertThat(cards.hsa().devices()).isEqualTo(cards.hip().devices());
    assertThat(cards.hsa().problem()).isEmpty();
  }

  @Test
  void theUuidWinsWhereHipLeavesOutThePciFunction() {
    Cards cards = pair(List.of("a.0", SECOND), List.of("a.0", FIRST, "a.1", SECOND));
    assertThat(agents(cards)).containsExactly("a.1");
  }

  @Test
  void partitionsWithOneUuidMatchByAddress() {
    Cards cards = pair(List.of("a.1", FIRST, "a.0", FIRST), List.of("a.0", FIRST, "a.1", FIRST));
    assertThat(agents(cards)).containsExactly("a.1", "a.0");
  }

  @Test
  void cardsThatNothingTellsApartAreNotGuessedAt() {
    List<String> twins = List.of("a", FIRST, "a", FIRST);
    Cards cards = pair(twins, twins);
    assertThat(agents(cards)).containsExactly("none", "none");
    assertThat(cards.hsa().devices()).isEmpty();
  }

  @Test
  void aCardThatHipHidesStaysHidden() {
    Cards cards = pair(List.of("b", SECOND), List.of("a", FIRST, "b", SECOND));
    assertThat(agents(cards)).containsExactly("b");
    assertThat(cards.hsa().devices()).hasSize(1);
    assertThat(cards.hsa().problem()).contains("Left out", ": a.", "gamboa.runtimes=hsa");
  }
}
