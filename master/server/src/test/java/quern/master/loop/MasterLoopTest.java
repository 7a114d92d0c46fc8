package quern.master.loop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Request;
import quern.common.rpc.Routes;
import quern.master.journal.Change;
import quern.master.journal.Journal;
import quern.master.journal.MemoryJournal;
import quern.master.journal.Table;
import quern.master.journal.Tables;

class MasterLoopTest {
    private static final Table<Long> TOTAL = new Table<>('t', Long.class);

    record Add(long amount) implements Request.Once<Long> {}

    record AddInSteps(long amount) implements Request<Long> {}

    record Read() implements Request<Long> {}

    private final MemoryJournal disk = new MemoryJournal();
    private final Semaphore syncsAllowed = new Semaphore(0);
    private final AtomicInteger syncs = new AtomicInteger();
    private final AtomicInteger handled = new AtomicInteger();
    private final CompletableFuture<Throwable> stopped = new CompletableFuture<>();
    private volatile boolean diskFails;
    private MasterLoop loop = start();

    @AfterEach
    void stop() {
        syncsAllowed.release(1000);
        loop.close();
    }

    @Test
    void repliesAndReadsWaitForASyncThatManyShare() throws Exception {
        CompletableFuture<Long> first = send(1, new Add(1));
        await().until(syncsAllowed::hasQueuedThreads);
        List<CompletableFuture<Long>> rest =
                IntStream.range(2, 101).mapToObj(id -> send(id, new Add(1))).toList();
        CompletableFuture<Long> read = send(0, new Read());
        await().until(() -> handled.get() == 101);
        assertThat(first).isNotDone();
        syncsAllowed.release();
        assertThat(first.get()).isEqualTo(1);
        assertThat(rest).noneMatch(CompletableFuture::isDone);
        assertThat(read).isNotDone();
        syncsAllowed.release();
        assertThat(read.get()).isEqualTo(100);
        assertThat(syncs).hasValue(2);
    }

    @Test
    void longWorkWaitsForTheJournal() throws Exception {
        CompletableFuture<Long> work = send(1, new AddInSteps(100_000));
        CompletableFuture<Long> read = work;
        // Each event would let another step in.
        for (int i = 1; i <= 20; i++) {
            int count = i;
            read = send(0, new Read());
            await().pollInterval(Duration.ofMillis(1)).until(() -> handled.get() == count);
        }
        syncsAllowed.release(1000);
        assertThat(read.get()).isLessThan(10_000);
        assertThat(work.get()).isEqualTo(100_000);
    }

    @Test
    void aRetryGetsTheFirstAnswerEvenAfterARestart() throws Exception {
        syncsAllowed.release(1000);
        assertThat(send(1, new Add(5)).get()).isEqualTo(5);
        assertThatThrownBy(send(2, new Add(-7))::get).hasMessageContaining("Below zero");
        assertThat(send(3, new Add(5)).get()).isEqualTo(10);
        loop.close();
        loop = start();
        assertThat(send(1, new Add(5)).get()).isEqualTo(5);
        assertThatThrownBy(send(2, new Add(-7))::get).hasMessageContaining("Below zero");
        assertThat(send(0, new Read()).get()).isEqualTo(10);
    }

    @Test
    void aBugInAHandlerStopsTheMasterWithNothingJournaled() throws Exception {
        syncsAllowed.release(1000);
        send(1, new Add(Long.MAX_VALUE)).get();
        CompletableFuture<Long> overflow = send(2, new Add(1));
        assertThat(stopped.get()).hasCauseInstanceOf(ArithmeticException.class);
        assertThat(overflow).isNotDone();
        assertThat(syncs).hasValue(1);
    }

    @Test
    void aFailedSyncStopsTheMasterWithNothingAnswered() throws Exception {
        diskFails = true;
        CompletableFuture<Long> answer = send(1, new Add(1));
        assertThat(stopped.get()).hasMessage("The disk failed");
        assertThat(answer).isNotDone();
    }

    private CompletableFuture<Long> send(long id, Request<Long> request) {
        FutureCall<Long> call = new FutureCall<>(id);
        loop.routes().dispatch(request, call);
        return call.answer();
    }

    private MasterLoop start() {
        return MasterLoop.start(new SlowJournal(), environment -> List.of(new Counter(environment)), stopped::complete);
    }

    private final class SlowJournal implements Journal {
        @Override
        public <V> void scan(Table<V> table, BiConsumer<String, V> visitor) {
            disk.scan(table, visitor);
        }

        @Override
        public void commit(List<Change> changes) throws IOException {
            if (diskFails) {
                throw new IOException("The disk failed");
            }
            syncsAllowed.acquireUninterruptibly();
            syncs.incrementAndGet();
            disk.commit(changes);
        }

        @Override
        public void close() {}
    }

    private final class Counter implements Component {
        private final Environment environment;
        private long total;

        Counter(Environment environment) {
            this.environment = environment;
        }

        @Override
        public void load(Tables tables) {
            tables.scan(TOTAL, (_, stored) -> total = stored);
        }

        @Override
        public void route(Routes routes) {
            routes.answer(Add.class, add -> {
                        handled.incrementAndGet();
                        if (Math.addExact(total, add.amount()) < 0) {
                            throw new QuernException(ErrorCode.INVALID, "Below zero.");
                        }
                        total += add.amount();
                        environment.put(TOTAL, "", total);
                        return total;
                    })
                    .on(
                            AddInSteps.class,
                            (add, call) -> Steps.repeat(
                                    environment,
                                    () -> {
                                        environment.put(TOTAL, "", ++total);
                                        return total < add.amount();
                                    },
                                    () -> call.reply(total)))
                    .answer(Read.class, _ -> {
                        handled.incrementAndGet();
                        return total;
                    });
        }

        @Override
        public void tick() {}
    }
}
