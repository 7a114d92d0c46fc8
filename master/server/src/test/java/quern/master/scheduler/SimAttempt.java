package quern.master.scheduler;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quern.common.job.AttemptId;
import quern.common.job.Counters;
import quern.common.job.StageSpec;
import quern.common.job.TaskFailure;
import quern.common.job.TaskResult;
import quern.common.job.WorkProtocol;
import quern.common.job.WorkProtocol.OutputLocation;
import quern.common.store.WriteProtocol;

/** One attempt on a {@link SimWorker}: it reads broadcasts, fetches, takes its time, and reports. */
final class SimAttempt {
    private static final long STEP_MILLIS = 50;
    private static final long RETRY_MILLIS = 500;

    private final JobCluster cluster;
    private final SimWorker worker;
    private final WorkProtocol.Assignment assignment;
    private final AttemptId id;
    private final WorkProtocol.JobBrief brief;
    private final StageSpec stage;
    private final JobScript script;
    private final List<Long> records = new ArrayList<>();
    private final Set<List<Integer>> fetched = new HashSet<>();
    private final Map<List<Integer>, OutputLocation> places = new LinkedHashMap<>();
    private long salt;
    private double fraction;
    private boolean retrying;

    SimAttempt(JobCluster cluster, SimWorker worker, WorkProtocol.Assignment assignment, WorkProtocol.JobBrief brief) {
        this.cluster = cluster;
        this.worker = worker;
        this.assignment = assignment;
        this.id = assignment.attempt();
        this.brief = brief;
        this.stage = brief.spec().stages().get(id.stage());
        this.script = cluster.script(brief.spec().name());
    }

    WorkProtocol.Progress progress() {
        return new WorkProtocol.Progress(id, fraction, isFetching(), fetchedBytes());
    }

    private long fetchedBytes() {
        return stage.shuffles().isEmpty() ? 0 : records.size() * JobScript.RECORD_BYTES;
    }

    private boolean isFetching() {
        return fetched.size()
                < stage.shuffles().stream().mapToInt(brief.tasks()::get).sum();
    }

    private void after(long millis, Runnable step) {
        worker.process.after(millis, () -> {
            if (worker.isRunning(id)) {
                step.run();
            }
        });
    }

    void start() {
        readBroadcast(0);
    }

    private void readBroadcast(int next) {
        if (next < stage.broadcasts().size()) {
            worker.process.call(
                    new WorkProtocol.ReadBroadcast(id.job(), stage.broadcasts().get(next)),
                    values -> after(0, () -> {
                        values.forEach(value ->
                                salt = 31 * salt + ByteBuffer.wrap(value).getLong());
                        readBroadcast(next + 1);
                    }),
                    _ -> fail(new JobScript.Mishap(TaskFailure.Blame.NOBODY, false)));
        } else if (stage.shuffles().isEmpty()) {
            assignment
                    .ranges()
                    .forEach(range ->
                            records.addAll(JobScript.records(range.file().path(), range.offset(), range.length())));
            work();
        } else {
            awaitOutputs("");
        }
    }

    private void awaitOutputs(String cursor) {
        if (isFetching()) {
            worker.process.send(
                    new WorkProtocol.AwaitOutputs(id, cursor),
                    outputs -> after(0, () -> {
                        outputs.locations()
                                .forEach(place -> places.put(
                                        List.of(
                                                place.attempt().stage(),
                                                place.attempt().task()),
                                        place));
                        fetch();
                        awaitOutputs(outputs.cursor());
                    }),
                    _ -> after(RETRY_MILLIS, () -> awaitOutputs(cursor)));
        }
    }

