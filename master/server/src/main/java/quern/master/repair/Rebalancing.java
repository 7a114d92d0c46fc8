package quern.master.repair;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import quern.common.cluster.OperatorProtocol.Rebalance;
import quern.common.cluster.OperatorProtocol.Remaining;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Call;
import quern.common.rpc.Routes;
import quern.master.history.History;
import quern.master.membership.Member;
import quern.master.membership.Members;
import quern.master.membership.PlacementPolicy;
import quern.master.replica.ChunkMap;
import quern.master.replica.Replica;
import quern.master.replica.StoredChunk;

/** Plans moves from full nodes to empty ones, until each uses about the same share of its space. */
final class Rebalancing {
    private static final int MAX_MOVES_PER_ROUND = 100_000;

    /** A move must leave its target this much emptier than its source was, so that moves end. */
    private static final double MARGIN = 0.95;

    private final Members members;
    private final ChunkMap chunks;
    private final History history;
    private final Moves moves;
    private final List<Call<Remaining>> awaitingPlan = new ArrayList<>();

    Rebalancing(Members members, ChunkMap chunks, History history, Moves moves) {
        this.members = members;
        this.chunks = chunks;
        this.history = history;
        this.moves = moves;
    }

    void route(Routes routes) {
        routes.on(Rebalance.class, (_, call) -> rebalance(call));
    }

    private void rebalance(Call<Remaining> call) {
        if (history.deletionsOnHold()) {
            throw new QuernException(
                    ErrorCode.INVALID, "Chunks cannot be moved while deletions are on hold. 'quern status' says why.");
        }
        if (members.isWarmingUp()) {
            members.defer(call, () -> rebalance(call));
        } else if (moves.remaining().chunks() > 0) {
            call.reply(moves.remaining());
        } else {
            awaitingPlan.add(call);
            if (awaitingPlan.size() == 1) {
                planRound();
            }
        }
    }

    private void planRound() {
        Map<Member, Disk> disks = new LinkedHashMap<>();
        members.all().stream()
                .filter(member -> member.isPresent() && member.isServing())
                .forEach(member -> disks.put(member, new Disk(member)));
        chunks.sweep(
                chunk -> disksOf(chunk, disks).forEach(disk -> disk.found(chunk.length())),
                () -> chunks.sweep(chunk -> plan(chunk, disks), () -> {
                    awaitingPlan.forEach(call -> call.reply(moves.remaining()));
                    awaitingPlan.clear();
                }));
    }

    private static Stream<Disk> disksOf(StoredChunk chunk, Map<Member, Disk> disks) {
        return chunk.holders(Replica::isSound).stream().map(disks::get).filter(Objects::nonNull);
    }

    private void plan(StoredChunk chunk, Map<Member, Disk> disks) {
        List<Member> holders = chunk.holders(Replica::isConfirmed);
        if (holders.size() != chunk.wanted()
                || holders.size() != chunk.replicas().size()
                || moves.remaining().chunks() >= MAX_MOVES_PER_ROUND) {
            return;
        }
        List<Disk> fullestFirst = disksOf(chunk, disks)
                .sorted(Comparator.comparingDouble(disk -> -disk.shareWith(0)))
                .toList();
        for (Disk from : fullestFirst) {
            Disk to = disks.values().stream()
                    .filter(disk -> disk.shareWith(chunk.length()) < MARGIN * from.shareWith(0))
                    .filter(disk -> canReplace(disk.member, from.member, holders))
                    .min(Comparator.comparingDouble(disk -> disk.shareWith(0)))
                    .orElse(null);
            if (to != null) {
                from.used -= chunk.length();
                to.used += chunk.length();
                moves.add(chunk, new Moves.Move(from.member, to.member));
                chunks.review(chunk);
                return;
            }
        }
    }

    private static boolean canReplace(Member to, Member from, List<Member> holders) {
        return to.takesChunks()
                && !holders.contains(to)
                && PlacementPolicy.racks(holders.stream()
                                .map(holder -> holder == from ? to : holder)
                                .toList())
                        >= PlacementPolicy.racks(holders);
    }

    /** A node's space for chunks, as it will be after the moves planned so far. */
    private static final class Disk {
        final Member member;
        long used;
        long capacity;

        Disk(Member member) {
            this.member = member;
            this.capacity = Math.max(1, member.freeBytes());
        }

        void found(int bytes) {
            used += bytes;
            capacity += bytes;
        }

        double shareWith(int moreBytes) {
            return (double) (used + moreBytes) / capacity;
        }
    }
}
