package quern.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import quern.api.Args;
import quern.api.Broadcast;
import quern.api.Codec;
import quern.api.Emitter;
import quern.api.Input;
import quern.api.InputFormat;
import quern.api.Job;
import quern.api.Mapper;
import quern.api.Output;
import quern.api.OutputFormat;
import quern.api.Pair;
import quern.api.Pairs;
import quern.api.Plan;
import quern.api.Records;
import quern.common.job.Counters;
import quern.common.job.Program;
import quern.engine.plan.JobLoader;
import quern.engine.testing.JobOutput;
import quern.engine.testing.JobTester;

class PlanTest {
    private static Pairs<String, String> pairs(String path) {
        return Plan.read(Input.strings(List.of(path)))
                .mapToPairs(
                        Codec.STRING, Codec.STRING, (line, out) -> out.emit(line.substring(0, 1), line.substring(1)));
    }

    private static JobTester tester(Function<Args, Records<?>> records) {
        return JobTester.of(() -> args -> records.apply(args).write(Output.text(args.output())))
                .input("left", "b1\na2\nb3\n")
                .input("right", "c4\nb5\n")
                .splitBytes(3);
    }

    @Test
    void severalInputsMeetInOneShuffleInTheirOrder() {
        assertThat(tester(_ -> pairs("right")
                                .and(pairs("left"))
                                .reduce((key, values, out) -> out.emit(new Pair<>(key, values))))
                        .run()
                        .lines())
                .containsExactly("a\t2", "b\t5 1 3", "c\t4");
    }

    @Test
    void aJoinSeesEachKeyOfEitherSide() {
        JobTester tester = tester(_ -> pairs("left")
                .partitionByRange()
                .join(
                        pairs("right"),
                        (key, left, right, out) ->
                                out.emit(key + ":" + String.join("", right) + "/" + String.join("", left))));
        assertThat(tester.reducers(3).run().lines()).containsExactly("a:/2", "b:5/13", "c:4/");
    }

    @Test
    void pairsThatAreReducedTwiceAreShuffledOnce() {
        JobOutput output = tester(_ -> {
                    Pairs<String, String> shared = pairs("left");
                    Broadcast<String> keys = shared.<String>reduce((key, _, out) -> out.emit(key))
                            .broadcast(Codec.STRING);
                    return shared.reduce((key, _, out) ->
                                    out.emit(key + out.context().read(keys)))
                            .using(keys);
                })
                .run();
        assertThat(output.lines()).containsExactly("a[a, b]", "b[a, b]");
        assertThat(output.counter(Counters.INPUT_RECORDS)).isEqualTo(3);
    }

    @Test
    void aPartitionerChoosesThePart() {
        JobOutput output = tester(_ -> pairs("left")
                        .partitionBy((key, count) -> key.equals("a") ? count - 1 : 0)
                        .reduce((key, _, out) -> out.emit(key)))
                .reducers(3)
                .run();
        assertThat(output.parts().values().stream().map(part -> new String(part, UTF_8)))
                .containsExactly("b\n", "", "a\n");
        assertThatThrownBy(
                        tester(_ ->
                                pairs("left").partitionBy((_, count) -> count).reduce((key, _, out) -> out.emit(key)))
                                ::run)
                .hasMessageContaining("The partitioner chose 1");
    }

    @Test
    void topOrdersByCountThenKey() {
        Job top = args -> Plan.read(Input.lines(args.inputs()))
                .mapToLong(Codec.BYTES, (line, out) -> line.forEachWord(word -> out.emit(word, 1)))
                .fold(Long::sum)
                .top(3)
                .write(Output.text(args.output()));
        assertThat(JobTester.of(() -> top)
                        .input("in", "e d d c z z z b b a c")
                        .reducers(2)
                        .run()
                        .lines())
                .containsExactly("z\t3", "b\t2", "c\t2");
    }

    @Test
    void stepsAreSetUpAndClosedAroundTheirRecords() {
        class Bracket implements Mapper<String, String> {
            @Override
            public void setUp(Emitter<String> out) throws IOException {
                out.emit(Files.readString(out.context().directory().resolve("opening")));
            }

            @Override
            public void map(String record, Emitter<String> out) {
                out.emit(record);
            }

            @Override
            public void close(Emitter<String> out) {
                out.emit(")" + out.context().inputPath());
            }
        }
        JobTester tester = tester(
                _ -> Plan.read(Input.strings("right")).flatMap(new Bracket()).flatMap(new Bracket()));
        assertThat(tester.file("opening", "(").splitBytes(100).run().lines())
                .containsExactly("(", "(", "c4", "b5", ")right", ")right");
    }

    @Test
    void formatsMayBeTheJobsOwn() {
        InputFormat<Integer> eachByte = part -> {
            byte[] bytes = part.openAt(part.offset()).readNBytes((int) part.length());
            for (int i = 0; i < bytes.length; i++) {
                part.emit((int) bytes[i], part.offset() + i);
            }
        };
        OutputFormat<Integer> doubled = (part, _) -> value -> part.write(2 * value);
        Job job = args -> Plan.read(new Input<>(args.inputs(), eachByte)).write(new Output<>(args.output(), doubled));
        assertThat(JobTester.of(() -> job)
                        .input("in", new byte[] {1, 10, 13})
                        .splitBytes(2)
                        .run()
                        .bytes())
                .containsExactly(2, 20, 26);
    }

    @Test
    void partialTotalsTakeTheCodecOfTheShuffleThatTheyAreAddedTo() {
        Records<String> lines = Plan.read(Input.strings("right"));
        Records<?> merged = lines.mapToPairs(Codec.STRING, Codec.LONG.reversed(), (_, out) -> out.emit("k", 1L))
                .and(lines.mapToLong(Codec.STRING, (_, out) -> out.emit("k", 500))
                        .combine(Long::sum))
                .sortValues()
                .reduce((key, values, out) -> out.emit(new Pair<>(key, values)));

        assertThat(tester(_ -> merged).splitBytes(100).run().lines()).containsExactly("k\t1000 1 1");
    }

    public static final class NamesItsContextLoader implements Job {
        @Override
        public Plan plan(Args args) {
            return Plan.read(Input.lines(args.inputs()))
                    .write(Output.text(
                            Thread.currentThread().getContextClassLoader().getName()));
        }
    }

    @Test
    void planningSeesTheJobsOwnResourcesAndServices() {
        Program program = new Program(
                NamesItsContextLoader.class.getName(),
                List.of("in"),
                "out",
                Map.of(),
                "UTF-8",
                null,
                null,
                List.of(),
                List.of());
        ClassLoader jars = new ClassLoader("jars", getClass().getClassLoader()) {};

        assertThat(JobLoader.plan(program, jars).output()).isEqualTo("jars");
        assertThat(Thread.currentThread().getContextClassLoader()).isNotSameAs(jars);
    }
}
