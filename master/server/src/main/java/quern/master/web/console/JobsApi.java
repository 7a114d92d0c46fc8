package quern.master.web.console;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import quern.common.cluster.MasterClient;
import quern.common.job.AttemptInfo;
import quern.common.job.JobClient;
import quern.common.job.JobProtocol;
import quern.common.web.Scope;
import quern.master.web.http.Exchange;
import quern.master.web.http.HttpError;
import quern.master.web.http.Router;

/** Jobs, their attempts and their logs. */
record JobsApi(MasterClient master, JobClient jobs) {
    void route(Router router) {
        router.get("/api/jobs", Scope.READ, this::list)
                .get("/api/jobs/{id}", Scope.READ, this::status)
                .post("/api/jobs/{id}/kill", Scope.WRITE, this::kill)
                .get("/api/jobs/{id}/attempts", Scope.READ, this::attempts)
                .get("/api/jobs/{id}/attempts/{serial}", Scope.READ, exchange -> exchange.json(attemptOf(exchange)))
                .get("/api/jobs/{id}/attempts/{serial}/log", Scope.READ, this::log);
    }

    private void list(Exchange exchange) throws IOException {
        Paging page = Paging.of(exchange);
        exchange.json(master.call(new JobProtocol.PageJobs(page.from(), page.count())));
    }

    private void status(Exchange exchange) throws IOException {
        exchange.json(jobs.status(exchange.variable("id")));
    }

    private void kill(Exchange exchange) throws IOException {
        jobs.kill(exchange.variable("id"));
        status(exchange);
    }

    private void attempts(Exchange exchange) throws IOException {
        String cursor = exchange.query("cursor").orElse("");
        exchange.json(master.call(new JobProtocol.FollowAttempts(exchange.variable("id"), cursor)));
    }

    private void log(Exchange exchange) throws IOException {
        StringBuilder log = new StringBuilder();
        jobs.logs(List.of(attemptOf(exchange)), (_, text) -> log.append(text));
        exchange.json(Map.of("log", log.toString()));
    }

    private AttemptInfo attemptOf(Exchange exchange) {
        String serial = exchange.variable("serial");
        if (!serial.matches("\\d{1,18}")) {
            throw new HttpError(400, "An attempt is named by its serial, a whole number.");
        }
        return master.call(new JobProtocol.GetAttempt(exchange.variable("id"), Long.parseLong(serial)));
    }
}
