package quern.shell.deploy;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds the changes to a cluster file that would part a cluster from its secret or its metadata. */
record Guards(ClusterFile file, List<Survey> surveys, boolean restoring) {
    /** The secret comes from the hosts alone, never from the machine that deploys. */
    static Optional<String> secretOf(List<Survey> surveys) {
        return surveys.stream().flatMap(survey -> survey.secret().stream()).findFirst();
    }

    List<String> problems() {
        List<String> problems = new ArrayList<>();
        secretProblem().ifPresent(problems::add);
        metadataProblem().or(this::membershipProblem).ifPresent(problems::add);
        return problems;
    }

    private Optional<String> secretProblem() {
        Optional<String> secret = secretOf(surveys);
        String others =
                hosts(survey -> survey.secret().isPresent() && !survey.secret().equals(secret));
        if (!others.isEmpty()) {
            return Optional.of("These hosts belong to different clusters: the secret on " + others
                    + " is not the one on " + hosts(survey -> survey.secret().equals(secret)) + ".");
        }
        if (secret.isEmpty()
                && (restoring || any(survey -> survey.hasData(Role.MASTER) || survey.hasData(Role.NODE)))) {
            return Optional.of("No host has the secret that goes with the cluster's data, in " + file.installDir()
                    + "/home/secret. Has install_dir changed?");
        }
        return Optional.empty();
    }

    private Optional<String> metadataProblem() {
        String holders = hosts(survey -> survey.hasData(Role.MASTER));
        if (restoring && !holders.isEmpty()) {
            return Optional.of(
                    "A backup is restored only into empty masters, and there is metadata on " + holders + ".");
        }
        String running = hosts(survey -> survey.running(Role.MASTER).isPresent());
        if (restoring && !running.isEmpty()) {
            return Optional.of("A master still runs on " + running + ". Stop it with 'quern cluster stop' first.");
        }
        if (!restoring && holders.isEmpty() && any(survey -> survey.hasData(Role.NODE))) {
            return Optional.of("The nodes have data, but no master's dir holds its metadata. Correct the file or mount"
                    + " the disk; if the metadata is lost, deploy with --from-backup.");
        }
        return Optional.empty();
    }

    /** Of three masters, two must carry the metadata over any change. */
    private Optional<String> membershipProblem() {
        List<String> wanted = List.of(file.masterList().split(","));
        return surveys.stream()
                .filter(Survey::isOneOfSeveralMasters)
                .flatMap(survey -> survey.lastStart(Role.MASTER).stream())
                .map(Started::masters)
                .filter(old -> old.stream().filter(wanted::contains).count() < 2)
                .findFirst()
                .map(old -> "The masters are " + String.join(", ", old)
                        + ". Three can be replaced only one at a time, and cannot become one.");
    }

    private boolean any(Predicate<Survey> test) {
        return surveys.stream().anyMatch(test);
    }

    private String hosts(Predicate<Survey> test) {
        return surveys.stream()
                .filter(test)
                .map(survey -> survey.machine().name())
                .collect(Collectors.joining(", "));
    }
}
