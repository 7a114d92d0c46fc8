import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import quern.api.Args;
import quern.api.Codec;
import quern.api.Input;
import quern.api.Job;
import quern.api.Output;
import quern.api.Plan;
import quern.api.TaskContext;

/**
 * Regroups lines by their first word, or at random, so that every line must come out exactly once. Each attempt takes
 * a numbered ticket in the gate's directory, some way into its work. Those past a number wait until the gate opens.
 */
public class Gated implements Job {
    private static final int RECORDS_BEFORE_GATE = 20;

    @Override
    public Plan plan(Args args) {
        boolean random = args.params().containsKey("random");
        return Plan.read(Input.strings(args.inputs()))
                .mapToPairs(Codec.STRING, Codec.STRING, (line, out) -> {
                    count("map", args, out.context());
                    String word = line.substring(0, line.indexOf(' '));
                    out.emit(random ? "k" + ThreadLocalRandom.current().nextInt(1000) : word, line);
                })
                .<String>reduce((key, lines, out) -> {
                    for (String line : lines) {
                        count("reduce", args, out.context());
                        out.emit(line);
                    }
                })
                .write(Output.text(args.output()));
    }

    private static void count(String phase, Args args, TaskContext task) throws IOException, InterruptedException {
        task.counter(phase).increment();
        if (task.counter(phase).value() == RECORDS_BEFORE_GATE && args.params().containsKey("gate")) {
            Path gate = Path.of(args.param("gate"));
            int passing = Integer.parseInt(args.param(phase, "1000000"));
            boolean waits = takeTicket(gate, phase) >= passing;
            while (waits && !Files.exists(gate.resolve("open"))) {
                task.keepAlive();
                Thread.sleep(10);
            }
        }
    }

    private static int takeTicket(Path gate, String phase) throws IOException {
        for (int ticket = 0; ; ticket++) {
            try {
                Files.createFile(gate.resolve(phase + "-" + ticket));
                return ticket;
            } catch (FileAlreadyExistsException taken) {
                continue;
            }
        }
    }
}
