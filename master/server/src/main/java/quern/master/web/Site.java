package quern.master.web;

import quern.common.settings.Settings;
import quern.master.web.access.Gate;
import quern.master.web.console.Console;
import quern.master.web.hdfs.WebHdfs;
import quern.master.web.http.Clients;
import quern.master.web.http.Router;

/** All that a master serves over HTTP. */
final class Site {
    private Site() {}

    static Router routes(Clients clients, Settings settings) {
        Gate gate = new Gate(clients.master());
        Router router = new Router(gate);
        gate.route(router);
        router.open("GET", "/health", new Health(clients.master()));
        Console.route(router, clients);
        WebHdfs.route(router, clients, settings);
        return router;
    }
}
