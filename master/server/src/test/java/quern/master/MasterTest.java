package quern.master;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.master.sim.Refusals.assertRefused;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.common.cluster.Backups;
import quern.common.cluster.ClusterStatus.GetStatus;
import quern.common.cluster.MasterClient;
import quern.common.cluster.NodeRef;
import quern.common.cluster.OperatorProtocol.Backup;
import quern.common.cluster.OperatorProtocol.KeepBackup;
import quern.common.cluster.OperatorProtocol.ReadBackup;
import quern.common.cluster.OperatorProtocol.TakeBackup;
import quern.common.error.ErrorCode;
import quern.common.job.JobOptions;
import quern.common.job.JobProtocol.SubmitJob;
import quern.common.job.JobProtocol.WatchJob;
import quern.common.job.JobSpec;
import quern.common.job.Program;
import quern.common.job.StageSpec;
import quern.common.job.StageSpec.Sink;
import quern.common.job.StageSpec.Splitting;
import quern.common.rpc.Address;
import quern.common.rpc.Done;
import quern.common.rpc.Futures;
import quern.common.rpc.Listener;
import quern.common.rpc.Network;
import quern.common.rpc.Routes;
import quern.common.rpc.Secret;
import quern.common.settings.Settings;
import quern.common.settings.StoreSettings;
import quern.common.store.FileProtocol.Glob;
import quern.common.store.FileProtocol.MakeDirectory;
import quern.common.store.FileProtocol.Remove;
import quern.common.store.FileProtocol.Stat;
import quern.common.store.NodeProtocol.Join;
import quern.common.store.NodeProtocol.Joined;
import quern.common.store.NodeProtocol.ReportReplicas;
import quern.common.store.WriteProtocol.AllocateChunks;

class MasterTest {
    private static final Settings SETTINGS =
            Settings.DEFAULTS.with(StoreSettings.BACKUP_INTERVAL, "100ms").with(StoreSettings.NODE_TIMEOUT, "5m");

    private final Network network = new Network(Secret.generate());

    @TempDir
    Path temporary;

    private MasterClient client;

    @AfterEach
    void close() {
        network.close();
    }

    @Test
    void aRequestWithANullThatItsTypeForbidsIsRefused() throws IOException {
        Program program = new Program("Job", List.of(), "/out", Map.of(), "UTF-8", null, null, List.of(), List.of());
        StageSpec stage = new StageSpec("map", List.of("/in"), Splitting.ORDERED, List.of(), List.of(), Sink.FILES, 0);
        Function<StageSpec, SubmitJob> submit = only ->
                new SubmitJob(new JobSpec("job", program, Arrays.asList(only), "", "/out", JobOptions.DEFAULTS), null);
        try (Master _ = start("master")) {
            assertRefused(ErrorCode.INVALID, () -> client.call(new WatchJob(null, 0)));
            assertRefused(ErrorCode.INVALID, () -> client.call(submit.apply(null)));
            assertRefused(
                    ErrorCode.INVALID,
                    () -> client.call(submit.apply(
                            new StageSpec("map", null, Splitting.ORDERED, List.of(), List.of(), Sink.FILES, 0))));

            client.call(new MakeDirectory("/in"));
            assertThat(client.call(submit.apply(stage))).isNotEmpty();
        }
    }

    @Test
    void aDirectoryServesOneMasterAtATime() throws IOException {
        try (Master _ = start("master");
                Listener second = network.bind(Address.loopback(0))) {
            client.call(new MakeDirectory("/kept"));
            assertRefused(
                    ErrorCode.ALREADY_EXISTS,
                    () -> Master.start(
                            network,
                            temporary.resolve("master"),
                            second,
                            new Master.Place(second.address(), List.of(), null),
                            SETTINGS));
        }
        try (Master _ = start("master")) {
            assertThat(client.call(new Stat("/kept")).directory()).isTrue();
        }
    }

