package quern.master.web;

import quern.common.rpc.Address;
import quern.common.settings.Settings;
import quern.common.web.Scope;
import quern.master.web.access.Gate;
import quern.master.web.console.Console;
import quern.master.web.hdfs.WebHdfs;
import quern.master.web.http.Clients;
import quern.master.web.http.Router;
import quern.master.web.metrics.MetricsPage;

/** All that a master serves over HTTP. */
final class Site {
    private Site() {}

    static Router routes(Clients clients, Address self, Settings settings) {
        Gate gate = new Gate(clients.master());
        Router router = new Router(gate);
        gate.route(router);
        router.open("GET", "/health", new Health(clients.master()));
        router.get("/metrics", Scope.METRICS, new MetricsPage(clients.master().network(), self));
        Console.route(router, clients);
        WebHdfs.route(router, clients, settings);
        return router;
    }
}
