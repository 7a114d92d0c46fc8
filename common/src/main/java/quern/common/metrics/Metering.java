package quern.common.metrics;

import io.netty.buffer.ByteBuf;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import quern.common.error.QuernException;
import quern.common.job.JobProtocol;
import quern.common.job.WorkProtocol;
import quern.common.rpc.Call;
import quern.common.rpc.ForwardingCall;
import quern.common.rpc.Request;
import quern.common.rpc.Routes;

/** Stands before a server's routes. It measures their requests, and answers for the process's metrics. */
public final class Metering implements Routes.Dispatcher {
    /** The reply is in Prometheus's text format. */
    public record GetMetrics() implements Request<String> {}

    /** These wait for news, so their times say nothing of the server. */
    private static final Set<Class<?>> LONG_POLLS =
            Set.of(WorkProtocol.PollWork.class, WorkProtocol.AwaitOutputs.class, JobProtocol.WatchJob.class);

    private final Routes routes;
    private final Tally.Role role;
    private final Map<String, String> labels;
    private volatile @Nullable ProcessMeters meters;

    private Metering(Routes routes, Tally.Role role, Map<String, String> labels) {
        this.routes = routes;
        this.role = role;
        this.labels = labels;
    }

    public static Routes ofMaster(Routes routes) {
        return new Metering(routes, Tally.Role.MASTER, Map.of()).front();
    }

    public static Routes ofNode(Routes routes, String id) {
        return new Metering(routes, Tally.Role.NODE, Map.of("node", id)).front();
    }

    private Routes front() {
        return routes.through(this)
                .on(GetMetrics.class, Thread::startVirtualThread, (_, call) -> call.reply(scrape()))
                .onDisconnect(routes::disconnected);
    }

    private synchronized String scrape() {
        ProcessMeters started = meters;
        if (started == null) {
            started = new ProcessMeters(role, labels);
            meters = started;
        }
        return started.scrape();
    }

    @Override
    public <R> void dispatch(Request<R> request, Call<R> call) {
        count(Tally.RECEIVED_BYTES, call.payload(), request.getClass());
        routes.dispatch(request, new MeteredCall<>(request.getClass(), call));
    }

    private static void count(Tally tally, ByteBuf payload, Class<?> request) {
        if (payload.isReadable()) {
            tally.add(payload.readableBytes(), request.getSimpleName());
        }
    }

    private final class MeteredCall<R> extends ForwardingCall<R> {
        private final Class<?> request;
        private final long startNanos = System.nanoTime();

        MeteredCall(Class<?> request, Call<R> call) {
            super(call);
            this.request = request;
        }

        @Override
        public void reply(R value, ByteBuf payload) {
            count(Tally.SENT_BYTES, payload, request);
            recordTime();
            super.reply(value, payload);
        }

        @Override
        public void fail(QuernException failure) {
            Tally.REQUEST_FAILURES.add(1, request.getSimpleName(), failure.code());
            recordTime();
            super.fail(failure);
        }

        private void recordTime() {
            ProcessMeters started = meters;
            if (started != null && !LONG_POLLS.contains(request)) {
                started.recordRequest(request, System.nanoTime() - startNanos);
            }
        }
    }
}
