package quern.chunkserver;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.chunkserver.storage.ReplicaIndex;
import quern.chunkserver.storage.ReplicaStore;
import quern.chunkserver.storage.Volumes;
import quern.common.cluster.Build;
import quern.common.cluster.MasterClient;
import quern.common.cluster.NodeRef;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Done;
import quern.common.rpc.Futures;
import quern.common.rpc.Request;
import quern.common.store.Chunk;
import quern.common.store.NodeProtocol.Heartbeat;
import quern.common.store.NodeProtocol.Join;
import quern.common.store.NodeProtocol.Joined;
import quern.common.store.NodeProtocol.Orders;
import quern.common.store.NodeProtocol.ReportReplicas;
import quern.common.store.NodeProtocol.Session;

/** A node's talk with the master: join, list the replicas, then trade news for orders until the session ends. */
final class MasterLink implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(MasterLink.class);
    private static final Duration RETRY_PAUSE = Duration.ofMillis(100);

    /** Thousands of large files take long to delete, and a silent node counts as dead. The rest is ordered again. */
    private static final Duration DELETION_TIME = Duration.ofSeconds(1);

    /** More news than this, as when a disk goes, is told by a new report, which comes in pages. */
    private static final int MAX_NEWS = 10 * ReportReplicas.PAGE_SIZE;

    private final MasterClient master;
    private final KnownMasters knownMasters;
    private final NodeRef node;
    private final ReplicaStore store;
    private final Cloner cloner;
    private final Duration interval;
    private final Semaphore urgentNews;
    private final CompletableFuture<Done> joined = new CompletableFuture<>();
    private final CompletableFuture<QuernException> refusal = new CompletableFuture<>();
    private @Nullable Session session;
    private long sequence;
    private boolean complained;

    MasterLink(
            MasterClient master,
            KnownMasters knownMasters,
            NodeRef node,
            ReplicaStore store,
            Cloner cloner,
            Duration interval,
            Semaphore urgentNews) {
        this.master = master;
        this.knownMasters = knownMasters;
        this.node = node;
        this.store = store;
        this.cloner = cloner;
        this.interval = interval;
        this.urgentNews = urgentNews;
    }

    CompletableFuture<Done> joined() {
        return joined;
    }

    CompletableFuture<QuernException> refusal() {
        return refusal;
    }

    @Override
    public void run() {
        try {
            while (!refusal.isDone()) {
                try {
                    exchange();
                } catch (RuntimeException e) {
                    recover(QuernException.from(e));
                }
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    private void exchange() throws InterruptedException {
        if (session == null) {
            session = join();
        }
        heartbeat(session);
        knownMasters.saveIfChanged();
        complained = false;
        joined.complete(Done.DONE);
        if (urgentNews.tryAcquire(interval.toNanos(), TimeUnit.NANOSECONDS)) {
            urgentNews.drainPermits();
        }
    }

    /** Once a node has joined, it outlasts a wrong master at the address: the right one may be back soon. */
    private void recover(QuernException failure) throws InterruptedException {
        if (failure.code() != ErrorCode.UNAVAILABLE) {
            session = null;
        }
        boolean refused = failure.code() == ErrorCode.REFUSED;
        if (refused && !joined.isDone()) {
            QuernException plain =
                    new QuernException(ErrorCode.REFUSED, "This node cannot join. " + failure.getMessage());
            joined.completeExceptionally(plain);
            refusal.complete(plain);
            return;
        }
        if (refused || (!complained && failure.code() != ErrorCode.STALE && failure.code() != ErrorCode.CANCELLED)) {
            LOG.warn("Waiting for the master. {}", failure.getMessage());
            complained = true;
        }
        Thread.sleep(refused ? interval.multipliedBy(5) : RETRY_PAUSE);
    }

    private Session join() {
        Volumes volumes = store.volumes();
        Joined reply = call(new Join(
                node,
                volumes.mark(),
                Build.version(),
                ProcessHandle.current().pid(),
                volumes.status(),
                volumes.mounts()));
        volumes.remember(reply.mark());
        List<Chunk> replicas = store.index().beginReport();
        int start = 0;
        do {
            int end = Math.min(start + ReportReplicas.PAGE_SIZE, replicas.size());
            call(new ReportReplicas(reply.session(), replicas.subList(start, end), end == replicas.size()));
            start = end;
        } while (start < replicas.size());
        LOG.info("Node {} joined the master at {} with {} replicas.", node.id(), master.address(), replicas.size());
        return reply.session();
    }

    private void heartbeat(Session current) {
        List<Long> cloning = cloner.inProgress();
        ReplicaIndex.News news = store.index().takeNews();
        if (news.size() > MAX_NEWS) {
            throw new QuernException(ErrorCode.STALE, "There is too much news for a heartbeat.");
        }
        Orders orders;
        try {
            orders = call(new Heartbeat(
                    current,
                    ++sequence,
                    store.volumes().status(),
                    news.added(),
                    news.removed(),
                    news.corrupt(),
                    cloning));
        } catch (QuernException e) {
            store.index().repeat(news);
            throw e;
        }
        store.volumes().remember(orders.mark());
        delete(orders.deletions());
        orders.clones().forEach(cloner::order);
        if (!orders.deletions().isEmpty()) {
            urgentNews.release();
        }
    }

    private void delete(List<Long> chunks) {
        long start = System.nanoTime();
        for (long chunk : chunks) {
            store.delete(chunk);
            if (System.nanoTime() - start > DELETION_TIME.toNanos()) {
                return;
            }
        }
    }

    private <R> R call(Request<R> request) {
        return Futures.await(master.sendOnce(request));
    }
}
