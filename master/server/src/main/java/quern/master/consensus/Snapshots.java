package quern.master.consensus;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.server.storage.RaftStorageDirectory;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.SnapshotRetentionPolicy;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.impl.FileListSnapshotInfo;
import org.apache.ratis.util.MD5FileUtil;
import org.jspecify.annotations.Nullable;
import quern.common.io.DurableFiles;
import quern.common.io.FileTrees;
import quern.master.journal.RocksJournal;

/**
 * The snapshots in Ratis's storage: RocksDB checkpoints, each in a directory named TERM_INDEX. They share their large
 * files with the live tables, so taking one costs the same however many files the store has.
 */
final class Snapshots implements StateMachineStorage {
    /** What a group is founded with. It comes before any term, and every newcomer is sent it or a later one. */
    static final TermIndex FIRST = TermIndex.valueOf(0, 1);

    private static final Pattern NAME = Pattern.compile("(\\d+)_(\\d+)");

    /** The older may still be on its way to another master. */
    private static final int KEPT = 2;

    record Snapshot(Path directory, TermIndex last) {}

    private final Path root;
    private final Path published;
    private final Path arriving;
    private volatile @Nullable SnapshotInfo latest;

    Snapshots(Path ratisRoot) {
        root = ratisRoot;
        published = root.resolve(RaftStorageDirectory.STATE_MACHINE_DIR_NAME);
        arriving = root.resolve(RaftStorageDirectory.TMP_DIR_NAME);
    }

    Optional<Snapshot> newest() throws IOException {
        return newestFirst().stream().findFirst();
    }

    private List<Snapshot> newestFirst() throws IOException {
        List<Snapshot> found = new ArrayList<>();
        for (Path directory : FileTrees.list(published)) {
            Matcher name = NAME.matcher(directory.getFileName().toString());
            if (name.matches()) {
                found.add(new Snapshot(
                        directory, TermIndex.valueOf(Long.parseLong(name.group(1)), Long.parseLong(name.group(2)))));
            }
        }
        found.sort(Comparator.comparing(Snapshot::last).reversed());
        return found;
    }

    void take(RocksJournal tables, TermIndex last) throws IOException {
        Path unfinished = root.resolve("taking");
        FileTrees.delete(unfinished);
        DurableFiles.createDirectories(published);
        tables.checkpoint(unfinished);
        DurableFiles.move(unfinished, published.resolve(last.getTerm() + "_" + last.getIndex()));
        refresh();
    }

    /** Ratis syncs nothing of a snapshot that it receives. Call this before it puts one in the place of the rest. */
    void syncArrivals() throws IOException {
        DurableFiles.syncTree(arriving);
    }

    /** Ratis moves the snapshots aside before it puts an arrival in their place. This undoes or ends that, after a crash. */
    void settle() throws IOException {
        for (Path aside : FileTrees.list(root)) {
            if (aside.getFileName().toString().startsWith(published.getFileName() + ".tmp")) {
                if (Files.exists(published)) {
                    FileTrees.delete(aside);
                } else {
                    DurableFiles.move(aside, published);
                }
            }
        }
    }

    /** Makes the newest snapshot on the disk the one that Ratis sees. */
    Optional<Snapshot> refresh() throws IOException {
        Optional<Snapshot> newest = newest();
        if (newest.isPresent()) {
            DurableFiles.sync(root);
            List<FileInfo> files = FileTrees.list(newest.get().directory()).stream()
                    .filter(file -> !file.toString().endsWith(MD5FileUtil.MD5_SUFFIX))
                    .map(file -> new FileInfo(file, null))
                    .toList();
            latest = new FileListSnapshotInfo(files, newest.get().last());
        }
        return newest;
    }

    @Override
    public void init(RaftStorage storage) throws IOException {
        FileTrees.delete(arriving);
    }

    @Override
    public @Nullable SnapshotInfo getLatestSnapshot() {
        return latest;
    }

    @Override
    public void format() {}

    @Override
    public void cleanupOldSnapshots(SnapshotRetentionPolicy policy) throws IOException {
        for (Snapshot old : newestFirst().stream().skip(KEPT).toList()) {
            FileTrees.delete(old.directory());
        }
    }
}
