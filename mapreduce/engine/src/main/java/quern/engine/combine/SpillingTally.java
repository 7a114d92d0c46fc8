package quern.engine.combine;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.List;
import java.util.function.LongBinaryOperator;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import quern.api.Bytes;
import quern.api.BytesBuilder;
import quern.api.Codec;
import quern.api.Counter;
import quern.api.Numbers;
import quern.api.Tally;
import quern.engine.failure.TaskAbort;
import quern.engine.memory.Loan;
import quern.engine.memory.Workspace;
import quern.engine.run.Merger;
import quern.engine.shuffle.KeyGroups;
import quern.engine.shuffle.MapOutputFile;
import quern.engine.shuffle.ShuffleWriter;

/** A table of totals. Once it has overflowed, they are sorted on disk to bring each key's together. */
public final class SpillingTally implements Tally {
    private final Workspace workspace;
    private final long sortBytes;
    private final LongBinaryOperator fold;
    private final Charset charset;
    private final Loan loan;
    private final FoldTable table;
    private final BytesBuilder total = new BytesBuilder();
    private @Nullable ShuffleWriter overflow;

    public SpillingTally(Workspace workspace, long budgetBytes, LongBinaryOperator fold, Charset charset, Loan loan) {
        this.workspace = workspace;
        this.sortBytes = budgetBytes / 3;
        this.fold = fold;
        this.charset = charset;
        this.loan = loan;
        this.table = new FoldTable(workspace.memory(), budgetBytes - sortBytes, fold, charset, this::spill);
    }

    @Override
    public void add(Bytes key, long value) {
        table.add(key, value);
    }

    private void spill(Bytes key, long value) {
        if (overflow == null) {
            overflow = new ShuffleWriter(workspace, sortBytes, 1, _ -> 0, false);
        }
        Numbers.encodeLong(value, total.clear());
        overflow.add(key, total.view());
    }

    @Override
    public void drain(ObjLongConsumer<Bytes> action) {
        ObjLongConsumer<Bytes> lending = (key, value) -> {
            action.accept(loan.start(key), value);
            loan.end();
        };
        table.applyQueue();
        ShuffleWriter sorter = overflow;
        table.empty(sorter == null ? lending : this::spill);
        if (sorter != null) {
            overflow = null;
            try {
                readBack(sorter.finish(workspace.newSpillFile()), lending);
            } catch (IOException e) {
                throw TaskAbort.environment(e);
            }
        }
    }

    private void readBack(MapOutputFile.Contents sorted, ObjLongConsumer<Bytes> action) throws IOException {
        try (Merger pairs = Merger.of(
                List.of(sorted.run(0)),
                false,
                sortBytes,
                workspace,
                _ -> workspace.heartbeat().run())) {
            KeyGroups<Long> groups =
                    new KeyGroups<>(pairs, Codec.LONG, false, charset, new Counter(), () -> Loan.UNCHECKED);
            while (groups.nextKey()) {
                action.accept(groups.key(), groups.foldValues(fold));
            }
        }
        Files.delete(sorted.file());
    }
}
