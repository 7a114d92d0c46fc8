package quern.master.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import quern.common.cluster.NodeRef;
import quern.common.job.AttemptId;
import quern.common.job.InputRange;
import quern.common.job.WorkProtocol.Assignment;
import quern.common.job.WorkProtocol.Work;
import quern.common.json.Json;
import quern.common.rpc.Address;
import quern.common.store.Chunk;
import quern.common.store.LocatedChunk;
import quern.common.store.LocatedFile;
import quern.master.loop.FutureCall;

/** An order that no message can hold would be sent again for ever, and its node would get no other. */
class MailboxTest {
    private static final int MAX_MESSAGE_BYTES = 64 << 20;
    private static final int MOST_FILES_IN_A_SPLIT = 49_152;

    private static Assignment mapOfSmallFiles(int task, int files) {
        NodeRef node = new NodeRef("b3k9x2mq", new Address("node-117.cluster.example.org", 47_001), "rack-12");
        LocatedChunk chunk =
                new LocatedChunk(new Chunk(Long.MIN_VALUE, 1000, Integer.MIN_VALUE), 0, List.of(node, node, node));
        LocatedFile file = new LocatedFile("/mail/2026/12/31/0123456789abcdef.eml", 1000, 3, List.of(chunk));
        return new Assignment(
                new AttemptId("job", 0, task, task),
                Collections.nCopies(files, new InputRange(999_999, file, 0, 1000)),
                false);
    }

    private static long bytesOf(Assignment assignment) {
        return (long) Json.MAPPER.writeValueAsBytes(assignment.ranges().getFirst()).length
                * assignment.ranges().size();
    }

    @Test
    void largeAssignmentsArriveInOrderInMessagesThatFit() {
        Mailbox mailbox = new Mailbox(new AtomicLong()::incrementAndGet, () -> {}, 0);
        List<Assignment> sent = IntStream.range(0, 16)
                .mapToObj(task -> mapOfSmallFiles(task, task % 2 == 0 ? 25_000 : 1))
                .toList();
        sent.forEach(mailbox::start);

        List<AttemptId> arrived = new ArrayList<>();
        for (long received = 0; arrived.size() < sent.size(); ) {
            CompletableFuture<Work> answer = new CompletableFuture<>();
            mailbox.poll(received, new FutureCall<>(0, 0, answer), 0);
            mailbox.flush(0);
            Work work = answer.resultNow();
            assertThat(work.start().stream().mapToLong(MailboxTest::bytesOf).sum())
                    .isBetween(1L, (long) MAX_MESSAGE_BYTES);
            work.start().forEach(assignment -> arrived.add(assignment.attempt()));
            received = work.sequence();
        }

        assertThat(arrived).isEqualTo(sent.stream().map(Assignment::attempt).toList());
    }

    @Test
    void theLargestPlannedSplitIsCarriedButNoneThatOverflowsAMessage() {
        int tooMany = (int) (MAX_MESSAGE_BYTES / bytesOf(mapOfSmallFiles(0, 1)));

        assertThat(Mailbox.canCarry(mapOfSmallFiles(0, MOST_FILES_IN_A_SPLIT))).isTrue();
        assertThat(Mailbox.canCarry(mapOfSmallFiles(0, tooMany))).isFalse();
    }
}
