package quern.master.web.hdfs;

import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import quern.common.cluster.MasterClient;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.settings.StoreSettings;
import quern.common.store.FileProtocol.ListDirectory;
import quern.common.store.FileProtocol.MakeDirectory;
import quern.common.store.FileProtocol.Move;
import quern.common.store.FileProtocol.Remove;
import quern.common.store.FileProtocol.SetReplicas;
import quern.common.store.FileProtocol.Stat;
import quern.common.store.FileStatus;
import quern.common.store.client.StoreTree;
import quern.master.namespace.StorePath;
import quern.master.web.http.Exchange;
import quern.master.web.http.HttpError;

/** The operations that change the namespace. As in HDFS, several answer false where one would expect an error. */
final class Changes {
    private final MasterClient master;
    private final StoreTree tree;

    Changes(MasterClient master) {
        this.master = master;
        tree = new StoreTree(master);
    }

    void makeDirectories(Exchange exchange, StorePath path) throws IOException {
        master.call(new MakeDirectory(path.toString()));
        answer(exchange, true);
    }

    void rename(Exchange exchange, StorePath from) throws IOException {
        StorePath to = StorePath.parse(exchange.query("destination")
                .orElseThrow(() -> new HttpError(400, "RENAME needs the parameter 'destination'.")));
        String options = exchange.query("renameoptions").orElse("").toUpperCase(Locale.ROOT);
        if (options.isEmpty()) {
            answer(exchange, tryToMove(from, to));
        } else {
            master.call(
                    new Move(from.toString(), to.toString(), options.contains("OVERWRITE") && mayReplace(from, to)));
            answer(exchange, true);
        }
    }

    private boolean tryToMove(StorePath from, StorePath to) {
        if (from.isRoot()) {
            return false;
        }
        boolean into = tree.find(to.toString()).filter(FileStatus::directory).isPresent();
        String target = into ? StoreTree.child(to.toString(), from.name()) : to.toString();
        if (target.equals(from.toString())) {
            return tree.find(target).isPresent();
        }
        try {
            master.call(new Move(from.toString(), target, false));
            return true;
        } catch (QuernException e) {
            return switch (e.code()) {
                case NOT_FOUND, ALREADY_EXISTS, INVALID -> false;
                default -> throw e;
            };
        }
    }

    /** A file may replace a file, and a directory an empty one. False if there is nothing to replace. */
    private boolean mayReplace(StorePath from, StorePath to) {
        Optional<FileStatus> replaced = tree.find(to.toString());
        if (replaced.isEmpty()) {
            return false;
        }
        boolean directory = replaced.get().directory();
        if (master.call(new Stat(from.toString())).directory() != directory) {
            throw HadoopError.refused(from + " cannot replace " + to + ": one is a file, and the other a directory.");
        }
        if (directory
                && !master.call(new ListDirectory(to.toString(), "")).entries().isEmpty()) {
            throw HadoopError.notEmpty(to + " is not empty, so it cannot be replaced.");
        }
        return true;
    }

    void delete(Exchange exchange, StorePath path) throws IOException {
        boolean recursive = exchange.flag("recursive", false);
        answer(exchange, !path.isRoot() && tryToRemove(path, recursive));
    }

    private boolean tryToRemove(StorePath path, boolean recursive) {
        try {
            master.call(new Remove(path.toString(), recursive, false));
            return true;
        } catch (QuernException e) {
            if (e.code() == ErrorCode.NOT_FOUND) {
                return false;
            }
            throw e.code() == ErrorCode.INVALID
                    ? HadoopError.notEmpty(path + " is non empty. Add recursive=true to delete all that it holds.")
                    : e;
        }
    }

    void setReplication(Exchange exchange, StorePath path) throws IOException {
        int replicas = replication(exchange);
        boolean isFile =
                tree.find(path.toString()).filter(found -> !found.directory()).isPresent();
        if (isFile) {
            master.call(new SetReplicas(path.toString(), replicas));
        }
        answer(exchange, isFile);
    }

    /** 0 for the cluster's default. */
    static int replication(Exchange exchange) {
        long replicas = exchange.number("replication", 0);
        if (replicas > StoreSettings.MAX_REPLICAS) {
            throw new HttpError(400, "The parameter 'replication' may be " + StoreSettings.MAX_REPLICAS + " at most.");
        }
        return (int) replicas;
    }

    /** The store keeps no owners, modes or access times, but tools that set them in passing should not fail for it. */
    void ignoreAttribute(Exchange exchange, StorePath path) throws IOException {
        master.call(new Stat(path.toString()));
        exchange.sendEmpty(200);
    }

    private static void answer(Exchange exchange, boolean done) throws IOException {
        exchange.json(Map.of("boolean", done));
    }
}
