import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import quern.api.Args;
import quern.api.Codec;
import quern.api.Emitter;
import quern.api.Input;
import quern.api.Job;
import quern.api.Mapper;
import quern.api.Output;
import quern.api.Plan;

/** Does, on every line, the deed that its parameter names. */
public class Unruly implements Job {
    private static final List<long[]> HOARD = new ArrayList<>();
    private static volatile long spins;
    private static int linesSeen;

    @Override
    public Plan plan(Args args) {
        if (args.param("deed").equals("loop-before-fetch")) {
            return Plan.read(Input.strings(args.inputs()))
                    .mapToPairs(Codec.STRING, Codec.STRING, (line, out) -> out.emit(line, line))
                    .<String>reduce((key, lines, out) -> out.emit(key))
                    .flatMap(new NeverReady())
                    .write(Output.text(args.output()));
        }
        return Plan.read(Input.strings(args.inputs()))
                .<String>flatMap((line, out) -> misbehave(args, line, out))
                .write(Output.text(args.output()));
    }

    private static class NeverReady implements Mapper<String, String> {
        @Override
        public void setUp(Emitter<String> out) {
            spin();
        }

        @Override
        public void map(String line, Emitter<String> out) {}
    }

    private static void misbehave(Args args, String line, Emitter<String> out)
            throws IOException, InterruptedException {
        switch (args.param("deed")) {
            case "throw" -> throw new IllegalStateException("no good");
            case "exit" -> System.exit(0);
            case "halt" -> Runtime.getRuntime().halt(7);
            case "loop" -> spin();
            case "hoard" -> {
                while (true) {
                    HOARD.add(new long[1000]);
                }
            }
            case "swallow-interrupt" -> {
                LockSupport.parkNanos(Long.MAX_VALUE);
                Thread.interrupted();
            }
            case "swap-input" -> {
                Path input = Path.of(args.inputs().get(0));
                if (++linesSeen == 1) {
                    Path other = Files.copy(input, Path.of(input + ".new"));
                    Files.move(other, input, StandardCopyOption.ATOMIC_MOVE);
                }
            }
            case "dawdle" -> Thread.sleep(20);
            case "count" -> out.emit("line " + ++linesSeen);
            case "print" -> {
                System.out.println("out " + line);
                System.err.println("err " + line);
            }
            case "read" -> {
                Path file = out.context().directory().resolve("note.txt");
                out.emit(Files.readString(file));
                Files.writeString(file, "changed");
            }
            case "spawn" -> spawn(args, "sleep 600 & echo $! >$0.new; mv $0.new $0; wait");
            case "orphan" -> spawn(args, "sleep 600 & echo $! >$0.new; mv $0.new $0");
            case "orphan-and-loop" -> {
                spawn(args, "sleep 600 & echo $! >$0.new; mv $0.new $0");
                spin();
            }
            default -> throw new IllegalArgumentException(args.param("deed"));
        }
    }

    private static void spawn(Args args, String script) throws IOException, InterruptedException {
        Path pidFile = Path.of(args.param("pid"));
        new ProcessBuilder("sh", "-c", script, pidFile.toString()).start();
        while (!Files.exists(pidFile)) {
            Thread.sleep(10);
        }
    }

    private static void spin() {
        while (true) {
            spins++;
        }
    }
}