    @Test
    void aBackupKeptByANodeBringsBackTheNamespaceAndTheSecret() throws IOException {
        Path shelf = temporary.resolve("node/backups");
        CompletableFuture<Backup> kept = new CompletableFuture<>();
        try (ExecutorService disk = Executors.newSingleThreadExecutor();
                Master _ = start("lost");
                Listener node = network.bind(Address.loopback(0))) {
            client.call(new MakeDirectory("/kept"));
            node.serve(new Routes().on(KeepBackup.class, disk, (order, call) -> {
                Backups.keep(client, order.backup(), shelf);
                call.reply(Done.DONE);
                kept.complete(order.backup());
            }));
            Joined joined = client.call(
                    new Join(new NodeRef("n0", node.address(), "rack"), null, "test", 0, List.of(), Map.of()));
            client.call(new ReportReplicas(joined.session(), List.of(), true));
            Futures.await(kept);
        }
        Path backup = shelf.resolve(kept.join().name());
        assertThat(Files.getPosixFilePermissions(backup)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertRefused(ErrorCode.ALREADY_EXISTS, () -> Master.restore(backup, temporary.resolve("lost")));
        assertThat(Master.restore(backup, temporary.resolve("new")).reveal())
                .isEqualTo(network.secret().reveal());
        try (Master _ = start("new")) {
            assertThat(client.call(new Stat("/kept")).directory()).isTrue();
            assertThat(client.call(new GetStatus()).warnings())
                    .singleElement()
                    .asString()
                    .contains("restored from a backup");
        }
    }

    @Test
    void aDamagedOrNewerBackupIsRefusedAndLeavesNoJournal() throws IOException {
        Path backup = temporary.resolve("backup");
        try (Master _ = start("master")) {
            Backups.download(client, client.call(new TakeBackup()), backup);
            assertRefused(ErrorCode.INVALID, () -> client.call(new ReadBackup("../lock", 0)));
        }
        byte[] sound = Files.readAllBytes(backup);
        Map<Integer, ErrorCode> flips = Map.of(
                0,
                ErrorCode.INVALID,
                10,
                ErrorCode.REFUSED,
                sound.length / 2,
                ErrorCode.CORRUPT,
                sound.length - 6,
                ErrorCode.CORRUPT);
        for (Map.Entry<Integer, ErrorCode> flip : flips.entrySet()) {
            byte[] damaged = sound.clone();
            damaged[flip.getKey()] ^= 1;
            Files.write(backup, damaged);
            assertRefused(flip.getValue(), () -> Master.restore(backup, temporary.resolve("new")));
        }
        Files.write(backup, Arrays.copyOf(sound, sound.length - 1));
        assertRefused(ErrorCode.CORRUPT, () -> Master.restore(backup, temporary.resolve("new")));
        assertThat(temporary.resolve("new/journal")).doesNotExist();
    }

    @Test
    void aShortDiskStopsWritersAndBackupsButNotRemovals() throws IOException {
        try (Master _ = start("master", SETTINGS.with(StoreSettings.JOURNAL_RESERVE, "1000TiB"))) {
            client.call(new MakeDirectory("/doomed"));
            assertRefused(ErrorCode.NO_SPACE, () -> client.call(new AllocateChunks(1, 1, 0, null, Set.of())))
                    .hasMessageContaining("master's disk");
            assertRefused(ErrorCode.NO_SPACE, () -> client.call(new TakeBackup()));
            client.call(new Remove("/doomed", true, true));
        }
    }

    @Test
    void aNullPathIsRefusedAndTheMasterGoesOn() throws IOException {
        try (Master _ = start("master")) {
            assertRefused(ErrorCode.INVALID, () -> client.call(new Stat(null)));
            assertRefused(ErrorCode.INVALID, () -> client.call(new Glob(null)));
            assertRefused(ErrorCode.INVALID, () -> client.call(new MakeDirectory(null)));
            assertThat(client.call(new Stat("/")).directory()).isTrue();
        }
    }

    private Master start(String directory) throws IOException {
        return start(directory, SETTINGS);
    }

    private Master start(String directory, Settings settings) throws IOException {
        Listener listener = network.bind(Address.loopback(0));
        client = new MasterClient(network, listener.address());
        return Master.start(
                network,
                temporary.resolve(directory),
                listener,
                new Master.Place(listener.address(), List.of(), null),
                settings);
    }
}
