package quern.master.web.console;

import java.util.Map;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.MasterClient;
import quern.common.cluster.OperatorProtocol;
import quern.common.job.JobProtocol;
import quern.common.web.Scope;
import quern.master.web.http.Router;

/** How the cluster stands. */
record ClusterApi(MasterClient master) {
    record Overview(ClusterStatus status, Map<String, JobProtocol.Slots> slots, OperatorProtocol.Repairs repairs) {}

    void route(Router router) {
        router.get("/api/cluster", Scope.READ, exchange -> exchange.json(overview()));
    }

    private Overview overview() {
        return new Overview(
                master.call(new ClusterStatus.GetStatus()),
                master.call(new JobProtocol.CountSlots()),
                master.call(new OperatorProtocol.ListRepairs()));
    }
}
