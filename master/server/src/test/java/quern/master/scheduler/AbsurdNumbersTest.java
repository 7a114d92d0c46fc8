package quern.master.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;
import quern.common.cluster.ClusterStatus.GetStatus;
import quern.common.cluster.OperatorProtocol.Rebalance;
import quern.common.job.AttemptId;
import quern.common.job.JobProtocol;
import quern.common.job.StageSpec.Sink;
import quern.common.job.StageSpec.Splitting;
import quern.common.job.WorkProtocol;
import quern.common.json.Json;
import quern.common.rpc.Request;
import quern.common.settings.Settings;
import quern.common.store.FileProtocol;
import quern.common.store.NodeProtocol.ReportBadReplica;
import quern.master.sim.SimMaster;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.LongNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Plays a short life of a cluster once for each number in its requests and each absurd value, which that number then
 * has in every request. Calls and jobs may fail. But no handler may throw, since a real master halts when one does.
 */
class AbsurdNumbersTest {
    private static final long[] ABSURD = {-1, Integer.MAX_VALUE, Long.MAX_VALUE, Long.MIN_VALUE};

    private interface Visitor {
        JsonNode visit(String place, JsonNode number);
    }

    @Test
    void noNumberHaltsTheMaster() {
        Map<String, Request<?>> examples = new TreeMap<>();
        JobCluster sound = new JobCluster(1, Settings.DEFAULTS, 3, 2, 1);
        sound.store
                .master()
                .tamper(request -> visit(request, (place, number) -> {
                    examples.put(place, request);
                    return number;
                }));
        sound.verify(live(sound));
        assertThat(examples).containsKeys("Enlist.running.task", "ReportAttempt.result.outputBytes", "Join.dirs.free");

        List<String> halts = new ArrayList<>();
        examples.forEach((place, example) -> {
            for (long value : ABSURD) {
                if (!replace(example, place, value).equals(example)) {
                    haltWith(place, value).ifPresent(halt -> halts.add(place + " = " + value + ": " + halt));
                }
            }
        });
        assertThat(halts).isEmpty();
    }

    private static Optional<String> haltWith(String place, long value) {
        JobCluster cluster = new JobCluster(1, Settings.DEFAULTS, 3, 2, 1);
        cluster.store.master().tamper(request -> replace(request, place, value));
        for (Runnable scene : List.<Runnable>of(() -> live(cluster), () -> restartAndLook(cluster))) {
            try {
                scene.run();
            } catch (SimMaster.HaltException halt) {
                return Optional.of(Throwables.getStackTrace(halt));
            } catch (AssertionError | RuntimeException gaveUp) {
                // The simulated users and nodes expect sensible answers.
            }
        }
        return Optional.empty();
    }

    /** Stores a file and runs a job, across a restart. Returns the job's id. */
    private static String live(JobCluster cluster) {
        long chunk = cluster.put("/in", 2, 2).getFirst();
        cluster.store.send(new FileProtocol.SetReplicas("/in", 3));
        cluster.store.send(new FileProtocol.LocateChunks(List.of(chunk)));
        cluster.store.send(new ReportBadReplica(chunk, "n0"));
        JobScript script = new JobScript()
                .map("/in", Splitting.SAMPLED, Sink.BROADCAST)
                .map("/in", Splitting.ORDERED, Sink.SHUFFLE, 0)
                .reduce(List.of(1), Sink.FILES);
        script.millis = run -> run.id().stage() == 1 ? 600 + 900 * run.id().task() : 50;
        String job = cluster.submit(script);
        cluster.timeline.runFor(1200);
        cluster.store.send(new JobProtocol.WatchJob(job, 1));
        cluster.store.send(new JobProtocol.ListAttempts(job, 0));
        cluster.store.send(new WorkProtocol.ReadBroadcast(job, 0));
        cluster.store.send(new WorkProtocol.OpenInput(job, 0));
        cluster.store.send(new WorkProtocol.ReportFetchFailure(
                new AttemptId(job, 2, 0, 1), List.of(new AttemptId(job, 1, 0, 1)), true));
        cluster.timeline.runFor(10);
        cluster.store.restartMaster();
        cluster.timeline.runFor(4000);
        return job;
    }

    /** What was journaled must load again, and what was kept must show. */
    private static void restartAndLook(JobCluster cluster) {
        cluster.store.restartMaster();
        cluster.timeline.runFor(1200);
        List.<Request<?>>of(
                        new GetStatus(),
                        new Rebalance(),
                        new JobProtocol.ListJobs(),
                        new FileProtocol.MeasureUsage("/"))
                .forEach(request -> cluster.store.send(request));
        cluster.timeline.runFor(300);
    }

    private static Request<?> replace(Request<?> request, String target, long value) {
        return target.startsWith(request.getClass().getSimpleName() + ".")
                ? visit(request, (place, number) -> place.equals(target) ? LongNode.valueOf(value) : number)
                : request;
    }

    private static Request<?> visit(Request<?> request, Visitor visitor) {
        JsonNode changed = visit(request.getClass().getSimpleName(), Json.MAPPER.valueToTree(request), visitor);
        try {
            return Json.MAPPER.treeToValue(changed, request.getClass());
        } catch (JacksonException tooLargeForItsField) {
            return request;
        }
    }

    private static JsonNode visit(String place, JsonNode json, Visitor visitor) {
        if (json instanceof ObjectNode object) {
            for (Map.Entry<String, JsonNode> field : object.properties()) {
                field.setValue(visit(place + "." + field.getKey(), field.getValue(), visitor));
            }
        } else if (json instanceof ArrayNode array) {
            for (int i = 0; i < array.size(); i++) {
                array.set(i, visit(place, array.get(i), visitor));
            }
        }
        return json.isNumber() ? visitor.visit(place, json) : json;
    }
}
