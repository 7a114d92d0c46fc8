package quern.master.consensus;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.server.storage.RaftStorageDirectory;
import org.apache.ratis.util.SizeInBytes;
import org.jspecify.annotations.Nullable;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.io.DurableFiles;
import quern.common.json.Json;
import quern.common.rpc.Address;
import quern.master.consensus.GroupProtocol.Holding;
import quern.master.journal.Change;
import quern.master.journal.JournalMarker;
import quern.master.journal.MasterDirectory;
import quern.master.journal.RocksJournal;
import tools.jackson.core.JacksonException;

/**
 * What a master keeps as one of several. A lone master's journal becomes a group's first snapshot, and a member's
 * state can become a lone journal again. Each step makes the new before it drops the old, so where both are found the
 * journal is the whole truth.
 */
public final class GroupDirectory {
    /** One name will do: masters know each other by random ids, and refuse what is sent to another. */
    static final RaftGroupId GROUP_ID = RaftGroupId.valueOf(new UUID(0, 1));

    private static final String IDENTITY = "member.json";

    /**
     * The id is made with the directory. A master that lost its disk is thus a stranger to the rest, and counts for
     * nothing until the leader has filled it and put it in the old one's place.
     */
    record Identity(String id, Address address, boolean founder) {}

    private final MasterDirectory master;

    public GroupDirectory(MasterDirectory master) {
        this.master = master;
    }

    Path root() {
        return master.group();
    }

    Path tables() {
        return master.tables();
    }

    Snapshots snapshots() {
        return new Snapshots(ratisRoot(root()));
    }

    private static Path ratisRoot(Path root) {
        return root.resolve(GROUP_ID.getUuid().toString());
    }

    /** Whether it has ever been given any of the group's metadata. */
    public boolean holdsState() throws IOException {
        if (snapshots().newest().isPresent() || !log().isEmpty()) {
            return true;
        }
        return Files.exists(root()) && appliedBefore() > 0;
    }

    Holding holding() throws IOException {
        if (master.hasJournal()) {
            return Holding.OWN_JOURNAL;
        }
        return holdsState() ? Holding.GROUP_STATE : Holding.NOTHING;
    }

    private long appliedBefore() throws IOException {
        try (JournalMarker marker = openMarker()) {
            return marker.syncedAtOpen();
        }
    }

    JournalMarker openMarker() throws IOException {
        try {
            return JournalMarker.open(root());
        } catch (NoSuchFileException _) {
            throw damaged("its marker is gone");
        } catch (QuernException e) {
            throw e.code() == ErrorCode.CORRUPT ? damaged("its marker cannot be read") : e;
        }
    }

    /** The identity that the directory has, or a new one. */
    Identity identify(Address self) throws IOException {
        if (!holdsState()) {
            return create(self, null);
        }
        Snapshots.Snapshot snapshot = snapshotToStartFrom();
        // Ratis would take the storage for new, and format it.
        if (!Files.exists(current().resolve("raft-meta"))) {
            throw damaged("the record of its votes is gone");
        }
        Identity identity = readIdentity();
        if (!identity.address().equals(self)) {
            throw new QuernException(
                    ErrorCode.INVALID,
                    "The other masters know " + master.path() + " as " + identity.address() + ", not " + self
                            + ". Start it at that address. To move a master, start an empty one at the new address.");
        }
        try {
            log().dropIfBefore(snapshot.last().getIndex());
        } catch (IOException | RuntimeException e) {
            throw damaged(String.valueOf(e.getMessage()));
        }
        return identity;
    }

    private Snapshots.Snapshot snapshotToStartFrom() throws IOException {
        snapshots().settle();
        return snapshots().newest().orElseThrow(() -> damaged("its snapshot is gone"));
    }

    private Identity readIdentity() throws IOException {
        try {
            return Json.MAPPER.readValue(Files.readAllBytes(root().resolve(IDENTITY)), Identity.class);
        } catch (NoSuchFileException | JacksonException _) {
            throw damaged(IDENTITY + " cannot be read");
        }
    }

    /** Starts a group of one from the master's own journal, or from nothing. */
    void found(Address self) throws IOException {
        try (RocksJournal journal = RocksJournal.open(master.journal())) {
            create(self, journal);
        }
        master.discard(master.journal());
    }

    private Identity create(Address self, @Nullable RocksJournal seed) throws IOException {
        Identity identity = new Identity(UUID.randomUUID().toString(), self, seed != null);
        Path unfinished = master.scratch();
        DurableFiles.createDirectories(unfinished);
        JournalMarker.create(unfinished);
        DurableFiles.replace(unfinished.resolve(IDENTITY), Json.MAPPER.writeValueAsBytes(identity));
        try (RaftStorage storage = RaftStorage.newBuilder()
                .setDirectory(ratisRoot(unfinished).toFile())
                .setOption(RaftStorage.StartupOption.FORMAT)
                .setStorageFreeSpaceMin(SizeInBytes.ZERO)
                .build()) {
            storage.initialize();
        }
        DurableFiles.syncTree(unfinished);
        if (seed != null) {
            new Snapshots(ratisRoot(unfinished)).take(seed, Snapshots.FIRST);
        }
        master.discard(root());
        DurableFiles.move(unfinished, root());
        return identity;
    }

    /** Makes a lone master's journal of the snapshot and all of the log, whether or not it is known to be committed. */
    public void dissolve(Change note) throws IOException {
        Snapshots.Snapshot snapshot = snapshotToStartFrom();
        Path unfinished = master.scratch();
        try (RocksJournal tables = RocksJournal.openCopy(snapshot.directory(), tables())) {
            Entries entries = new Entries();
            AtomicLong next = new AtomicLong(snapshot.last().getIndex() + 1);
            log().forEach(entry -> {
                if (entry.getTerm() >= snapshot.last().getTerm()
                        && next.compareAndSet(entry.getIndex(), entry.getIndex() + 1)
                        && entry.hasStateMachineLogEntry()) {
                    entries.add(entry).ifPresent(tables::apply);
                }
            });
            tables.commit(List.of(note));
            tables.checkpoint(unfinished);
        }
        DurableFiles.move(unfinished, master.journal());
        master.discard(root());
        master.discard(tables());
    }

    /** Where Ratis keeps its log and its vote. */
    Path current() {
        return ratisRoot(root()).resolve(RaftStorageDirectory.CURRENT_DIR_NAME);
    }

    private LogFiles log() {
        return new LogFiles(current());
    }

    QuernException damaged(String cause) {
        return new QuernException(
                ErrorCode.CORRUPT,
                root() + " is damaged: " + cause + ". Move it away and start the master again;"
                        + " the other masters will fill it.");
    }
}
