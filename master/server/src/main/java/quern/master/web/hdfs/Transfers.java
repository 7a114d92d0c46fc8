package quern.master.web.hdfs;

import java.io.IOException;
import java.nio.channels.ReadableByteChannel;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import quern.common.store.FileProtocol.Stat;
import quern.common.store.FileStatus;
import quern.common.store.LocatedFile;
import quern.common.store.WriteProtocol.Mode;
import quern.common.store.client.StoreTree;
import quern.common.store.client.StoreWrite;
import quern.master.namespace.StorePath;
import quern.master.web.http.Clients;
import quern.master.web.http.Exchange;
import quern.master.web.http.HttpError;

/**
 * The operations that carry a file's bytes. Where HDFS sends the client on to a data node, this sends it back here with
 * {@code data=true}, so one port is all that a client has to reach.
 */
final class Transfers {
    private final Clients clients;
    private final StoreTree tree;
    private final Blocks blocks;

    Transfers(Clients clients) {
        this.clients = clients;
        tree = new StoreTree(clients.master());
        blocks = new Blocks(clients.master());
    }

    /** Answers with no redirect, after which fsspec would take an error for the file's content. */
    void open(Exchange exchange, StorePath path) throws IOException {
        LocatedFile file = blocks.locate(path);
        long offset = exchange.number("offset", 0);
        if (offset > file.size()) {
            throw HadoopError.pastEnd(
                    path + " has " + file.size() + " bytes, so offset " + offset + " is past its end.");
        }
        if (exchange.flag("noredirect", false) && !isSecondStep(exchange)) {
            redirect(exchange);
            return;
        }
        long length = Math.min(exchange.number("length", Long.MAX_VALUE), file.size() - offset);
        try (ReadableByteChannel source = clients.store().open(file, offset, length)) {
            exchange.download(path.name(), source, length);
        }
    }

    void create(Exchange exchange, StorePath path) throws IOException {
        if (exchange.header("Content-Range").isPresent()) {
            throw new HttpError(400, "An upload cannot be resumed. Send the whole file, with no Content-Range.");
        }
        boolean overwrite = exchange.flag("overwrite", false)
                || exchange.query("createflag")
                        .orElse("")
                        .toUpperCase(Locale.ROOT)
                        .contains("OVERWRITE");
        boolean makeParents = exchange.flag("createparent", true);
        Runnable check = () -> checkCreatable(path, overwrite, makeParents);
        int replicas = Changes.replication(exchange);
        check.run();
        if (isSecondStep(exchange)) {
            store(exchange, path, replicas, overwrite ? Mode.REPLACE : Mode.CREATE, check);
            exchange.sendEmpty(201);
        } else {
            redirect(exchange);
        }
    }

    private void checkCreatable(StorePath path, boolean overwrite, boolean makeParents) {
        Optional<FileStatus> existing = tree.find(path.toString());
        if (existing.isEmpty()) {
            checkDirectory(path.parent(), makeParents);
        } else if (existing.get().directory()) {
            throw HadoopError.exists(path + " already exists as a directory.");
        } else if (!overwrite) {
            throw HadoopError.exists(path + " already exists. Add overwrite=true to replace it.");
        }
    }

    private void checkDirectory(StorePath directory, boolean mayBeMissing) {
        Optional<FileStatus> found = tree.find(directory.toString());
        if (found.isEmpty() && !mayBeMissing) {
            throw new HttpError(404, "The directory " + directory + " does not exist.");
        } else if (found.isEmpty()) {
            checkDirectory(directory.parent(), true);
        } else if (!found.get().directory()) {
            throw HadoopError.parentIsFile(directory.toString());
        }
    }

    void append(Exchange exchange, StorePath path) throws IOException {
        int replicas = existingFile(path).replicas();
        if (isSecondStep(exchange)) {
            store(exchange, path, replicas, Mode.APPEND, () -> existingFile(path));
            exchange.sendEmpty(200);
        } else {
            redirect(exchange);
        }
    }

    private FileStatus existingFile(StorePath path) {
        FileStatus file = clients.master().call(new Stat(path.toString()));
        if (file.directory()) {
            throw HadoopError.notAFile(file.path());
        }
        return file;
    }

    /** Publishes only a body that arrived whole. The checks run again first, since an upload may take hours. */
    private void store(Exchange exchange, StorePath path, int replicas, Mode mode, Runnable check) throws IOException {
        ReadableByteChannel body = exchange.upload();
        try (StoreWrite write = clients.store().beginWrite(replicas, 0)) {
            write.copy("", body, exchange.declaredLength(), _ -> {});
            exchange.checkAccess();
            check.run();
            write.publish(path.toString(), mode);
        }
    }

    private static boolean isSecondStep(Exchange exchange) {
        return exchange.flag("data", false);
    }

    /** A token in the query stays there, as fsspec needs. One in a header is not copied into a URL, which gets logged. */
    private static void redirect(Exchange exchange) throws IOException {
        String location = exchange.url().replaceFirst("\\?", "?data=true&");
        if (exchange.flag("noredirect", false)) {
            exchange.json(Map.of("Location", location));
        } else {
            exchange.setHeader("Location", location);
            exchange.sendEmpty(307);
        }
    }
}
