package quern.master.backup;

import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.cluster.Backups;
import quern.common.cluster.ClusterStatus.GetStatus;
import quern.common.cluster.ClusterStatus.NodeState;
import quern.common.cluster.NodeRef;
import quern.common.cluster.OperatorProtocol.Backup;
import quern.common.cluster.OperatorProtocol.KeepBackup;
import quern.common.cluster.OperatorProtocol.ReadBackup;
import quern.common.cluster.OperatorProtocol.TakeBackup;
import quern.common.error.QuernException;
import quern.common.io.DurableFiles;
import quern.common.rpc.Call;
import quern.common.rpc.Done;
import quern.common.rpc.Futures;
import quern.common.rpc.Network;
import quern.common.rpc.Payloads;
import quern.common.rpc.Request;
import quern.common.rpc.Routes;
import quern.common.store.FileProtocol.Stat;
import quern.master.history.History;
import quern.master.journal.JournalReserve;
import quern.master.journal.Records;
import quern.master.loop.FutureCall;

/** Takes backups, on request and by the clock, on a thread of its own. Three nodes keep the automatic ones. */
public final class BackupService implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BackupService.class);
    private static final int KEEPERS = 3;
    private static final Duration TRANSFER_TIMEOUT = Duration.ofMinutes(5);
    private static final DateTimeFormatter NAME = DateTimeFormatter.ofPattern(
                    "'master-'yyyyMMdd'T'HHmmss-SSS'Z.backup'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    /** What was backed up, and where to. */
    private record Delivery(long position, List<NodeRef> keepers) {}

    private final Records journal;
    private final JournalReserve reserve;
    private final Network network;
    private final Path directory;
    private final Routes master;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("backup").daemon().factory());
    private volatile @Nullable Delivery delivered;

    /** Adds its requests to the master's routes. */
    public BackupService(
            Records journal,
            JournalReserve reserve,
            Network network,
            Path directory,
            Routes master,
            Duration interval) {
        this.journal = journal;
        this.reserve = reserve;
        this.network = network;
        this.directory = directory;
        this.master = master;
        master.on(TakeBackup.class, thread, (_, call) -> call.reply(take())).on(ReadBackup.class, thread, this::read);
        thread.scheduleWithFixedDelay(this::deliver, interval.toMillis(), interval.toMillis(), TimeUnit.MILLISECONDS);
    }

    private Backup take() throws IOException {
        // Only a master that still leads answers a read, so the records lack nothing that was acknowledged.
        ask(new Stat("/"));
        DurableFiles.createDirectories(directory);
        String name = NAME.format(Instant.now());
        BackupFile.write(directory.resolve(name), journal, reserve, network.secret());
        Backup backup = new Backup(name, Files.size(directory.resolve(name)));
        Backups.prune(directory, name);
        return backup;
    }

    private void read(ReadBackup request, Call<Done> call) throws IOException {
        try (InputStream in = Files.newInputStream(Backups.resolve(directory, request.name()))) {
            in.skipNBytes(request.offset());
            call.reply(Done.DONE, Unpooled.wrappedBuffer(in.readNBytes(Payloads.MAX_BYTES)));
        }
    }

    private void deliver() {
        try {
            Delivery delivery = new Delivery(journal.position(), keepers());
            // Metadata that is in doubt must not push better backups off the nodes.
            if (delivery.equals(delivered) || delivery.keepers().isEmpty() || History.isOnHold(journal)) {
                return;
            }
            KeepBackup order = new KeepBackup(take());
            CompletableFuture.allOf(delivery.keepers().stream()
                            .map(node -> network.connection(node.address()).call(order, TRANSFER_TIMEOUT))
                            .toArray(CompletableFuture<?>[]::new))
                    .thenRun(() -> delivered = delivery)
                    .exceptionally(failure -> {
                        warn(failure);
                        return null;
                    });
        } catch (IOException | RuntimeException e) {
            warn(e);
        }
    }

    private static void warn(Throwable failure) {
        LOG.warn(
                "An automatic backup failed, and will be tried again: {}",
                QuernException.from(failure).getMessage());
    }

    /** The first live nodes in the order of their ids, taking one from each rack before a second from any. */
    private List<NodeRef> keepers() {
        List<NodeRef> live = ask(new GetStatus()).nodes().stream()
                .filter(node -> node.state() == NodeState.LIVE)
                .map(node -> new NodeRef(node.id(), node.address(), node.rack()))
                .toList();
        Map<String, NodeRef> firstOfRack = new LinkedHashMap<>();
        live.forEach(node -> firstOfRack.putIfAbsent(node.rack(), node));
        return Stream.concat(firstOfRack.values().stream(), live.stream())
                .distinct()
                .limit(KEEPERS)
                .toList();
    }

    private <R> R ask(Request<R> request) {
        FutureCall<R> call = new FutureCall<>(0);
        master.dispatch(request, call);
        return Futures.await(call.answer());
    }

    @Override
    public void close() {
        thread.shutdownNow();
        thread.close();
    }
}
