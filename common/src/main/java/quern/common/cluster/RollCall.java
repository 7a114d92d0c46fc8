package quern.common.cluster;

import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Address;

/** What each master said last in a search for the leader. */
final class RollCall {
    private final Map<Address, Masters> answers = new LinkedHashMap<>();
    private final Map<Address, QuernException> failures = new LinkedHashMap<>();
    private final Duration patience;
    private long firstAnswerNanos;

    /** Once one master has answered, the others have this long to do so. */
    RollCall(Duration patience) {
        this.patience = patience;
    }

    void present(Address master, Masters answer) {
        if (answers.isEmpty()) {
            firstAnswerNanos = System.nanoTime();
        }
        failures.remove(master);
        answers.put(master, answer);
    }

    void absent(Address master, QuernException failure) {
        answers.remove(master);
        failures.put(master, failure);
    }

    void clear() {
        answers.clear();
        failures.clear();
    }

    boolean isOver(List<Address> masters) {
        if (!answers.isEmpty() && System.nanoTime() - firstAnswerNanos > patience.toNanos()) {
            return true;
        }
        return masters.stream().allMatch(master -> answers.containsKey(master) || failures.containsKey(master));
    }

    /** Its code is NOT_LEADER if enough masters answer for an election to end the trouble. */
    QuernException whyNoLeader() {
        QuernException telling = failures.values().stream()
                .filter(failure -> failure.code() == ErrorCode.CANCELLED
                        || (answers.isEmpty() && failure.code() == ErrorCode.REFUSED))
                .findFirst()
                .orElse(null);
        if (telling != null) {
            return telling;
        }
        if (answers.isEmpty()) {
            return new QuernException(
                    ErrorCode.UNAVAILABLE,
                    failures.values().stream()
                            .map(QuernException::getMessage)
                            .collect(Collectors.joining(" ", "No master answers. ", "")));
        }
        Masters newest = answers.values().stream()
                .max(Comparator.comparingLong(Masters::term))
                .orElseThrow();
        List<Address> members = newest.members();
        List<Address> absent = members.stream()
                .filter(member -> !answers.containsKey(member))
                .filter(member -> answers.values().stream()
                        .noneMatch(answer -> answer.self().address().equals(member)))
                .toList();
        if (2 * absent.size() >= members.size()) {
            return new QuernException(
                    ErrorCode.UNAVAILABLE,
                    "No majority of the " + members.size() + " masters answers, so nothing can be read or changed. "
                            + "Bring back those that do not: " + Address.join(absent) + ".");
        }
        Address elected = newest.leader();
        return new QuernException(
                ErrorCode.NOT_LEADER,
                elected != null && absent.contains(elected)
                        ? "The masters follow " + elected + ", which cannot be reached from here."
                        : "No master leads. A leader needs a majority that has the metadata and can reach each other;"
                                + " the masters' logs say more.");
    }
}
