package quern.common.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;
import quern.common.cluster.Build;

/** A process's Micrometer registry: its tallies, the times of its requests, and its JVM. */
final class ProcessMeters {
    private static final Duration[] BUCKETS = LongStream.of(1, 5, 25, 100, 500, 2500, 10_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Tally.Role role;
    private final Set<LongAdder> registered = new HashSet<>();
    private final Map<Class<?>, Timer> timers = new ConcurrentHashMap<>();

    ProcessMeters(Tally.Role role, Map<String, String> labels) {
        this.role = role;
        labels.forEach((name, value) -> registry.config().commonTags(name, value));
        List.of(new JvmMemoryMetrics(), new JvmGcMetrics(), new UptimeMetrics(), new FileDescriptorMetrics())
                .forEach(binder -> binder.bindTo(registry));
        FunctionCounter.builder("process.cpu.seconds", ProcessHandle.current(), ProcessMeters::cpuSeconds)
                .description("Processor time used, without that of runners.")
                .register(registry);
        Gauge.builder("quern.build.info", () -> 1)
                .description("Always 1. The label is the version that the process runs.")
                .tag("version", Build.version())
                .register(registry);
    }

    private static double cpuSeconds(ProcessHandle process) {
        return process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1e3;
    }

    void recordRequest(Class<?> request, long nanos) {
        timers.computeIfAbsent(request, this::newTimer).record(nanos, TimeUnit.NANOSECONDS);
    }

    private Timer newTimer(Class<?> request) {
        return Timer.builder("quern.request.duration")
                .description("Time from a request's arrival to its answer, since the first scrape.")
                .tag("request", request.getSimpleName())
                .serviceLevelObjectives(BUCKETS)
                .register(registry);
    }

    String scrape() {
        for (Tally tally : Tally.values()) {
            if (tally.role == role || tally.role == Tally.Role.ANY) {
                tally.sums().forEach((values, sum) -> {
                    if (registered.add(sum)) {
                        register(tally, values, sum);
                    }
                });
            }
        }
        return registry.scrape();
    }

    private void register(Tally tally, List<?> values, LongAdder sum) {
        Tags tags = Tags.empty();
        for (int i = 0; i < values.size(); i++) {
            tags = tags.and(tally.labels.get(i).name(), text(values.get(i)));
        }
        double perUnit = tally.name().endsWith("_SECONDS") ? 1e3 : 1;
        FunctionCounter.builder("quern." + text(tally), sum, adder -> adder.sum() / perUnit)
                .description(tally.help)
                .tags(tags)
                .register(registry);
    }

    private static String text(Object value) {
        return value instanceof Enum<?> constant ? constant.name().toLowerCase(Locale.ROOT) : value.toString();
    }
}
