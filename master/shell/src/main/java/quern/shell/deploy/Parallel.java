package quern.shell.deploy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Futures;

/** The results of one step on many hosts. The step runs on all, whichever fail. */
record Parallel<R>(List<R> results, List<String> failures) {
    /** A jump host's sshd by default turns away some logins beyond ten at once. */
    private static final int AT_ONCE = 10;

    interface Step<T, R> {
        R apply(T item) throws IOException;
    }

    static <T, R> Parallel<R> run(List<T> items, Step<T, R> step) {
        ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
        try {
            List<Future<R>> futures = items.stream()
                    .map(item -> threads.submit(() -> step.apply(item)))
                    .toList();
            List<R> results = new ArrayList<>();
            List<String> failures = new ArrayList<>();
            for (Future<R> future : futures) {
                try {
                    results.add(Futures.await(future));
                } catch (QuernException e) {
                    if (e.code() == ErrorCode.CANCELLED) {
                        throw e;
                    }
                    failures.add(e.getMessage());
                }
            }
            return new Parallel<>(results, failures);
        } finally {
            threads.shutdownNow();
        }
    }

    List<R> orFail(String outcome) {
        failIfAny(failures, outcome);
        return results;
    }

    static void failIfAny(List<String> failures, String outcome) {
        if (!failures.isEmpty()) {
            throw new QuernException(
                    ErrorCode.IO,
                    failures.stream()
                            .map(failure -> failure.indent(2).stripTrailing())
                            .collect(Collectors.joining("\n", outcome + "\n", "")));
        }
    }
}