    private void fetch() {
        if (!isFetching()) {
            return;
        }
        places.keySet().removeAll(fetched);
        Map<String, List<AttemptId>> outOfReach = new TreeMap<>();
        new LinkedHashMap<>(places).forEach((task, place) -> {
            SimWorker source = cluster.worker(place.node().id());
            if (!cluster.canFetch(worker, source)) {
                outOfReach.computeIfAbsent(source.id(), _ -> new ArrayList<>()).add(place.attempt());
                return;
            }
            places.remove(task);
            List<List<Long>> output = source.outputs.get(place.attempt());
            if (output == null) {
                worker.process.call(
                        new WorkProtocol.ReportFetchFailure(id, List.of(place.attempt()), true), _ -> {}, _ -> {});
            } else {
                fetched.add(task);
                records.addAll(output.get(id.task()));
            }
        });
        if (!isFetching()) {
            work();
        } else if (!outOfReach.isEmpty() && !retrying) {
            retrying = true;
            after(RETRY_MILLIS, () -> {
                retrying = false;
                outOfReach
                        .values()
                        .forEach(outputs -> worker.process.send(
                                new WorkProtocol.ReportFetchFailure(id, outputs, false), _ -> {}, _ -> {}));
                fetch();
            });
        }
    }

    private JobScript.Run run() {
        return new JobScript.Run(id, worker.id(), assignment.alone());
    }

    private void work() {
        advance(
                0,
                Math.max(1, script.millis.applyAsLong(run()) * (script.skewed ? Math.max(1, records.size() / 8) : 1)));
    }

    private void advance(double doneMillis, long totalMillis) {
        fraction = Math.min(1, doneMillis / totalMillis);
        if (doneMillis >= totalMillis) {
            finish();
        } else {
            long step = Math.min(STEP_MILLIS, (long) Math.ceil((totalMillis - doneMillis) * worker.slowdown));
            after(step, () -> advance(doneMillis + (double) step / worker.slowdown, totalMillis));
        }
    }

    private void finish() {
        JobScript.Mishap mishap = script.mishap.apply(run());
        if (mishap != null) {
            fail(mishap);
            return;
        }
        Collections.sort(records);
        boolean erratic = script.erratic.contains(id.stage());
        Random random = cluster.timeline.random();
        switch (stage.sink()) {
            case BROADCAST ->
                succeed(
                        0,
                        ByteBuffer.allocate(8)
                                .putLong(erratic ? random.nextLong() : records.hashCode())
                                .array(),
                        null);
            case FILES ->
                cluster.writePart(
                        worker,
                        "part-" + id.task(),
                        records,
                        written -> succeed(0, new byte[0], written),
                        () -> fail(new JobScript.Mishap(TaskFailure.Blame.NODE, false)));
            case SHUFFLE -> {
                int count = brief.partitions().get(id.stage());
                List<List<Long>> output =
                        Stream.<List<Long>>generate(ArrayList::new).limit(count).toList();
                for (long record : records) {
                    output.get(erratic ? random.nextInt(count) : Math.floorMod(script.key(record) + salt, count))
                            .add(record);
                }
                worker.outputs.put(id, output);
                succeed(new SplittableRandom(output.toString().hashCode()).nextLong(), new byte[0], null);
            }
        }
    }

    private void succeed(long digest, byte[] broadcast, WriteProtocol.@Nullable Written written) {
        Map<String, Long> counters = Map.of("stage" + id.stage(), (long) records.size());
        List<TaskFailure.BadRecord> skipped =
                Collections.nCopies(script.skips.applyAsInt(run()), new TaskFailure.BadRecord("/in", id.task(), "bad"));
        if (!stage.shuffles().isEmpty()) {
            counters = new HashMap<>(counters);
            counters.put(Counters.FETCHED_BYTES, fetchedBytes());
        }
        long bytes = records.size() * JobScript.RECORD_BYTES;
        worker.report(id, new TaskResult(counters, digest, bytes, broadcast, written, skipped), null, false);
    }

    private void fail(JobScript.Mishap mishap) {
        worker.report(id, null, new TaskFailure(mishap.blame(), "Scripted failure", "", null), mishap.runnerDied());
    }
}
