package quern.engine.shuffle;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import quern.api.Bytes;
import quern.engine.failure.TaskAbort;
import quern.engine.memory.Workspace;
import quern.engine.run.Cursor;
import quern.engine.run.Merger;
import quern.engine.run.Run;
import quern.engine.run.RunWriter;
import quern.engine.sort.SortBuffer;

/** Turns a task's pairs into its map output: partitions and sorts them, spilling when memory is full. */
public final class ShuffleWriter implements PairSink {
    private final Workspace workspace;
    private final long budgetBytes;
    private final int partitions;
    private final ToIntFunction<Bytes> partitioner;
    private final boolean byValueToo;
    private final SortBuffer buffer;
    private final List<MapOutputFile.Contents> spills = new ArrayList<>();
    private long pairs;

    public ShuffleWriter(
            Workspace workspace,
            long budgetBytes,
            int partitions,
            ToIntFunction<Bytes> partitioner,
            boolean byValueToo) {
        this.workspace = workspace;
        this.budgetBytes = budgetBytes;
        this.partitions = partitions;
        this.partitioner = partitioner;
        this.byValueToo = byValueToo;
        this.buffer = new SortBuffer(workspace.memory(), budgetBytes, partitions, byValueToo);
    }

    @Override
    public void add(Bytes key, Bytes value) {
        int partition = partitioner.applyAsInt(key);
        while (!buffer.add(partition, key, value)) {
            spill();
        }
        pairs++;
    }

    public long pairs() {
        return pairs;
    }

    public MapOutputFile.Contents finish(Path output) {
        try {
            if (spills.isEmpty()) {
                return writeBuffer(output);
            }
            spill();
            MapOutputFile.Contents merged =
                    MapOutputFile.write(output, partitions, workspace.memory(), this::mergeSpills);
            for (MapOutputFile.Contents spill : spills) {
                Files.delete(spill.file());
            }
            return merged;
        } catch (IOException e) {
            throw TaskAbort.environment(e);
        } finally {
            buffer.release();
        }
    }

    private void spill() {
        try {
            spills.add(writeBuffer(workspace.newSpillFile()));
        } catch (IOException e) {
            throw TaskAbort.environment(e);
        }
    }

    private MapOutputFile.Contents writeBuffer(Path file) throws IOException {
        IntFunction<Cursor> sorted = buffer.sort();
        workspace.heartbeat().run();
        MapOutputFile.Contents written = MapOutputFile.write(
                file, partitions, workspace.memory(), (partition, writer) -> writer.write(sorted.apply(partition)));
        buffer.clear();
        return written;
    }

    private long mergeSpills(int partition, RunWriter writer) throws IOException {
        List<Run> runs = spills.stream().map(spill -> spill.run(partition)).toList();
        try (Merger merger = Merger.of(
                runs,
                byValueToo,
                budgetBytes / 8,
                workspace,
                _ -> workspace.heartbeat().run())) {
            return writer.write(merger);
        }
    }
}
