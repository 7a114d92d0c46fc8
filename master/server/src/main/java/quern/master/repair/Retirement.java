package quern.master.repair;

import java.util.function.Consumer;
import quern.common.cluster.OperatorProtocol.Drain;
import quern.common.cluster.OperatorProtocol.Forget;
import quern.common.cluster.OperatorProtocol.Remaining;
import quern.common.cluster.OperatorProtocol.Undrain;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Call;
import quern.common.rpc.Done;
import quern.common.rpc.Routes;
import quern.master.loop.Steps;
import quern.master.membership.Member;
import quern.master.membership.Member.Duty;
import quern.master.membership.Members;
import quern.master.membership.Uptime;
import quern.master.replica.ChunkMap;
import quern.master.replica.Replica;
import quern.master.replica.Replica.State;
import quern.master.replica.StoredChunk;

/** Takes nodes out of service. Repair does the copying, since replicas on a draining node do not count as kept. */
final class Retirement {
    private static final long CHECK_MILLIS = 5000;

    private final Members members;
    private final ChunkMap chunks;
    private final Sessions sessions;
    private final Uptime uptime;
    private long nextCheck;

    Retirement(Members members, ChunkMap chunks, Sessions sessions, Uptime uptime) {
        this.members = members;
        this.chunks = chunks;
        this.sessions = sessions;
        this.uptime = uptime;
    }

    void route(Routes routes) {
        routes.on(Drain.class, this::drain)
                .answer(Undrain.class, request -> {
                    members.assign(members.named(request.node()), Duty.SERVING);
                    return Done.DONE;
                })
                .answer(Forget.class, request -> forget(members.named(request.node())));
    }

    private void drain(Drain request, Call<Remaining> call) {
        if (members.isWarmingUp()) {
            members.defer(call, () -> drain(request, call));
            return;
        }
        Member member = members.named(request.node());
        Dependents dependents = new Dependents(member);
        chunks.sweep(dependents, Steps.forCall(call, () -> {
            if (member.duty() != Duty.DRAINED) {
                checkPossible(members.named(member.id()), dependents);
            }
            if (member.isServing()) {
                members.assign(member, Duty.DRAINING);
                // Its own replicas counted in that sweep, and more may have been placed on it meanwhile.
                drain(request, call);
            } else {
                call.reply(finish(dependents));
            }
        }));
    }

    private void checkPossible(Member member, Dependents dependents) {
        if (!member.isPresent() || !member.hasReported()) {
            throw new QuernException(
                    ErrorCode.INVALID,
                    "Node " + member.id() + " is not running, so it cannot be"
                            + " drained. Its chunks are copied from other nodes anyway; 'quern forget' strikes it off.");
        }
        long others = members.all().stream().filter(dependents::isStaying).count();
        if (others < dependents.mostWanted) {
            throw new QuernException(
                    ErrorCode.INVALID,
                    "Node " + member.id() + " holds files with "
                            + dependents.mostWanted + " replicas, but the other live nodes number " + others
                            + ". Add a node, or ask for fewer replicas with 'quern replicate' and empty the trash.");
        }
        if (dependents.lacksRoom) {
            throw new QuernException(
                    ErrorCode.NO_SPACE,
                    "Too few other nodes have room for the chunks of node " + member.id()
                            + ". Free some space, or add a node.");
        }
    }

    private Remaining finish(Dependents dependents) {
        Member member = dependents.member;
        if (dependents.count == 0 && member.duty() == Duty.DRAINING && member.isPresent() && member.hasReported()) {
            members.assign(member, Duty.DRAINED);
        }
        return member.duty() == Duty.DRAINED ? new Remaining(0, 0) : new Remaining(dependents.count, dependents.bytes);
    }

    /** Finishes the drains that nobody is waiting for. */
    void tick() {
        if (uptime.millis() >= nextCheck) {
            nextCheck = uptime.millis() + CHECK_MILLIS;
            for (Member member : members.all()) {
                if (member.duty() == Duty.DRAINING && member.hasReported()) {
                    Dependents dependents = new Dependents(member);
                    chunks.sweep(dependents, () -> finish(dependents));
                }
            }
        }
    }

    private Done forget(Member member) {
        if (member.isPresent()) {
            throw new QuernException(
                    ErrorCode.INVALID, "Node " + member.id() + " is running. Drain it and stop it, then forget it.");
        }
        sessions.close(member);
        chunks.forget(member);
        members.forget(member);
        return Done.DONE;
    }

    /** Counts the chunks that would be short of replicas without one node. */
    private final class Dependents implements Consumer<StoredChunk> {
        final Member member;
        final long othersWithRoom;
        long count;
        long bytes;
        int mostWanted;
        boolean lacksRoom;

        Dependents(Member member) {
            this.member = member;
            othersWithRoom = members.all().stream()
                    .filter(other -> isStaying(other) && other.hasRoom())
                    .count();
        }

        private boolean isStaying(Member other) {
            return other != member && other.isServing() && other.isPresent();
        }

        @Override
        public void accept(StoredChunk chunk) {
            State state = chunk.stateOn(member);
            if (state == null || state == State.CORRUPT) {
                return;
            }
            mostWanted = Math.max(mostWanted, chunk.wanted());
            int onFullNodes = chunk.count(replica -> replica.isSound()
                    && isStaying(replica.member())
                    && !replica.member().hasRoom());
            lacksRoom |= othersWithRoom + onFullNodes < chunk.wanted();
            if (!chunk.isReferenced() || chunk.count(Replica::isConfirmed) < chunk.wanted()) {
                count++;
                bytes += chunk.length();
            }
        }
    }
}
