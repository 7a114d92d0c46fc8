package quern.shell.deploy;

import java.util.List;
import java.util.function.Function;

/** The host through which a deploy sees the cluster, and what it saw before any change. */
record Witness(Machine machine, Status status) {
    /**
     * The first running master that sees a leader. One that is cut off must not pass for a cluster that is down, whose
     * masters are restarted all at once and with no backup.
     */
    static Witness among(List<Survey> surveys, Function<Machine, Status> ask) {
        return surveys.stream()
                .filter(survey -> survey.running(Role.MASTER).isPresent())
                .map(Survey::machine)
                .map(machine -> new Witness(machine, ask.apply(machine)))
                .filter(witness -> witness.status().hasLeader())
                .findFirst()
                .orElse(new Witness(surveys.getFirst().machine(), Status.NONE));
    }
}
