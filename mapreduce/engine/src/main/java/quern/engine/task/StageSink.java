package quern.engine.task;

import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import quern.api.Broadcast;
import quern.api.Bytes;
import quern.api.Counter;
import quern.api.Graph;
import quern.api.OutputFormat;
import quern.api.Partitioner;
import quern.api.TableFormat;
import quern.common.job.Counters;
import quern.common.job.TaskResult;
import quern.engine.output.OutputPlan;
import quern.engine.output.PartStream;
import quern.engine.plan.Stage;
import quern.engine.shuffle.KeySample;
import quern.engine.shuffle.MapOutputFile;
import quern.engine.shuffle.Partitioners;
import quern.engine.shuffle.ShuffleWriter;
import quern.engine.text.Compressors;

/** Runs a stage's pipeline into its sink, sharing out the memory, and makes the attempt's result. */
final class StageSink {
    private static final byte[] NOTHING = {};
    private static final int OUTPUT_BUFFER_BYTES = 64 << 10;

    private final Attempt attempt;
    private final Pipeline pipeline;
    private final long sinkBytes;

    StageSink(Attempt attempt, long budgetBytes) {
        boolean reduces = !attempt.stage.sides().isEmpty();
        boolean sorts =
                attempt.stage.sink() instanceof Stage.ToShuffle || attempt.stage.sink() instanceof Stage.ToSample;
        long inboxBytes = !reduces ? 0 : sorts ? budgetBytes / 3 : budgetBytes;
        this.attempt = attempt;
        this.pipeline = new Pipeline(attempt, inboxBytes);
        this.sinkBytes = budgetBytes - inboxBytes;
    }

    /** Gives nothing if the run met new bad records, and must be repeated without them. */
    Optional<TaskResult> run() throws Exception {
        return switch (attempt.stage.sink()) {
            case Stage.ToShuffle<?, ?> sink -> shuffle(sink);
            case Stage.ToSample<?, ?> sink -> sample(sink);
            case Stage.ToBroadcast<?> sink -> broadcast(sink.broadcast());
            case Stage.ToFiles<?> sink -> write(sink);
        };
    }

    private <K, V> Optional<TaskResult> shuffle(Stage.ToShuffle<K, V> sink) throws Exception {
        int partitions =
                attempt.job.partitions().get(attempt.assignment.attempt().stage());
        long combiningBytes = sink.feed() instanceof Graph.PairFeed ? 0 : sinkBytes / 5 * 3;
        ShuffleWriter writer = new ShuffleWriter(
                attempt.workspace,
                sinkBytes - combiningBytes,
                partitions,
                partitioner(sink, partitions),
                Pipeline.sortsValues(sink.shuffle()));
        pipeline.run(sink.feed(), sink.shuffle(), combiningBytes, writer);
        if (mustRepeat()) {
            return Optional.empty();
        }
        MapOutputFile.Contents output = writer.finish(attempt.environment.shuffleOutput());
        attempt.counter(Counters.SHUFFLE_RECORDS).add(writer.pairs());
        attempt.counter(Counters.SHUFFLE_BYTES).add(output.bytes());
        return result(output.digest(), output.bytes(), NOTHING);
    }

    private <K> ToIntFunction<Bytes> partitioner(Stage.ToShuffle<K, ?> sink, int partitions) {
        Partitioner<K> chosen = sink.shuffle().layout().partitioner();
        if (chosen == Graph.Spread.HASH) {
            return Partitioners.byHash(partitions);
        }
        if (chosen == Graph.Spread.RANGE) {
            return Partitioners.byRange(
                    sink.samples().stream()
                            .flatMap(stage -> attempt.broadcastBy(stage).stream())
                            .toList(),
                    partitions);
        }
        return Partitioners.custom(chosen, sink.shuffle().keys(), partitions);
    }

    private <K, V> Optional<TaskResult> sample(Stage.ToSample<K, V> sink) throws Exception {
        KeySample sample = new KeySample(Collections.max(attempt.job.partitions()), attempt.tasks());
        pipeline.run(sink.feed(), sink.shuffle(), sinkBytes, sample);
        BroadcastBytes keys = new BroadcastBytes();
        sample.keys().forEach(keys::add);
        return uncounted(keys);
    }

    /** What a sample or a survey reads is read again by the stage proper, so nothing that happens to it is reported. */
    private static Optional<TaskResult> uncounted(BroadcastBytes broadcast) {
        return Optional.of(new TaskResult(Map.of(), 0, 0, broadcast.toArray(), null, List.of()));
    }

    private <T> Optional<TaskResult> broadcast(Broadcast<T> broadcast) throws Exception {
        BroadcastBytes records = new BroadcastBytes();
        Encoder<T> encoder = new Encoder<>(broadcast.codec(), attempt.charset);
        pipeline.run(broadcast.from(), record -> records.add(encoder.encode(record)));
        if (broadcast.from() instanceof Graph.Read<T> read && read.input().format() instanceof TableFormat.Survey) {
            return uncounted(records);
        }
        return mustRepeat() ? Optional.empty() : result(0, 0, records.toArray());
    }

    private <T> Optional<TaskResult> write(Stage.ToFiles<T> sink) throws Exception {
        OutputPlan<T> output = sink.output();
        OutputStream stored = Attempt.outside(() -> attempt.environment.createOutput(output.partName(attempt.task())));
        Counter bytes = attempt.counter(Counters.OUTPUT_BYTES);
        Counter records = attempt.counter(Counters.OUTPUT_RECORDS);
        try (OutputStream part = new BufferedOutputStream(
                Compressors.compress(output.compression(), new PartStream(stored, bytes)), OUTPUT_BUFFER_BYTES)) {
            OutputFormat.Writer<? super T> writer = output.open(part, attempt, attempt.stage.readsTables());
            pipeline.run(sink.from(), record -> {
                writer.write(record);
                records.increment();
            });
            if (mustRepeat()) {
                return Optional.empty();
            }
            writer.finish();
        }
        return Attempt.outside(() -> {
            stored.close();
            return result(0, bytes.value(), NOTHING);
        });
    }

    private boolean mustRepeat() {
        return attempt.input.badRecords().takeFoundMore();
    }

    private Optional<TaskResult> result(long digest, long bytes, byte[] broadcast) {
        return Optional.of(new TaskResult(
                attempt.counterValues(),
                digest,
                bytes,
                broadcast,
                null,
                attempt.input.badRecords().all()));
    }
}
