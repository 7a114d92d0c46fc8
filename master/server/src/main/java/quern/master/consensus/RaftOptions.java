package quern.master.consensus;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.RaftServerConfigKeys.Log;
import org.apache.ratis.server.RaftServerConfigKeys.Rpc;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;
import quern.common.settings.Settings;
import quern.common.settings.StoreSettings;

/** Where Quern departs from Ratis's defaults. Those that it keeps include pre-votes, and a sync before each answer. */
final class RaftOptions {
    /** Holds the largest entry, and fits a frame's payload. */
    static final SizeInBytes MAX_MESSAGE = SizeInBytes.valueOf(2L * Entries.MAX_PART_BYTES);

    private RaftOptions() {}

    static RaftProperties of(Path storage, Settings settings) {
        RaftProperties options = new RaftProperties();
        RaftConfigKeys.Rpc.setType(options, new RaftTransport.Type());
        RaftServerConfigKeys.setStorageDir(options, List.of(storage.toFile()));
        // Nothing is ever submitted twice.
        RaftServerConfigKeys.RetryCache.setExpiryTime(options, millis(5000));
        setTimeouts(options, settings.get(StoreSettings.ELECTION_TIMEOUT).toMillis());
        setLog(options, settings.get(StoreSettings.SNAPSHOT_ENTRIES));
        return options;
    }

    private static void setTimeouts(RaftProperties options, long electionMillis) {
        Rpc.setTimeoutMin(options, millis(electionMillis));
        Rpc.setTimeoutMax(options, millis(electionMillis * 3 / 2));
        // A starting master asks early. Pre-votes keep it from unseating a leader.
        Rpc.setFirstElectionTimeoutMin(options, millis(electionMillis / 5));
        Rpc.setFirstElectionTimeoutMax(options, millis(electionMillis / 2));
        Rpc.setSleepTime(options, millis(electionMillis / 10));
        // By default a leader that lost its majority stands aside for 10 s, though it may be the only one that can win.
        RaftServerConfigKeys.LeaderElection.setLeaderStepDownWaitTime(options, millis(electionMillis * 3 / 2));
        // By default a process that was frozen for a minute shuts down. It can just as well follow.
        RaftServerConfigKeys.setCloseThreshold(options, TimeDuration.valueOf(36_500, TimeUnit.DAYS));
        RaftServerConfigKeys.setStagingTimeout(options, millis(10 * electionMillis));
    }

    private static void setLog(RaftProperties options, int snapshotEntries) {
        RaftServerConfigKeys.Snapshot.setAutoTriggerEnabled(options, true);
        RaftServerConfigKeys.Snapshot.setAutoTriggerThreshold(options, snapshotEntries);
        // A dead master must not keep the log growing. One that is a little behind needs no snapshot.
        Log.setPurgeUptoSnapshotIndex(options, true);
        Log.setPurgePreservationLogNum(options, entriesKept(snapshotEntries));
        Log.setPurgeGap(options, 1);
        Log.setSegmentSizeMax(options, SizeInBytes.valueOf("4MB"));
        Log.setSegmentCacheNumMax(options, 2);
        Log.setWriteBufferSize(options, SizeInBytes.valueOf("3MB"));
        // Logging each advance of the commit index would double the syncs.
        Log.setLogMetadataEnabled(options, false);
        Log.Appender.setBufferByteLimit(options, MAX_MESSAGE);
        Log.Appender.setSnapshotChunkSizeMax(options, SizeInBytes.valueOf(Entries.MAX_PART_BYTES));
    }

    /** How much of the log before a snapshot stays. */
    static long entriesKept(long snapshotEntries) {
        return snapshotEntries / 10;
    }

    private static TimeDuration millis(long millis) {
        return TimeDuration.valueOf(Math.max(1, millis), TimeUnit.MILLISECONDS);
    }
}
