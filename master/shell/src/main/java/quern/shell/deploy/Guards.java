package quern.shell.deploy;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import quern.common.rpc.Secret;

/**
 * Finds the changes to a cluster file that would part a cluster from its secret or its metadata.
 *
 * @param backupSecret that of the backup which is to be restored, if any
 */
record Guards(ClusterFile file, List<Survey> surveys, Optional<Secret> backupSecret) {
    /** The secret comes from the hosts, never from the current cluster of the machine that deploys. */
    static Optional<String> secretOf(List<Survey> surveys) {
        return surveys.stream().flatMap(survey -> survey.secret().stream()).findFirst();
    }

    List<String> problems() {
        List<String> problems = new ArrayList<>();
        secretProblem().ifPresent(problems::add);
        metadataProblem()
                .or(this::membershipProblem)
                .or(this::strayMasterProblem)
                .ifPresent(problems::add);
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
        String place = file.installDir() + "/home/secret";
        if (secret.isPresent()
                && backupSecret.isPresent()
                && !backupSecret.map(Secret::reveal).equals(secret)) {
            return Optional.of("The backup has another secret than the hosts, so it is probably another cluster's. If"
                    + " it is from before the secret was changed, stop the cluster and remove " + place
                    + " on every host.");
        }
        if (secret.isEmpty()
                && backupSecret.isEmpty()
                && any(survey -> survey.hasData(Role.MASTER) || survey.hasData(Role.NODE))) {
            return Optional.of("No host has the secret that goes with the cluster's data, in " + place
                    + ". Has install_dir changed?");
        }
        return Optional.empty();
    }

    private Optional<String> metadataProblem() {
        boolean restoring = backupSecret.isPresent();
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

    /** The group takes no new master in the place of one that runs. */
    private Optional<String> strayMasterProblem() {
        return Optional.of(hosts(survey -> survey.running(Role.MASTER).isPresent()
                        && !survey.machine().isMaster()))
                .filter(hosts -> !hosts.isEmpty())
                .map(hosts -> "A master that is not in the file runs on " + hosts
                        + ". Stop it first, with 'quern cluster stop' and --host.");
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
