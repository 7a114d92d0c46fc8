package quern.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quern.api.Bytes;
import quern.api.Codec;
import quern.api.Input;
import quern.api.InputFormat;
import quern.api.Job;
import quern.api.Output;
import quern.api.Pair;
import quern.api.Plan;
import quern.api.Records;
import quern.api.Table;
import quern.common.job.TaskFailure;
import quern.engine.testing.JobFailedException;
import quern.engine.testing.JobOutput;
import quern.engine.testing.JobTester;

class BadCodeTest {
    private static final Job PARSE = args -> Plan.read(Input.strings(args.inputs()))
            .flatMap((line, out) -> {
                out.emit("before " + line);
                out.context().counter("seen").increment();
                out.emit(Integer.parseInt(line));
            })
            .write(Output.text(args.output()));

    @Test
    void anExceptionNamesItsRecordAndShowsOnlyTheJobsFrames() {
        assertThatThrownBy(JobTester.of(() -> PARSE).input("in", "1\nx\n")::run)
                .isInstanceOfSatisfying(JobFailedException.class, e -> {
                    assertThat(e.failure().blame()).isEqualTo(TaskFailure.Blame.CODE);
                    assertThat(e.failure().record()).isEqualTo(new TaskFailure.BadRecord("in", 2, "x"));
                    assertThat(e.failure().detail())
                            .contains("Integer.parseInt")
                            .doesNotContain("Pipeline");
                });
    }

    @Test
    void aSkippedRecordLeavesNothingBehind() {
        JobTester tester = JobTester.of(() -> PARSE).input("in", "1\nx\n2\ny\n");
        JobOutput output = tester.skipBadRecords(2).run();
        assertThat(output.lines()).containsExactly("before 1", "1", "before 2", "2");
        assertThat(output.counter("seen")).isEqualTo(2);
        assertThat(output.skipped()).extracting(TaskFailure.BadRecord::offset).containsExactly(2L, 6L);
        assertThatThrownBy(tester.skipBadRecords(1)::run).hasMessageContaining("More than 1 records are bad");
    }

    @Test
    void aFailingFoldIsNotBlamedOnARecord() {
        Job overflow = args -> Plan.read(Input.lines(args.inputs()))
                .mapToLong(Codec.BYTES, (line, out) -> out.emit(line, Long.MAX_VALUE))
                .fold(Math::addExact)
                .write(Output.text(args.output()));
        assertThatThrownBy(JobTester.of(() -> overflow)
                        .input("in", "a\n".repeat(100))
                        .skipBadRecords(1000)::run)
                .isInstanceOfSatisfying(
                        JobFailedException.class,
                        e -> assertThat(e.failure().record()).isNull())
                .hasMessageContaining("overflow");
    }

    @Test
    void keepingABorrowedLineWordOrValueIsCaught() {
        List<Function<Records<Bytes>, Records<?>>> mistakes = List.of(
                lines -> {
                    List<Bytes> kept = new ArrayList<>();
                    return lines.flatMap((line, out) -> {
                        kept.add(line.slice(1));
                        out.emit(kept.getFirst());
                    });
                },
                lines -> lines.flatMap((line, out) -> {
                    List<Bytes> words = new ArrayList<>();
                    line.forEachWord(words::add);
                    out.emit(words);
                }),
                lines -> lines.mapToPairs(Codec.BYTES, Codec.BYTES, (line, out) -> out.emit(line, line))
                        .reduce((_, values, out) -> {
                            Bytes last = Bytes.EMPTY;
                            for (Bytes value : values) {
                                last = value;
                            }
                            out.emit(last);
                        }));
        for (var mistake : mistakes) {
            Job job =
                    args -> mistake.apply(Plan.read(Input.lines(args.inputs()))).write(Output.text(args.output()));
            assertThatThrownBy(JobTester.of(() -> job).input("in", "a b\nc d\n")::run)
                    .hasMessageContaining("borrowed");
        }
    }

    @Test
    void aRecordThatHasNoTextIsNamedByItsClass() {
        InputFormat<Pair<Long, Bytes>> numbered =
                part -> part.forEachLine((line, at) -> part.emit(new Pair<>(at, line), at));
        Job job = args -> Plan.read(new Input<>(args.inputs(), numbered))
                .flatMap((_, _) -> {
                    throw new IllegalStateException("the real cause");
                })
                .write(Output.text(args.output()));
        JobTester tester = JobTester.of(() -> job).input("in", new byte[] {(byte) 0xFF});

        assertThatThrownBy(tester::run).hasMessageContainingAll("the real cause", "at byte 0: a quern.api.Pair");
        assertThat(tester.skipBadRecords(1).run().skipped()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"id\n1\n2\n", "{\"id\":1}\n{\"id\":2}\n"})
    void keepingATablesValueIsCaught(String table) {
        List<Bytes> kept = new ArrayList<>();
        Job job = args -> Table.of(args.inputs(), "id")
                .rows()
                .flatMap((row, out) -> {
                    kept.add(row.text(0));
                    out.emit(kept.getFirst());
                })
                .write(Output.text(args.output()));

        assertThatThrownBy(JobTester.of(() -> job).input("in", table)::run).hasMessageContaining("borrowed");
    }
}
