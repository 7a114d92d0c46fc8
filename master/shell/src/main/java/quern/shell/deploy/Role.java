package quern.shell.deploy;

import java.util.List;
import quern.shell.console.Words;

/** What a host may run, one of each. */
enum Role {
    MASTER(7420, 7480),
    NODE(7421);

    /** All that it listens on, beginning with that of its address. */
    @SuppressWarnings("ImmutableEnumChecker")
    final List<Integer> ports;

    Role(Integer... ports) {
        this.ports = List.of(ports);
    }

    @Override
    public String toString() {
        return Words.of(this);
    }
}
