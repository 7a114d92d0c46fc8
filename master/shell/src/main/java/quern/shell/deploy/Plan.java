package quern.shell.deploy;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What differs between the hosts and the file, in the order in which it is put right.
 *
 * @param installs the hosts that lack the version
 * @param starts made all at once, since none takes anything from the cluster
 * @param restarts made one at a time, each when the cluster is healthy
 */
record Plan(List<Survey> installs, List<Change> starts, List<Change> restarts) {
    /** Services of one host that are to be started or restarted together. */
    record Change(Survey survey, List<Definition> definitions) {
        Machine machine() {
            return survey.machine();
        }

        Stream<Service> services() {
            return definitions.stream().map(Definition::service);
        }

        List<Service> sick(Status status) {
            return services()
                    .filter(service -> survey.running(service.role())
                            .filter(old -> status.isHealthy(service, old.pid()))
                            .isEmpty())
                    .toList();
        }

        boolean altersMaster() {
            return survey.lastStart(Role.MASTER).stream()
                    .anyMatch(old -> definitions.stream()
                            .anyMatch(wanted -> wanted.service().role() == Role.MASTER && !wanted.matches(old)));
        }

        String describe() {
            return machine().name() + ": "
                    + definitions.stream().map(this::describe).collect(Collectors.joining(", and "));
        }

        private String describe(Definition wanted) {
            Role role = wanted.service().role();
            return survey.running(role)
                    .map(old -> old.version().equals(wanted.version())
                            ? "restart the " + role + " with new options"
                            : "upgrade the " + role + " from " + old.version())
                    .orElse("start the " + role);
        }
    }

    static Plan of(List<Survey> surveys, String version, Status status) {
        List<Change> starts = new ArrayList<>();
        List<Change> restarts = new ArrayList<>();
        for (Survey survey : surveys) {
            List<Definition> now = new ArrayList<>();
            List<Definition> inTurn = new ArrayList<>();
            for (Service service : survey.machine().services()) {
                Definition wanted = new Definition(survey.machine().file(), service, version, survey.manager());
                Optional<Started> running = survey.running(service.role());
                if (running.isEmpty() || isGrowing(wanted, running.get())) {
                    now.add(wanted);
                } else if (!wanted.matches(running.get())) {
                    // A sick master cannot wait for its turn, since turns wait for the masters.
                    boolean sickMaster = service.role() == Role.MASTER
                            && !status.isHealthy(service, running.get().pid());
                    (sickMaster ? now : inTurn).add(wanted);
                }
            }
            if (!now.isEmpty()) {
                starts.add(new Change(survey, now));
            }
            if (!inTurn.isEmpty()) {
                restarts.add(new Change(survey, inTurn));
            }
        }
        // The sick go first, and the leader is the last of the masters, which makes for one election.
        restarts.sort(
                Comparator.comparing((Change change) -> change.sick(status).isEmpty())
                        .thenComparing(change -> !change.machine().isMaster())
                        .thenComparing(change -> change.services().anyMatch(status::leads)));
        return new Plan(
                surveys.stream().filter(survey -> !survey.hasVersion(version)).toList(), starts, restarts);
    }

    /** The two new masters are not healthy until the old one has their addresses. */
    private static boolean isGrowing(Definition wanted, Started running) {
        return wanted.service().role() == Role.MASTER
                && running.masters().size() < wanted.file().masters().size();
    }

    boolean isEmpty() {
        return installs.isEmpty() && starts.isEmpty() && restarts.isEmpty();
    }

    /** Whether metadata is to be opened by another version, or under other options. */
    boolean needsBackup() {
        return Stream.concat(starts.stream(), restarts.stream()).anyMatch(Change::altersMaster);
    }
}
