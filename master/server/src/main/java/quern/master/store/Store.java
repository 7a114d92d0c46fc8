package quern.master.store;

import java.util.List;
import java.util.stream.Stream;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.ClusterStatus.GetStatus;
import quern.common.cluster.OperatorProtocol.AcceptMetadata;
import quern.common.rpc.Routes;
import quern.common.settings.Settings;
import quern.master.history.History;
import quern.master.journal.Tables;
import quern.master.loop.Component;
import quern.master.loop.Environment;
import quern.master.membership.Member;
import quern.master.membership.Members;
import quern.master.membership.PlacementPolicy;
import quern.master.membership.Uptime;
import quern.master.namespace.Forest;
import quern.master.namespace.Lookups;
import quern.master.namespace.Namespace;
import quern.master.repair.Repair;
import quern.master.replica.ChunkMap;
import quern.master.scheduler.JobStore;
import quern.master.write.Writes;

/** The master's side of the file store, put together from its parts. */
public final class Store implements Component {
    private final ClusterStatus.Master self;
    private final History history;
    private final Uptime uptime;
    private final Members members;
    private final PlacementPolicy placement;
    private final ChunkMap chunks;
    private final Repair repair;
    private final Forest forest;
    private final Namespace namespace;
    private final Lookups lookups;
    private final Writes writes;
    private final JobFiles jobFiles;

    public Store(Environment environment, Settings settings, ClusterStatus.Master self) {
        this.self = self;
        history = new History(environment);
        uptime = new Uptime(environment);
        members = new Members(history, uptime, settings);
        placement = new PlacementPolicy(members, environment.random());
        chunks = new ChunkMap(environment);
        repair = new Repair(environment, settings, history, uptime, members, placement, chunks);
        forest = new Forest(environment, history, chunks);
        namespace = new Namespace(environment, settings, forest);
        lookups = new Lookups(environment, forest, namespace, chunks, members);
        writes = new Writes(environment, settings, history, uptime, members, placement, chunks, forest, namespace);
        jobFiles = new JobFiles(environment, history, members, chunks, forest, namespace, writes);
    }

    public JobStore jobs() {
        return jobFiles;
    }

    @Override
    public void load(Tables tables) {
        history.load(tables);
        members.load(tables);
        forest.load(tables);
        namespace.load();
        writes.load(tables);
        jobFiles.load(tables);
        repair.start();
    }

    @Override
    public void route(Routes routes) {
        repair.route(routes);
        namespace.route(routes);
        lookups.route(routes);
        writes.route(routes);
        routes.answer(AcceptMetadata.class, _ -> history.accept())
                .on(GetStatus.class, (_, call) -> repair.whenReviewed(() -> call.reply(status())));
    }

    @Override
    public void tick() {
        uptime.tick();
        members.tick();
        placement.tick();
        repair.tick();
        namespace.tick();
        writes.tick();
    }

    private ClusterStatus status() {
        return new ClusterStatus(
                List.of(self),
                members.all().stream().map(Member::status).toList(),
                chunks.health(),
                Stream.concat(history.warnings().stream(), members.warnings().stream())
                        .toList());
    }
}
