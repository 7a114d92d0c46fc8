package quern.faults.masters;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides whether every operation of a history can have taken effect at one instant between its start and its end.
 *
 * <p>It goes through the history in time, keeping every state that the files could be in. Directories start empty and
 * are independent, so each is checked alone.
 */
final class Linearizability {
    /** A possible state, with the open operations that have already taken effect in it. */
    private record World(Map<String, String> files, Set<Operation> applied) {}

    private record Event(long time, boolean isEnd, Operation operation) {}

    private final Set<Operation> open = new HashSet<>();
    private Set<World> worlds = Set.of(new World(Map.of(), Set.of()));

    private Linearizability() {}

    /** Describes an operation that no order explains, if there is one. */
    static Optional<String> findViolation(List<Operation> history) {
        return history.stream().collect(Collectors.groupingBy(Operation::directory)).values().stream()
                .flatMap(operations -> new Linearizability().check(operations).stream())
                .findFirst();
    }

    private Optional<String> check(List<Operation> operations) {
        List<Event> events = operations.stream()
                .flatMap(each -> Stream.of(new Event(each.start(), false, each), new Event(each.end(), true, each)))
                .sorted(Comparator.comparingLong(Event::time).thenComparing(Event::isEnd))
                .toList();
        for (Event event : events) {
            if (!event.isEnd()) {
                open.add(event.operation());
                continue;
            }
            Set<World> survivors = worldsAfter(event.operation());
            if (survivors.isEmpty()) {
                return Optional.of(
                        "No order explains " + event.operation() + "\nopen: " + open + "\nstates: " + worlds);
            }
            worlds = survivors;
            open.remove(event.operation());
        }
        return Optional.empty();
    }

    /** Lets the open operations take effect in every order, up to the one that is ending. */
    private Set<World> worldsAfter(Operation ending) {
        Set<World> survivors = new HashSet<>();
        Set<World> seen = new HashSet<>(worlds);
        Deque<World> unexplored = new ArrayDeque<>(worlds);
        while (!unexplored.isEmpty()) {
            World world = unexplored.pop();
            Set<Operation> applied = new HashSet<>(world.applied());
            if (applied.remove(ending)) {
                survivors.add(new World(world.files(), applied));
                continue;
            }
            for (Operation next : open) {
                if (!applied.contains(next)) {
                    next.applyTo(world.files())
                            .map(files -> new World(files, with(applied, next)))
                            .filter(seen::add)
                            .ifPresent(unexplored::push);
                }
            }
        }
        return survivors;
    }

    private static Set<Operation> with(Set<Operation> operations, Operation another) {
        return Stream.concat(operations.stream(), Stream.of(another)).collect(Collectors.toSet());
    }
}
