package quern.master.splits;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import quern.common.cluster.NodeRef;
import quern.master.splits.Split.Range;

/** Packs consecutive pieces up to a weight, and cuts early to keep a split on one node. */
final class OrderedPacker implements Packer {
    /** Below this, one more task costs more than reading small files from other nodes. */
    private static final long WORTH_A_TASK_BYTES = 1 << 20;

    private final Inputs inputs;
    private final long maxWeight;
    private final List<Split> splits = new ArrayList<>();
    private final List<Range> open = new ArrayList<>();
    private List<NodeRef> sharedHolders = List.of();
    private long weight;
    private long bytes;

    OrderedPacker(Inputs inputs, long maxWeight) {
        this.inputs = inputs;
        this.maxWeight = maxWeight;
    }

    @Override
    public void add(Range piece) {
        List<NodeRef> holders = inputs.homes(piece);
        if (weight + Packer.weight(piece) > maxWeight || shouldCutBefore(piece, holders)) {
            close();
        }
        sharedHolders = open.isEmpty()
                ? holders
                : sharedHolders.stream().filter(holders::contains).toList();
        open.add(piece);
        weight += Packer.weight(piece);
        bytes += piece.length();
    }

    private boolean shouldCutBefore(Range piece, List<NodeRef> holders) {
        boolean endsSharing = !sharedHolders.isEmpty() && Collections.disjoint(sharedHolders, holders);
        return endsSharing && (piece.offset() > 0 || bytes + piece.length() >= WORTH_A_TASK_BYTES);
    }

    private void close() {
        if (!open.isEmpty()) {
            splits.add(Split.of(open));
        }
        open.clear();
        weight = 0;
        bytes = 0;
    }

    @Override
    public List<Split> finish() {
        close();
        return splits;
    }
}
