package quern.master.membership;

import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Chooses nodes for replicas. A chunk's second replica goes to another rack and its third joins the second, so it
 * survives a rack and crosses racks once. Within that rule nodes take turns, in proportion to their free space: a file
 * is spread evenly, so its maps are too, and an empty node is not swamped.
 */
public final class PlacementPolicy {
    /** Halves a node's count of recent chunks in about a minute of ticks. */
    private static final double FADE_PER_TICK = 0.999;

    private final Members members;
    private final RandomGenerator random;

    public PlacementPolicy(Members members, RandomGenerator random) {
        this.members = members;
        this.random = random;
    }

    /** Up to {@code replicas} of the candidates, starting with {@code first} if it is one of them. */
    public List<Member> pipeline(int replicas, @Nullable Member first, List<Member> candidates) {
        List<Member> pipeline = new ArrayList<>(replicas);
        List<Member> unused = new ArrayList<>(candidates);
        boolean anchored = first != null && unused.remove(first);
        if (first != null && anchored) {
            pipeline.add(takeTurn(List.of(first)));
        }
        while (pipeline.size() < replicas && !unused.isEmpty()) {
            Member next = takeTurn(onBestRacks(pipeline, unused));
            unused.remove(next);
            // The node whose turn came first is on the rack with the least load, so that rack should get the pair.
            pipeline.add(!anchored && pipeline.size() == 1 ? 0 : pipeline.size(), next);
        }
        return pipeline;
    }

    /** The candidates whose rack suits the next replica, or all of them if none does. */
    public static List<Member> onBestRacks(List<Member> holders, List<Member> candidates) {
        if (holders.isEmpty() || (holders.size() > 2 && racks(holders) > 1)) {
            return candidates;
        }
        String lastRack = holders.getLast().rack();
        boolean joinLast = racks(holders) > 1;
        List<Member> suited = candidates.stream()
                .filter(member -> member.rack().equals(lastRack) == joinLast)
                .toList();
        return suited.isEmpty() ? candidates : suited;
    }

    /** How many racks the nodes are on, counting no further than two, which is all that a chunk needs. */
    public static int racks(List<Member> nodes) {
        for (Member node : nodes) {
            if (!node.rack().equals(nodes.getFirst().rack())) {
                return 2;
            }
        }
        return nodes.isEmpty() ? 0 : 1;
    }

    /** Gives a chunk to the candidate whose turn it is. */
    public Member takeTurn(List<Member> candidates) {
        Member best = candidates.getFirst();
        double lowest = Double.MAX_VALUE;
        for (Member candidate : candidates) {
            double load = (candidate.recentChunks + random.nextDouble(0.5)) / candidate.freeBytes;
            if (load < lowest) {
                lowest = load;
                best = candidate;
            }
        }
        best.recentChunks++;
        return best;
    }

    public void tick() {
        members.all().forEach(member -> member.recentChunks *= FADE_PER_TICK);
    }
}
