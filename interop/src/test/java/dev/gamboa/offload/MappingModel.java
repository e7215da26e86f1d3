package dev.gamboa.offload;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** OpenMP's mapping rules, byte by byte and with no data structure. A null byte is unspecified. */
final class MappingModel {
  record Clause(int array, int start, int length, String type, boolean always, boolean present) {}

  record Use(Clause clause, Counter counter) {}

  static final class Counter {
    int count;
  }

  static final class Refused extends RuntimeException {}

  final Byte[][] host;
  final Byte[][] device;

  /** The bytes of one entry share a counter. */
  private Counter[][] owners;

  MappingModel(int arrays, int length) {
    host = new Byte[arrays][length];
    device = new Byte[arrays][length];
    owners = new Counter[arrays][length];
    Stream.of(host).forEach(array -> Arrays.fill(array, Byte.valueOf((byte) 0)));
  }

  int countAt(int array, int at) {
    return owners[array][at] == null ? 0 : owners[array][at].count;
  }

  private static Set<Counter> ownersOf(Counter[][] owners, Clause clause) {
    return new HashSet<>(
        Arrays.asList(owners[clause.array])
            .subList(clause.start, clause.start + Math.max(1, clause.length)));
  }

  boolean holds(Clause clause) {
    Set<Counter> found = ownersOf(owners, clause);
    return found.size() == 1 && !found.contains(null);
  }

  private static List<Use> find(Counter[][] owners, List<Clause> clauses) {
    List<Use> uses = new ArrayList<>();
    for (Clause clause : clauses) {
      Set<Counter> found = ownersOf(owners, clause);
      if (found.size() > 1 || (clause.present && found.contains(null))) {
        throw new Refused();
      }
      if (!found.contains(null)) {
        uses.add(new Use(clause, found.iterator().next()));
      }
    }
    return uses;
  }

  List<Use> enter(List<Clause> clauses) {
    find(owners, clauses);
    Counter[][] next = Stream.of(owners).map(Counter[]::clone).toArray(Counter[][]::new);
    for (Clause clause :
        clauses.stream().sorted(Comparator.comparingInt(Clause::length).reversed()).toList()) {
      if (find(next, List.of(clause)).isEmpty()) {
        Arrays.fill(next[clause.array], clause.start, clause.start + clause.length, new Counter());
      }
    }
    owners = next;
    List<Use> uses = find(owners, clauses);
    for (Use use : uses) {
      if (use.clause.type.startsWith("to") && (use.clause.always || use.counter.count == 0)) {
        copy(host, device, use.clause);
      }
    }
    uses.stream().map(Use::counter).distinct().forEach(counter -> counter.count++);
    return uses;
  }

  void exit(List<Clause> clauses) {
    leave(find(owners, clauses));
  }

  void leave(List<Use> all) {
    List<Use> uses = all.stream().filter(use -> use.counter.count > 0).toList();
    uses.stream().map(Use::counter).distinct().forEach(counter -> counter.count--);
    uses.stream()
        .filter(use -> use.clause.type.equals("delete"))
        .forEach(use -> use.counter.count = 0);
    for (Use use : uses) {
      if (use.clause.type.endsWith("from") && (use.clause.always || use.counter.count == 0)) {
        copy(device, host, use.clause);
      }
    }
    for (int array = 0; array < owners.length; array++) {
      for (int at = 0; at < owners[array].length; at++) {
        if (countAt(array, at) == 0) {
          owners[array][at] = null;
          device[array][at] = null;
        }
      }
    }
  }

  void update(List<Clause> clauses) {
    for (Use use : find(owners, clauses)) {
      boolean to = use.clause.type.equals("to");
      copy(to ? host : device, to ? device : host, use.clause);
    }
  }

  private static void copy(Byte[][] from, Byte[][] to, Clause clause) {
    System.arraycopy(
        from[clause.array], clause.start, to[clause.array], clause.start, clause.length);
  }
}
