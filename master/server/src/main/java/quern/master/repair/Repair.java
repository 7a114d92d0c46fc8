package quern.master.repair;

import java.util.ArrayList;
import java.util.List;
import quern.common.cluster.OperatorProtocol;
import quern.common.rpc.Routes;
import quern.common.settings.Settings;
import quern.common.settings.StoreSettings;
import quern.master.history.History;
import quern.master.loop.Environment;
import quern.master.membership.Members;
import quern.master.membership.PlacementPolicy;
import quern.master.membership.Uptime;
import quern.master.replica.ChunkMap;

/**
 * Keeps the replicas on the nodes as the files want them. A chunk is reviewed whenever it changes. When a node changes,
 * all chunks are, in a sweep of short steps.
 */
public final class Repair {
    private final Members members;
    private final ChunkMap chunks;
    private final Cloning cloning;
    private final Trimming trimming;
    private final NodeReports reports;
    private final Retirement retirement;
    private final Rebalancing rebalancing;
    private List<Runnable> afterThisSweep = new ArrayList<>();
    private List<Runnable> afterNextSweep = new ArrayList<>();
    private boolean sweeping;
    private boolean sweepAgain;

    public Repair(
            Environment environment,
            Settings settings,
            History history,
            Uptime uptime,
            Members members,
            PlacementPolicy placement,
            ChunkMap chunks) {
        this.members = members;
        this.chunks = chunks;
        Sessions sessions = new Sessions();
        Moves moves = new Moves();
        cloning = new Cloning(chunks, members, placement, sessions, moves, settings.get(StoreSettings.REPAIR_BATCH));
        trimming = new Trimming(chunks, members, history, sessions, moves);
        reports = new NodeReports(environment.random(), history, members, chunks, sessions, cloning, trimming);
        retirement = new Retirement(members, chunks, sessions, uptime);
        rebalancing = new Rebalancing(members, chunks, history, moves);
    }

    /** Call it once the journal is loaded. */
    public void start() {
        members.watch(this::sweep);
        chunks.watch(chunk -> {
            cloning.review(chunk);
            trimming.review(chunk);
        });
    }

    public void route(Routes routes) {
        routes.answer(OperatorProtocol.ListRepairs.class, _ -> cloning.underWay());
        reports.route(routes);
        retirement.route(routes);
        rebalancing.route(routes);
    }

    public void tick() {
        cloning.tick();
        retirement.tick();
    }

    /** Runs the action once every chunk has been reviewed in the light of the nodes' changes so far. */
    public void whenReviewed(Runnable action) {
        if (sweeping) {
            (sweepAgain ? afterNextSweep : afterThisSweep).add(action);
        } else {
            action.run();
        }
    }

    private void sweep() {
        if (sweeping) {
            sweepAgain = true;
            return;
        }
        sweeping = true;
        sweepAgain = false;
        chunks.sweep(chunks::review, () -> {
            sweeping = false;
            afterThisSweep.forEach(Runnable::run);
            afterThisSweep = afterNextSweep;
            afterNextSweep = new ArrayList<>();
            if (sweepAgain) {
                sweep();
            }
        });
    }
}
