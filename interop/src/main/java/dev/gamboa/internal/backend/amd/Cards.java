package dev.gamboa.internal.backend.amd;

import dev.gamboa.internal.spi.BackendDevice;
import dev.gamboa.internal.spi.Discovery;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * What HIP and HSA found, with each card that both list made one device. HIP numbers the cards its
 * own way and can be told to hide some, so their order says nothing.
 */
public record Cards(Discovery hip, Discovery hsa) {
  /** Returns the two results with the same device object in both for each card that they share. */
  public Cards paired() {
    if (hip.devices().isEmpty() || hsa.devices().isEmpty()) {
      return this;
    }
    List<AmdDevice> ofHip = hip.devices().stream().map(AmdDevice.class::cast).toList();
    List<AmdDevice> ofHsa = hsa.devices().stream().map(AmdDevice.class::cast).toList();
    List<AmdDevice> unpaired = new ArrayList<>(ofHsa);
    List<BackendDevice> listed = new ArrayList<>();
    List<BackendDevice> shared = new ArrayList<>();
    for (AmdDevice card : ofHip) {
      AmdDevice twin =
          twinBy(Cards::realUuid, card, ofHip, ofHsa)
              .or(() -> twinBy(AmdDevice::pciAddress, card, ofHip, ofHsa))
              .orElse(null);
      if (twin != null && unpaired.remove(twin)) {
        shared.add(new PairedDevice(card, twin));
        listed.add(shared.getLast());
      } else {
        listed.add(card);
      }
    }
    return new Cards(
        new Discovery(hip.platforms(), listed, hip.problem()),
        new Discovery(hsa.platforms(), shared, withLeftOut(hsa.problem(), unpaired)));
  }

  private static String realUuid(AmdDevice card) {
    return card.uuid().matches("\\p{XDigit}{16}") ? card.uuid() : "";
  }

  /** The partitions of one card can share a key, which then identifies none of them. */
  private static Optional<AmdDevice> twinBy(
      Function<AmdDevice, String> keyOf,
      AmdDevice card,
      List<AmdDevice> ofHip,
      List<AmdDevice> ofHsa) {
    String key = keyOf.apply(card);
    Predicate<AmdDevice> hasKey = other -> !key.isEmpty() && keyOf.apply(other).equals(key);
    List<AmdDevice> twins = ofHsa.stream().filter(hasKey).toList();
    return twins.size() == 1 && ofHip.stream().filter(hasKey).count() == 1
        ? Optional.of(twins.getFirst())
        : Optional.empty();
  }

  /** Listing these would show a card that HIP was told to hide, or one of HIP's a second time. */
  private static String withLeftOut(String problem, List<AmdDevice> unpaired) {
    if (unpaired.isEmpty()) {
      return problem;
    }
    return (problem.isEmpty() ? "" : problem + "; ")
        + "Left out, since HIP hides them or cannot tell them apart: "
        + unpaired.stream().map(AmdDevice::pciAddress).collect(Collectors.joining(", "))
        + ". Set gamboa.runtimes=hsa to use them";
  }
}
