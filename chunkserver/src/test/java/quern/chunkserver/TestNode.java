package quern.chunkserver;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import quern.chunkserver.storage.Disk;
import quern.common.cluster.MasterClient;
import quern.common.cluster.NodeRef;
import quern.common.error.QuernException;
import quern.common.rpc.Address;
import quern.common.rpc.Call;
import quern.common.rpc.Listener;
import quern.common.rpc.Network;
import quern.common.rpc.Request;
import quern.common.rpc.Routes;
import quern.common.rpc.Secret;
import quern.common.settings.Settings;

/** A chunk server on a port of its own, which a test can stop or freeze. */
final class TestNode implements AutoCloseable {
    private final Network network;
    private final Listener listener;
    private final ChunkServer server;
    private final Path directory;
    private final List<Request<?>> requests = new CopyOnWriteArrayList<>();
    private volatile boolean frozen;
    private boolean closed;

    TestNode(Secret secret, Address master, List<Path> dirs, String rack, Settings settings, Disk disk) {
        network = new Network(secret);
        listener = network.bind(Address.loopback(0));
        directory = dirs.getFirst();
        Routes routes = new Routes();
        try {
            server = ChunkServer.start(
                    new MasterClient(network, master), dirs, listener.address(), rack, settings, routes, disk);
        } catch (QuernException e) {
            network.close();
            throw e;
        }
        listener.serve(routes.through(new Routes.Dispatcher() {
            @Override
            public <R> void dispatch(Request<R> request, Call<R> call) {
                if (!frozen) {
                    requests.add(request);
                    routes.dispatch(request, call);
                }
            }
        }));
    }

    ChunkServer server() {
        return server;
    }

    NodeRef ref() {
        return server.node();
    }

    String id() {
        return ref().id();
    }

    /** The files in a subdirectory of the node's first directory. */
    List<Path> files(String subdirectory) {
        try (Stream<Path> files = Files.list(directory.resolve(subdirectory))) {
            return files.sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    <Q> List<Q> received(Class<Q> type) {
        return requests.stream().filter(type::isInstance).map(type::cast).toList();
    }

    /** Keeps its connections open, and answers nothing. */
    void freeze() {
        frozen = true;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            listener.close();
            server.close();
            network.close();
        }
    }
}
