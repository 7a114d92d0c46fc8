package quern.master.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import quern.common.job.AttemptId;
import quern.common.job.AttemptInfo;
import quern.common.job.JobProtocol;
import quern.common.job.JobStatus;
import quern.common.job.RunState;
import quern.common.job.StageSpec;
import quern.common.settings.Settings;
import quern.common.store.FileProtocol;
import quern.common.store.WriteProtocol;
import quern.master.sim.SimChunkServer;
import quern.master.sim.SimCluster;
import quern.master.sim.Timeline;

/** The simulated store with the real scheduler on its master and a worker on each node, and an oracle for jobs. */
final class JobCluster {
    static final int CHUNK_BYTES = 64 << 20;
    private static final long PATIENCE_MILLIS = 900_000;

    final SimCluster store;
    final Timeline timeline;

    /** Pairs of a reduce's node and a node that it cannot fetch from. */
    final Set<List<String>> brokenLinks = new HashSet<>();

    private final Map<String, SimWorker> workers = new LinkedHashMap<>();
    private final List<JobScript> scripts = new ArrayList<>();
    private final Map<String, List<Long>> inputs = new HashMap<>();
    private final Map<Long, List<Long>> chunkContents = new HashMap<>();
    private final Set<AttemptId> started = new HashSet<>();
    private final int slots;

    JobCluster(long seed, Settings settings, int nodes, int racks, int slots) {
        this.store = new SimCluster(
                seed, settings, (environment, files) -> List.of(new Scheduler(environment, settings, files)));
        this.timeline = store.timeline();
        this.slots = slots;
        store.withNodes(nodes, racks).nodes().forEach(node -> start(node.ref().id()));
        timeline.runFor(100);
    }

    /** One-slot nodes with the default settings. */
    static JobCluster of(int nodes, int racks) {
        return new JobCluster(1, Settings.DEFAULTS, nodes, racks, 1);
    }

    SimWorker worker(String node) {
        return workers.get(node);
    }

    List<SimWorker> workers() {
        return List.copyOf(workers.values());
    }

    /** Does nothing to a node that is up. */
    void start(String id) {
        SimChunkServer node = store.node(id);
        node.start();
        if (worker(id) == null || worker(id).process != node.process()) {
            workers.put(id, new SimWorker(this, node.process(), node.ref(), slots));
        }
    }

    void kill(String node) {
        store.node(node).kill();
    }

    boolean canFetch(SimWorker reader, SimWorker source) {
        return reader == source
                || (source.process.isReachable() && !brokenLinks.contains(List.of(reader.id(), source.id())));
    }

    JobScript script(String name) {
        return scripts.get(Integer.parseInt(name));
    }

    void started(AttemptId attempt) {
        assertThat(started.add(attempt)).as("%s starts once", attempt).isTrue();
    }

    List<Long> put(String path, int replicas, int chunks) {
        inputs.put(path, JobScript.records(path, 0, (long) chunks * CHUNK_BYTES));
        return store.put(path, replicas, chunks, CHUNK_BYTES);
    }

    void writePart(
            SimWorker worker,
            String name,
            List<Long> records,
            Consumer<WriteProtocol.Written> onWritten,
            Runnable onFailure) {
        long write = timeline.random().nextLong();
        worker.process.call(
                new WriteProtocol.AllocateChunks(write, 1, 0, worker.id(), Set.of()),
                allocation -> {
                    WriteProtocol.WrittenChunk chunk =
                            store.seal(allocation.placements().getFirst(), 1);
                    chunkContents.put(chunk.chunk().id(), records);
                    if (chunk.nodes().isEmpty()) {
                        onFailure.run();
                    } else {
                        var file = new WriteProtocol.WrittenFile(name, false, 0, List.of(chunk));
                        onWritten.accept(new WriteProtocol.Written(write, List.of(file)));
                    }
                },
                _ -> onFailure.run());
    }

    String submit(JobScript script, String output) {
        scripts.add(script);
        return store.call(new JobProtocol.SubmitJob(script.spec(Integer.toString(scripts.size() - 1), output), null));
    }

    String submit(JobScript script) {
        return submit(script, "/out" + scripts.size());
    }

    JobStatus status(String job) {
        return store.call(new JobProtocol.WatchJob(job, 0));
    }

    /** Runs the simulation until the job stands so. */
    JobStatus runUntil(String job, Predicate<JobStatus> test) {
        long deadline = timeline.nowMillis() + PATIENCE_MILLIS;
        JobStatus status = status(job);
        while (!test.test(status)) {
            assertThat(!status.state().ended() && timeline.nowMillis() < deadline)
                    .as("hope for %s", status)
                    .isTrue();
            status = store.call(new JobProtocol.WatchJob(job, 1));
        }
        return status;
    }

    JobStatus end(String job) {
        return runUntil(job, status -> status.state().ended());
    }

    JobStatus run(JobScript script) {
        return verify(submit(script));
    }

    /** Waits for the job, and checks that its output and counters are those of a run without faults. */
    JobStatus verify(String job) {
        JobStatus status = end(job);
        assertThat(status.state()).as("the end of %s", status).isEqualTo(RunState.SUCCEEDED);
        JobScript script = script(status.name());
        int last = script.stages.size() - 1;
        List<List<Long>> parts = store.call(new FileProtocol.OpenTree(status.output(), "")).files().stream()
                .filter(file -> !file.path().endsWith("_SUCCESS"))
                .map(file -> chunkContents.get(file.chunks().getFirst().chunk().id()))
                .toList();
        assertThat(parts).hasSize(status.stages().getLast().tasks());
        assertThat(parts.stream().flatMap(List::stream).sorted().toList())
                .isEqualTo(script.expected(last, inputs::get).stream().sorted().toList());
        List<Integer> sources = script.stages.getLast().shuffles();
        if (sources.size() == 1 && !script.erratic.contains(sources.getFirst())) {
            assertThat(parts.stream()
                            .flatMap(part -> part.stream().map(script::key).distinct()))
                    .as("the keys of each part")
                    .doesNotHaveDuplicates();
        }
        for (int i = 0; i <= last; i++) {
            if (script.stages.get(i).splitting() != StageSpec.Splitting.SAMPLED) {
                assertThat(status.counters()).containsEntry("stage" + i, (long)
                        script.expected(i, inputs::get).size());
            }
        }
        return status;
    }

    List<AttemptInfo> attempts(String job) {
        List<AttemptInfo> attempts = new ArrayList<>();
        List<AttemptInfo> page;
        do {
            page = store.call(new JobProtocol.ListAttempts(job, attempts.size()));
        } while (attempts.addAll(page));
        return attempts;
    }

    void assertEachTaskRanOnce(JobStatus status) {
        int tasks = status.stages().stream().mapToInt(JobStatus.Stage::tasks).sum();
        assertThat(attempts(status.id()))
                .allMatch(attempt -> attempt.state() == RunState.SUCCEEDED)
                .hasSize(tasks);
        assertThat(started)
                .filteredOn(attempt -> attempt.job().equals(status.id()))
                .hasSize(tasks);
    }

    boolean exists(String path) {
        return !store.call(new FileProtocol.Glob(path)).isEmpty();
    }
}
