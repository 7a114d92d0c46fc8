package quern.shell.deploy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import quern.common.error.QuernException;
import quern.common.rpc.Secret;
import quern.shell.console.Console;
import quern.shell.console.Words;
import quern.shell.deploy.Plan.Change;

/** Carries out the {@link Plan} for hosts that have passed their checks. It can be cut short anywhere and run again. */
final class Rollout {
    private final List<Survey> surveys;
    private final Release release;
    private final Optional<Path> backup;
    private final Console console;
    private final Machine witness;
    private final Health health;
    private final Status before;
    private final Plan plan;

    Rollout(List<Survey> surveys, Release release, Optional<Path> backup, Console console, Duration patience) {
        this.surveys = surveys;
        this.release = release;
        this.backup = backup;
        this.console = console;
        Witness found = Witness.among(surveys, Machine::status);
        witness = found.machine();
        before = found.status();
        health = new Health(witness, console, patience);
        plan = Plan.of(surveys, release.version(), before);
    }

    List<String> describe() {
        List<String> steps = new ArrayList<>();
        plan.installs().forEach(survey -> steps.add(installing(survey)));
        backup.ifPresent(file -> steps.add(restoring(file)));
        if (plan.needsBackup()) {
            steps.add(before.hasLeader() ? witness.name() + ": back up the metadata" : noBackup());
        }
        plan.starts().forEach(change -> steps.add(change.describe()));
        plan.restarts().forEach(change -> steps.add(change.describe() + ", then wait until all is healthy"));
        steps.addAll(notes());
        return steps;
    }

    /** Returns the status of the healthy cluster. */
    Status run(Secret secret) throws IOException {
        if (!plan.isEmpty()) {
            install(secret);
        }
        if (backup.isPresent()) {
            console.message(restoring(backup.get()));
            surveys.getFirst().machine().sendBackup(backup.get());
        }
        if (plan.needsBackup()) {
            console.message(before.hasLeader() ? backUp() : noBackup());
        }
        surveys.forEach(survey -> health.expect(survey.machine(), survey.answer()));
        plan.restarts().forEach(change -> health.excuse(change.sick(before)));
        Parallel.run(plan.starts(), this::apply).orFail("Not every host has started.");
        Status status = health.await(Long.MAX_VALUE);
        // Chunks that were lost already must not hold up the deploy that might bring them back.
        long missing = Math.max(before.missingChunks(), before.hasLeader() ? 0 : status.missingChunks());
        for (int done = 0; done < plan.restarts().size(); done++) {
            Change change = plan.restarts().get(done);
            try {
                apply(change);
                status = health.await(missing);
            } catch (QuernException e) {
                throw new QuernException(
                        e.code(),
                        e.getMessage() + "\nStopped at " + change.machine().name() + ", leaving "
                                + Words.count(plan.restarts().size() - done - 1, "host")
                                + " as before. Deploy again to go on, or from the old bundle to go back.",
                        e);
            }
        }
        List<Machine> masters =
                surveys.stream().map(Survey::machine).filter(Machine::isMaster).toList();
        Parallel.run(masters, Machine::settleMaster).orFail("The cluster is healthy, but deploy again to finish.");
        notes().forEach(console::message);
        return status;
    }

    /** The secret is on one host before any other gets it, so two first deploys at once cannot split a cluster. */
    private void install(Secret secret) throws IOException {
        if (Guards.secretOf(surveys).isEmpty()) {
            surveys.getFirst().machine().install(secret, Optional.empty());
        }
        Parallel.run(surveys, survey -> {
                    boolean lacksVersion = plan.installs().contains(survey);
                    if (lacksVersion) {
                        console.message(installing(survey));
                    }
                    survey.machine().install(secret, Optional.of(release).filter(_ -> lacksVersion));
                    return survey;
                })
                .orFail("Not every host could be installed, so nothing was started or stopped.");
    }

    private String backUp() {
        String name = "before-deploy-" + Instant.now().toString().replaceAll("[-:]", "") + ".backup";
        return witness.name() + ": the metadata is backed up in " + witness.backUp(name);
    }

    private Change apply(Change change) {
        console.message(change.describe());
        health.expect(change.machine(), change.machine().apply(change.definitions()));
        return change;
    }

    private String installing(Survey survey) {
        return survey.machine().name() + ": install " + release.version();
    }

    private String restoring(Path file) {
        return surveys.getFirst().machine().name() + ": restore " + file;
    }

    private static String noBackup() {
        return "No master leads, so no backup is taken first.";
    }

    private List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (plan.isEmpty()) {
            notes.add("Nothing to change: every host runs " + release.version() + " as the file says.");
        }
        List<String> unmanaged = surveys.stream()
                .filter(survey -> survey.manager().equals("none"))
                .map(survey -> survey.machine().name())
                .toList();
        if (!unmanaged.isEmpty()) {
            notes.add("This account cannot use systemd on " + String.join(", ", unmanaged)
                    + ", so deploy starts the processes itself. After a reboot or crash, run 'quern cluster start' with"
                    + " this file.");
        }
        return notes;
    }
}
