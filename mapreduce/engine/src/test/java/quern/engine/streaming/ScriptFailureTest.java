package quern.engine.streaming;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quern.common.job.TaskFailure;
import quern.engine.testing.JobFailedException;
import quern.engine.testing.JobTester;

@Timeout(120)
class ScriptFailureTest {
    private static JobTester mapper(String command) {
        return JobTester.of(StreamJob::new)
                .param(StreamJob.MAPPER, command)
                .input("/logs/a.txt", "one\n".repeat(200_000));
    }

    private static TaskFailure failureOf(JobTester job) {
        return assertThrows(JobFailedException.class, job::run).failure();
    }

    @Test
    void showsTheStatusTheInputAndTheEndOfStandardError() {
        TaskFailure failure = failureOf(mapper("seq 30 >&2; echo reporter:counter:a,b,1 >&2; printf broken >&2; exit 3")
                .skipBadRecords(5));

        assertThat(failure.blame()).isEqualTo(TaskFailure.Blame.CODE);
        assertThat(failure.message()).contains("The mapper (seq 30", "exited with status 3", "/logs/a.txt");
        assertThat(failure.detail()).startsWith("12\n13\n").endsWith("30\nbroken");
        assertThat(failure.record()).isNull();
    }

    @Test
    void namesTheSignal() {
        assertThat(failureOf(mapper("kill -KILL $$")).message()).contains("signal 9", "SIGKILL");
    }

    @Test
    void anyPartOfAPipelineFailsIt() {
        assertThat(failureOf(mapper("(exit 7) | cat")).message()).contains("status 7");
    }

    @Test
    void namesTheStepThatFailed() {
        assertThat(failureOf(mapper("cat").param(StreamJob.REDUCER, "cat; false"))
                        .message())
                .contains("The reducer", "partition 0");
        assertThat(failureOf(mapper("cat")
                                .param(StreamJob.COMBINER, "false")
                                .param(StreamJob.REDUCER, "cat")
                                .memoryBytes(64 << 10))
                        .message())
                .contains("The combiner");
    }

    @ParameterizedTest
    @ValueSource(strings = {"#!/usr/bin/env no-such-python", "#!/opt/bin/no-such-python -u"})
    void aMissingInterpreterIsNamed(String firstLine) {
        assertThat(failureOf(mapper("./job.py").file("job.py", firstLine + "\n"))
                        .message())
                .containsPattern("needs the interpreter \\S*no-such-python, which is not installed");
    }

    @Test
    void aMissingProgramIsNamed() {
        assertThat(failureOf(mapper("cat | A=b no-such-python job.py").file("job.py", ""))
                        .message())
                .contains("needs the program no-such-python");
    }

    @ParameterizedTest
    @ValueSource(strings = {"./job", "job.sh", "sh job.sh", "awk -f job.awk", "sh /home/nobody/job.sh"})
    void aScriptThatWasNotShippedIsNamed(String command) {
        assertThat(failureOf(mapper(command)).message())
                .containsPattern("cannot find \\S*job\\S*, which was not shipped")
                .contains("--file");
    }

    @Test
    void aShippedScriptHasNoDirectory() {
        assertThat(failureOf(mapper("sh bin/job.sh").file("job.sh", "cat")).message())
                .contains("call it job.sh");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "./job.sh",
                "job.sh",
                "bash job.sh",
                "cat | sh ./job.sh",
                "timeout 9 sh job.sh",
                "if true; then . ./job.sh; fi"
            })
    void aShellScriptWithCrlfIsRefusedEvenIfItWouldSucceed(String command) {
        TaskFailure failure = failureOf(mapper(command).file("job.sh", "#!/bin/sh\r\necho hello\r\n"));

        assertThat(failure.message()).contains("job.sh has Windows line ends (CRLF)");
        assertThat(failure.blame()).isEqualTo(TaskFailure.Blame.INPUT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"grep . crlf.json", "env grep . crlf.json", "grep sh crlf.json"})
    void anArgumentThatLooksLikeAShellRunsNoScript(String command) {
        assertThat(mapper(command).file("crlf.json", "\"shell\"\r\n").run().text())
                .startsWith("\"shell\"");
    }

    @Test
    void dataWithCrlfIsNotBlamed() {
        assertThat(failureOf(mapper("cat words.txt; exit 1").file("words.txt", "a\r\n"))
                        .message())
                .contains("exited with status 1");
    }

    @Test
    void anEndlessLineIsCutShort() {
        assertThat(failureOf(mapper("cat /dev/zero")).message()).contains("printed a line longer than 64");
    }

    @Test
    void anInterruptEndsATaskWhoseScriptDoesNotRead(@TempDir Path directory) throws Exception {
        Path pid = directory.resolve("pid");
        CompletableFuture<TaskFailure> failure = new CompletableFuture<>();
        Thread task = Thread.ofPlatform()
                .start(() -> failure.complete(failureOf(mapper("setsid sleep 600 & echo $! >" + pid + "; wait"))));
        await().atMost(Duration.ofSeconds(60)).until(() -> Files.exists(pid) && Files.size(pid) > 0);
        ProcessHandle child =
                ProcessHandle.of(Long.parseLong(Files.readString(pid).strip())).orElseThrow();

        task.interrupt();

        assertThat(failure.get().blame()).isEqualTo(TaskFailure.Blame.NOBODY);
        await().atMost(Duration.ofSeconds(60))
                .until(() -> child.info().command().isEmpty());
    }

    @Test
    void aChildInAGroupOfItsOwnDiesWithAScriptThatSucceeds() {
        long child = Long.parseLong(
                mapper("set -m; sleep 600 &>/dev/null & echo $!").run().text().strip());

        await().atMost(Duration.ofSeconds(60))
                .until(() -> ProcessHandle.of(child)
                        .flatMap(process -> process.info().command())
                        .isEmpty());
    }
}
