package quern.master.splits;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import quern.common.cluster.NodeRef;
import quern.master.splits.Split.Range;

/** Deals each piece to its least loaded holder, then cuts every node's pile into even splits. */
final class HolderPacker implements Packer {
    /** The pile of the pieces that no worker holds. */
    private static final String NOWHERE = "";

    private static final class Pile {
        final List<Range> pieces = new ArrayList<>();
        long weight;
    }

    private final Inputs inputs;
    private final Map<String, Integer> slots;
    private final long targetWeight;
    private final Map<String, Pile> piles = new LinkedHashMap<>();

    HolderPacker(Inputs inputs, Map<String, Integer> slots, long targetWeight) {
        this.inputs = inputs;
        this.slots = slots;
        this.targetWeight = targetWeight;
    }

    @Override
    public void add(Range piece) {
        String node = inputs.homes(piece).stream()
                .map(NodeRef::id)
                .filter(slots::containsKey)
                .min(Comparator.comparingDouble(this::loadPerSlot))
                .orElse(NOWHERE);
        Pile pile = pileOf(node);
        pile.pieces.add(piece);
        pile.weight += Packer.weight(piece);
    }

    private Pile pileOf(String node) {
        return piles.computeIfAbsent(node, _ -> new Pile());
    }

    private double loadPerSlot(String node) {
        return (double) pileOf(node).weight / requireNonNull(slots.get(node));
    }

    @Override
    public List<Split> finish() {
        List<Split> splits = new ArrayList<>();
        piles.values().forEach(pile -> cut(pile, splits));
        return splits;
    }

    private void cut(Pile pile, List<Split> splits) {
        double share = (double) pile.weight / Math.max(1, Math.round((double) pile.weight / targetWeight));
        double boundary = share;
        long passed = 0;
        int first = 0;
        for (int i = 0; i < pile.pieces.size(); i++) {
            long weight = Packer.weight(pile.pieces.get(i));
            if (i > first && passed + weight / 2.0 > boundary) {
                splits.add(Split.of(pile.pieces.subList(first, i)));
                first = i;
                boundary += share;
            }
            passed += weight;
        }
        if (first < pile.pieces.size()) {
            splits.add(Split.of(pile.pieces.subList(first, pile.pieces.size())));
        }
    }
}
