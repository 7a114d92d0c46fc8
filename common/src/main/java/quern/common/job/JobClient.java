package quern.common.job;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.MasterClient;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Address;
import quern.common.rpc.Futures;
import quern.common.store.WriteProtocol;
import quern.common.store.client.StoreClient;
import quern.common.store.client.StoreWrite;

/** Submits jobs and follows them. Every call rides out a restart of the master, and an interrupt cancels it. */
public final class JobClient {
    private static final long PROGRESS_MILLIS = 200;
    private static final Duration LOG_TIMEOUT = Duration.ofSeconds(10);

    /** Puts a job's jars and files where its tasks can get them. */
    public interface Shipper {
        /** Keeps the files, each under its name, at least until {@code submit} has returned the job's id. */
        String ship(Map<String, Path> files, Function<WriteProtocol.Written, String> submit) throws IOException;
    }

    private final MasterClient master;
    private final Shipper shipper;

    public JobClient(MasterClient master) {
        this(master, (files, submit) -> {
            try (StoreWrite write = new StoreClient(master).beginWrite(0, 0)) {
                for (Map.Entry<String, Path> file : files.entrySet()) {
                    write.copy(file.getKey(), file.getValue(), _ -> {});
                }
                return submit.apply(write.finish());
            }
        });
    }

    public JobClient(MasterClient master, Shipper shipper) {
        this.master = master;
        this.shipper = shipper;
    }

    /** How a {@link Program} names a local file. */
    public static Program.Shipped describe(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new QuernException(ErrorCode.INVALID, file + " is a directory. Only files can travel with a job.");
        }
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            Files.copy(file, new DigestOutputStream(OutputStream.nullOutputStream(), digest));
            return new Program.Shipped(
                    String.valueOf(file.getFileName()), HexFormat.of().formatHex(digest.digest()));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }

    /** Returns the job's id. {@code shipped} says where the program's jars and files are on this machine. */
    public String submit(JobSpec spec, Map<Program.Shipped, Path> shipped) throws IOException {
        Set<String> names = new HashSet<>();
        for (Program.Shipped file : spec.program().files()) {
            if (!names.add(file.name())) {
                throw new QuernException(
                        ErrorCode.USAGE, "Two files are named " + file.name() + ", but a task has one directory.");
            }
        }
        if (shipped.isEmpty()) {
            return master.call(new JobProtocol.SubmitJob(spec, null));
        }
        Map<String, Path> byContent = new TreeMap<>();
        shipped.forEach((file, path) -> byContent.put(file.sha256(), path));
        return shipper.ship(byContent, written -> master.call(new JobProtocol.SubmitJob(spec, written)));
    }

    public JobStatus status(String job) {
        return master.call(new JobProtocol.WatchJob(job, 0));
    }

    /** Returns the moment that the job ends. Until then it tells {@code progress} how the job stands. */
    public JobStatus await(String job, Consumer<JobStatus> progress) {
        while (true) {
            JobStatus status = master.call(new JobProtocol.WatchJob(job, PROGRESS_MILLIS));
            if (status.state().ended()) {
                return status;
            }
            progress.accept(status);
        }
    }

    public List<JobStatus> list() {
        return master.call(new JobProtocol.ListJobs());
    }

    public void kill(String job) {
        master.call(new JobProtocol.KillJob(job));
    }

    /** In the order in which they started. */
    public List<AttemptInfo> attempts(String job) {
        List<AttemptInfo> attempts = new ArrayList<>();
        while (true) {
            if (!attempts.addAll(master.call(new JobProtocol.ListAttempts(job, attempts.size())))) {
                return attempts;
            }
        }
    }

    /** Gives the sink what each attempt printed, if anything. For a node that cannot be asked, it gets one note. */
    public void logs(List<AttemptInfo> attempts, BiConsumer<AttemptInfo, String> sink) {
        Map<String, Address> reachable = new HashMap<>();
        master.call(new ClusterStatus.GetStatus()).nodes().forEach(node -> reachable.put(node.id(), node.address()));
        int pageSize = LogProtocol.ReadLogs.MAX_ATTEMPTS;
        for (int from = 0; from < attempts.size(); from += pageSize) {
            List<AttemptInfo> page = attempts.subList(from, Math.min(from + pageSize, attempts.size()));
            Map<AttemptId, String> logs = new HashMap<>();
            page.stream()
                    .collect(Collectors.groupingBy(
                            AttemptInfo::node, Collectors.mapping(AttemptInfo::id, Collectors.toList())))
                    .forEach((node, ids) -> readLogs(node, ids, reachable, logs));
            for (AttemptInfo attempt : page) {
                String log = logs.getOrDefault(attempt.id(), "");
                if (!log.isEmpty()) {
                    sink.accept(attempt, log);
                }
            }
        }
    }

    private void readLogs(
            String node, List<AttemptId> ids, Map<String, Address> reachable, Map<AttemptId, String> logs) {
        Address address = reachable.get(node);
        if (address == null) {
            return;
        }
        try {
            List<String> texts = Futures.await(
                    master.network().connection(address).call(new LogProtocol.ReadLogs(ids), LOG_TIMEOUT));
            for (int i = 0; i < ids.size(); i++) {
                logs.put(ids.get(i), texts.get(i));
            }
        } catch (QuernException e) {
            if (e.code() == ErrorCode.CANCELLED) {
                throw e;
            }
            reachable.remove(node);
            logs.put(ids.getFirst(), "The logs on node " + node + " cannot be read. " + e.getMessage() + "\n");
        }
    }
}
