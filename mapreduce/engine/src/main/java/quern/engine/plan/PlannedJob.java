package quern.engine.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import quern.common.job.StageSpec;
import quern.engine.memory.Words;

/** A job's plan, cut into stages. {@code output} is the path that the plan writes. */
public record PlannedJob(List<Stage> graph, String output) {
    /** The stages as the master sees them. */
    public List<StageSpec> stages() {
        return graph.stream().map(Stage::spec).toList();
    }

    /** Covers the plan's shape and paths. Its functions cannot be compared. */
    public String fingerprint() {
        StringBuilder shape = new StringBuilder(output);
        for (StageSpec stage : stages()) {
            List.of(
                            stage.name(),
                            stage.paths(),
                            stage.splitting(),
                            stage.shuffles(),
                            stage.broadcasts(),
                            stage.sink(),
                            stage.partitions())
                    .forEach(part -> shape.append('\n').append(part));
        }
        byte[] bytes = shape.toString().getBytes(UTF_8);
        return Long.toHexString(Words.hash(bytes, 0, bytes.length, Long.MAX_VALUE / 3));
    }
}
