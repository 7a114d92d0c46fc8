package quern.faults.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.faults.jobs.Fixtures.words;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import quern.common.job.Counters;
import quern.common.rpc.Done;
import quern.common.rpc.Futures;
import quern.harness.Cluster;
import quern.harness.Daemon;
import quern.harness.Result;
import tools.jackson.databind.JsonNode;

/**
 * Injects faults at random, one at a time, under concurrent jobs, and checks every job against its input. Run it with
 * {@code scripts/soak jobs}; the property {@code quern.seed} repeats a sequence of faults.
 */
class JobSoak {
    private static final List<String> LINES = Fixtures.lines(500_000);
    private static final int CLIENTS = 3;
    private static final Object[] SETTINGS = {
        "--set", "slots=1", "--set", "runner-memory=320MiB", "--set", "write-lease=20s"
    };

    private enum Fault {
        KILL_NODE,
        KILL_RUNNER,
        KILL_MASTER,
        FREEZE_NODE,
        FREEZE_MASTER,
        DEAFEN_NODE,
        MUTE_NODE,
        HIDE_NODE_FROM_PEERS,
        DELETE_MAP_OUTPUT
    }

    private enum Workload {
        SORT,
        WORD_COUNT,
        REGROUP,
        REGROUP_AT_RANDOM
    }

    private final Map<Fault, Integer> injected = new ConcurrentSkipListMap<>();
    private final Map<Workload, Integer> checked = new ConcurrentSkipListMap<>();
    private final List<String> sorted = LINES.stream().sorted().toList();
    private final List<String> counts = LINES.stream()
            .flatMap(line -> Stream.of(line.split(" ")))
            .collect(Collectors.groupingBy(word -> word, TreeMap::new, Collectors.counting()))
            .entrySet()
            .stream()
            .map(count -> count.getKey() + "\t" + count.getValue())
            .toList();

    private Cluster cluster;
    private Path jar;
    private String regrouped;
    private volatile boolean over;

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void jobsAreRightWhateverFails(@TempDir Path directory) throws Exception {
        long seed = Long.getLong("quern.seed", System.nanoTime());
        System.out.println("Seed " + seed);
        Random random = new Random(seed);
        jar = Fixtures.jar(directory);
        try (Cluster started = Cluster.start(words("--nodes", 4, SETTINGS));
                LinkedNode linked = new LinkedNode(started, SETTINGS);
                ExecutorService clients = Executors.newCachedThreadPool()) {
            cluster = started;
            cluster.put("/in", Fixtures.text(LINES), "--chunk-size", "1MiB");
            long chunks = cluster.status().chunks().total();
            regrouped = run(Workload.REGROUP, "/healthy");
            long endNanos = System.nanoTime()
                    + Duration.ofMinutes(Long.getLong("quern.soak.minutes", 20)).toNanos();
            List<Future<?>> running = new ArrayList<>();
            for (int i = 0; i < CLIENTS; i++) {
                running.add(clients.submit(client("/out-" + i, new Random(random.nextLong()))));
            }
            try {
                while (System.nanoTime() < endNanos && running.stream().noneMatch(Future::isDone)) {
                    Fault fault = Fault.values()[random.nextInt(Fault.values().length)];
                    System.out.println("Injecting " + fault);
                    if (inject(fault, linked, random)) {
                        injected.merge(fault, 1, Integer::sum);
                    }
                    Futures.backOff(Duration.ofMillis(random.nextInt(1000, 5000)));
                }
            } finally {
                over = true;
            }
            for (Future<?> client : running) {
                client.get();
            }
            Fixtures.assertNothingLeft(cluster, chunks);
        } finally {
            System.out.println("Faults injected: " + total(injected) + " " + injected);
            System.out.println("Jobs checked: " + total(checked) + " " + checked);
        }
        assertThat(injected).isNotEmpty();
    }

    private static int total(Map<?, Integer> counts) {
        return counts.values().stream().mapToInt(Integer::intValue).sum();
    }

    private Callable<Done> client(String output, Random random) {
        return () -> {
            while (!over) {
                Workload workload = Workload.values()[random.nextInt(Workload.values().length)];
                String text = run(workload, output);
                if (workload == Workload.REGROUP) {
                    assertThat(text.equals(regrouped))
                            .as("the output is that of the healthy run")
                            .isTrue();
                }
            }
            return Done.DONE;
        };
    }

    /** Runs a job, checks its output and counters, and removes the output. */
    private String run(Workload workload, String output) {
        Object[] job = switch (workload) {
            case SORT -> words("sort");
            case WORD_COUNT -> words("wordcount");
            case REGROUP -> words("--jar", jar, "Gated");
            case REGROUP_AT_RANDOM -> words("--jar", jar, "Gated", "--param", "random=yes");
        };
        Result result = patiently(words("run", job, "/in", output, "--split-size", "1MiB", "--reducers", 8, "--json"));
        String text = patiently("cat", output).out();
        List<String> expected = workload == Workload.WORD_COUNT ? counts : sorted;
        List<String> actual =
                (workload == Workload.SORT ? text.lines() : text.lines().sorted()).toList();
        assertThat(actual.equals(expected))
                .as("the output of %s is right", result.command())
                .isTrue();
        JsonNode counters = result.json().get("counters");
        assertThat(counters.get(Counters.INPUT_RECORDS).asInt()).isEqualTo(LINES.size());
        assertThat(counters.get(Counters.OUTPUT_RECORDS).asInt()).isEqualTo(expected.size());
        patiently("rm", "-r", "--purge", output);
        checked.merge(workload, 1, Integer::sum);
        return text;
    }

    /** A command that starts while the master is down fails at once, having done nothing. Any other failure counts. */
    private Result patiently(Object... command) {
        while (true) {
            Result result = cluster.call(command);
            if (!result.err().contains("quern cluster start")) {
                return result.ok();
            }
            Futures.backOff(Duration.ofMillis(200));
        }
    }

    /** Injects the fault and heals it. Returns whether there was anything for it to hit. */
    private boolean inject(Fault fault, LinkedNode linked, Random random) throws IOException {
        Daemon node = cluster.nodes().get(random.nextInt(cluster.nodes().size()));
        Duration outage = Duration.ofMillis(random.nextInt(12_000));
        switch (fault) {
            case KILL_NODE -> during(outage, node::kill, cluster::startMissing);
            case KILL_MASTER -> during(outage.dividedBy(4), cluster.master()::kill, cluster::startMissing);
            case FREEZE_NODE -> during(outage, node::freeze, node::thaw);
            case FREEZE_MASTER -> during(outage, cluster.master()::freeze, cluster.master()::thaw);
            case DEAFEN_NODE -> during(outage, linked.master.toClient::stall, linked.master::heal);
            case MUTE_NODE -> during(outage, linked.master.toServer::stall, linked.master::heal);
            case HIDE_NODE_FROM_PEERS -> during(outage, linked.peers::refuse, linked.peers::heal);
            case KILL_RUNNER -> {
                return Fixtures.runners(node).stream()
                        .findAny()
                        .map(ProcessHandle::destroyForcibly)
                        .orElse(false);
            }
            case DELETE_MAP_OUTPUT -> {
                List<Path> outputs = Fixtures.workFiles(node, "outputs");
                return !outputs.isEmpty() && Files.deleteIfExists(outputs.getFirst());
            }
        }
        return true;
    }

    private static void during(Duration outage, Runnable fault, Runnable cure) {
        fault.run();
        Futures.backOff(outage);
        cure.run();
    }
}
