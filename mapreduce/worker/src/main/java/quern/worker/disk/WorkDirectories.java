package quern.worker.disk;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.io.FileTrees;
import quern.common.job.AttemptId;

/**
 * Where a worker keeps what is void once it restarts, spread over the node's disks.
 *
 * <pre>
 * ROOT/attempts/ATTEMPT/   its task directory and spills, while it runs
 * ROOT/outputs/ATTEMPT     its shuffle output, until nothing can need it
 * ROOT/shipped/SHA256-N    a job's jar or file
 * ROOT/runners/NUMBER/     a runner's temporary directory
 * </pre>
 */
public record WorkDirectories(List<Path> roots) {
    private static final Logger LOG = LoggerFactory.getLogger(WorkDirectories.class);
    private static final String ATTEMPTS = "attempts";
    private static final String OUTPUTS = "outputs";
    private static final String SHIPPED = "shipped";
    private static final String RUNNERS = "runners";
    private static final int DELETE_TRIES = 5;

    /** Makes the roots afresh, dropping whatever an earlier process left in them. */
    public static WorkDirectories create(List<Path> roots) throws IOException {
        for (Path root : roots) {
            FileTrees.delete(root);
            Files.createDirectory(root);
            for (String name : List.of(ATTEMPTS, OUTPUTS, SHIPPED, RUNNERS)) {
                Files.createDirectory(root.resolve(name));
            }
        }
        return new WorkDirectories(roots.stream().map(Path::toAbsolutePath).toList());
    }

    /** One attempt's share of a disk. Neither path exists yet. */
    public record AttemptPaths(Path directory, Path output) {}

    public AttemptPaths place(AttemptId attempt) {
        Path root = anyRoot();
        return new AttemptPaths(root.resolve(ATTEMPTS).resolve(attempt.toString()), output(root, attempt));
    }

    public Optional<Path> findOutput(AttemptId attempt) {
        return roots.stream()
                .map(root -> output(root, attempt))
                .filter(Files::exists)
                .findFirst();
    }

    /** A name of its own for each copy, so that deleting an old one cannot hit its successor. */
    public Path placeShipped(String sha256) {
        return anyRoot().resolve(SHIPPED).resolve(sha256 + "-" + Long.toHexString(System.nanoTime()));
    }

    public Path newRunnerDirectory() throws IOException {
        return Files.createTempDirectory(anyRoot().resolve(RUNNERS), "");
    }

    /** Deletes in the background: nothing waits for the space, and a restart removes what this could not. */
    public static void discard(Path path) {
        Thread.startVirtualThread(() -> delete(path));
    }

    public void deleteAll() {
        roots.forEach(WorkDirectories::delete);
    }

    /** Deletes a tree in which a stopped attempt may still be at work. */
    public static void delete(Path path) {
        for (int tries = 1; ; tries++) {
            try {
                FileTrees.delete(path);
                return;
            } catch (IOException e) {
                if (tries == DELETE_TRIES) {
                    LOG.warn("Cannot delete {}: {}", path, e.toString());
                    return;
                }
            }
        }
    }

    /** A disk that has failed or been unmounted is passed over, while there is another. */
    private Path anyRoot() {
        List<Path> usable = roots.stream().filter(Files::isWritable).toList();
        return usable.isEmpty()
                ? roots.getFirst()
                : usable.get(ThreadLocalRandom.current().nextInt(usable.size()));
    }

    private static Path output(Path root, AttemptId attempt) {
        return root.resolve(OUTPUTS).resolve(attempt.toString());
    }
}
