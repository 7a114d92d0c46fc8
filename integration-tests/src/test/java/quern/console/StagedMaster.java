package quern.console;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.Masters;
import quern.common.cluster.OperatorProtocol;
import quern.common.job.AttemptInfo;
import quern.common.job.JobProtocol;
import quern.common.job.LogProtocol;
import quern.common.rpc.Address;
import quern.common.rpc.Listener;
import quern.common.rpc.Network;
import quern.common.rpc.Routes;
import quern.common.rpc.Secret;
import quern.common.settings.Settings;
import quern.common.web.Scope;
import quern.common.web.TokenProtocol;
import quern.common.web.Tokens;
import quern.master.web.WebServer;

/** The real HTTP server, in front of a master that knows one {@link StagedJob} and admits anybody. */
final class StagedMaster implements AutoCloseable {
    private static final int PAGE_SIZE = 2000;
    private static final TokenProtocol.Grant GRANT =
            new TokenProtocol.Grant("0".repeat(12), TokenProtocol.Kind.BROWSER, Scope.READ, "", 0, null);

    private final Secret secret = Secret.generate();
    private final Network network = new Network(secret);
    private final Listener listener = network.bind(Address.loopback(0));
    private final WebServer web;
    private volatile StagedJob job = new StagedJob("none", 0, 0, 0, _ -> {});

    StagedMaster() throws IOException {
        var self = new ClusterStatus.Master(listener.address(), true, 1, "", null);
        listener.serve(new Routes()
                .answer(
                        Masters.GetMasters.class,
                        _ -> new Masters(self, self.address(), 1, List.of(self.address()), true))
                .answer(TokenProtocol.SignIn.class, _ -> GRANT)
                .answer(TokenProtocol.FindGrant.class, _ -> GRANT)
                .answer(
                        ClusterStatus.GetStatus.class,
                        _ -> new ClusterStatus(
                                List.of(self), job.nodes(self.address()), new ClusterStatus.Chunks(0, 0, 0), List.of()))
                .answer(
                        OperatorProtocol.ListRepairs.class,
                        _ -> new OperatorProtocol.Repairs(
                                7, Map.of("n0", new OperatorProtocol.Remaining(2, 2 * StagedJob.BYTES))))
                .answer(JobProtocol.CountSlots.class, _ -> Map.of())
                .answer(JobProtocol.WatchJob.class, _ -> job.status())
                .answer(JobProtocol.GetAttempt.class, request -> job.attempts.get((int) request.serial()))
                .answer(
                        LogProtocol.ReadLogs.class,
                        request -> List.of(
                                "Log of task " + request.attempts().getFirst().task()))
                .answer(JobProtocol.FollowAttempts.class, this::page));
        web = WebServer.bind(Address.loopback(0), "127.0.0.1", Settings.DEFAULTS)
                .serve(listener.address(), secret);
    }

    String signInLink() {
        return web.url() + Tokens.SIGN_IN_PATH + "?code=" + Tokens.sign(secret, GRANT.id());
    }

    void stage(StagedJob staged) {
        job = staged;
    }

    private JobProtocol.AttemptNews page(JobProtocol.FollowAttempts request) {
        List<AttemptInfo> all = job.attempts;
        int from = request.cursor().isEmpty() ? 0 : Integer.parseInt(request.cursor());
        int to = Math.min(all.size(), from + PAGE_SIZE);
        return new JobProtocol.AttemptNews(
                from == 0, all.subList(from, to), List.of(), to < all.size(), Integer.toString(to));
    }

    @Override
    public void close() throws IOException {
        web.close();
        network.close();
    }
}
