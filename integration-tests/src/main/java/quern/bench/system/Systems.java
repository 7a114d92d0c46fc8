package quern.bench.system;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Starts each system when it is first needed, and keeps it for as long as workloads want it the same way. */
public final class Systems implements AutoCloseable {
    private final Workspace workspace;
    private final List<String> settings;
    private List<String> quernOptions = List.of();
    private boolean hdfsSynced;
    private @Nullable QuernCluster quern;
    private @Nullable Hdfs hdfs;
    private @Nullable Spark spark;

    /** The settings, each KEY=VALUE, apply to every Quern cluster. */
    public Systems(Workspace workspace, List<String> settings) {
        this.workspace = workspace;
        this.settings = settings;
    }

    public QuernCluster quern() throws IOException {
        return quern(3, "1GiB");
    }

    public QuernCluster quernWithMasters(int masters) throws IOException {
        return quern(3, "1GiB", "--masters", Integer.toString(masters));
    }

    public QuernCluster quernWithTls() throws IOException {
        return quern(3, "1GiB", "--set", "tls=always");
    }

    public QuernCluster quern(int nodes, String runnerMemory, String... more) throws IOException {
        List<String> options =
                new ArrayList<>(List.of("--nodes", Integer.toString(nodes), "--set", "runner-memory=" + runnerMemory));
        settings.forEach(setting -> options.addAll(List.of("--set", setting)));
        options.addAll(List.of(more));
        if (quern == null || !options.equals(quernOptions)) {
            stopQuern();
            quern = new QuernCluster(workspace, options);
            quernOptions = options;
        }
        return quern;
    }

    public Hdfs hdfs(boolean synced) throws IOException {
        if (hdfs == null || synced != hdfsSynced) {
            stopPeers();
            hdfs = new Hdfs(workspace, synced);
            hdfsSynced = synced;
        }
        return hdfs;
    }

    public Spark spark() throws IOException {
        Hdfs unsynced = hdfs(false);
        if (spark == null) {
            spark = new Spark(workspace, unsynced);
        }
        return spark;
    }

    public void stopQuern() {
        if (quern != null) {
            quern.close();
            quern = null;
        }
    }

    public void stopPeers() throws IOException {
        if (spark != null) {
            spark.close();
            spark = null;
        }
        if (hdfs != null) {
            hdfs.close();
            hdfs = null;
        }
    }

    @Override
    public void close() throws IOException {
        stopQuern();
        stopPeers();
    }
}
