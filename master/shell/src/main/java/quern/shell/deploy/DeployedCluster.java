package quern.shell.deploy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Secret;
import quern.shell.cli.Session;
import quern.shell.cli.Suggestions;
import quern.shell.console.Console;
import quern.shell.console.Words;

/** Starts and stops what was deployed from a cluster file. Hosts that cannot be reached do not hold up the others. */
public final class DeployedCluster {
    static final Duration PATIENCE = Duration.ofMinutes(5);

    private DeployedCluster() {}

    public static void start(Session session, Path path) throws IOException {
        ClusterFile file = ClusterFile.read(path, Ssh::realName);
        Parallel<Survey> started = Parallel.run(Machine.all(file), machine -> {
            Survey survey = new Survey(machine, machine.start());
            session.console().message(machine.name() + ": running");
            return survey;
        });
        List<Survey> surveys = started.orFail("Not every host has started.");
        Health health = new Health(surveys.getFirst().machine(), session.console(), PATIENCE);
        surveys.forEach(survey -> health.expect(survey.machine(), survey.answer()));
        Status status = health.await(Long.MAX_VALUE);
        makeCurrent(session, file, Secret.of(Guards.secretOf(surveys).orElseThrow()), status);
    }

    /** Stops every host, or only the one that is named. */
    public static void stop(Session session, Path path, Optional<String> host) throws IOException {
        List<Machine> machines = Machine.all(ClusterFile.read(path, Ssh::realName));
        List<String> names = machines.stream().map(Machine::name).toList();
        if (host.isPresent() && !names.contains(host.get())) {
            throw new QuernException(
                    ErrorCode.USAGE,
                    path + " has no host '" + host.get() + "'." + Suggestions.didYouMean(host.get(), names));
        }
        List<String> failures = new ArrayList<>();
        // With no master up, nothing is copied on account of the nodes that go.
        for (boolean masters : List.of(true, false)) {
            List<Machine> turn = machines.stream()
                    .filter(machine -> machine.isMaster() == masters)
                    .filter(machine -> host.orElse(machine.name()).equals(machine.name()))
                    .toList();
            failures.addAll(Parallel.run(turn, machine -> {
                        machine.stop();
                        session.console().message(machine.name() + ": stopped");
                        return machine;
                    })
                    .failures());
        }
        session.disconnect();
        Parallel.failIfAny(failures, "Not every host has stopped.");
    }

    static void makeCurrent(Session session, ClusterFile file, Secret secret, Status status) throws IOException {
        session.disconnect();
        session.home().makeCurrent(file.masters().stream().map(Service::address).toList(), secret);
        Console console = session.console();
        status.warnings().forEach(warning -> console.message("Warning: " + warning));
        status.nodesOtherThan(file.services())
                .forEach(node -> console.message("The node at " + node + " is not in the file, and was left alone."));
        int masters = file.masters().size();
        console.message("Ready: " + Words.count(masters, "master") + " and "
                + Words.count(file.services().size() - masters, "node")
                + ", now the current cluster. On its hosts, the command is " + file.installDir() + "/bin/quern.");
    }
}
