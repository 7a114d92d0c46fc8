package quern.master;

import static org.awaitility.Awaitility.await;
import static quern.master.sim.Refusals.assertRefused;

import io.netty.buffer.ByteBufUtil;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.com.google.protobuf.UnknownFieldSet;
import org.awaitility.core.ConditionFactory;
import quern.common.cluster.MasterClient;
import quern.common.cluster.Masters;
import quern.common.cluster.Masters.GetMasters;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.io.FileTrees;
import quern.common.json.Json;
import quern.common.rpc.Address;
import quern.common.rpc.Call;
import quern.common.rpc.Futures;
import quern.common.rpc.Listener;
import quern.common.rpc.Network;
import quern.common.rpc.Request;
import quern.common.rpc.Routes;
import quern.common.rpc.Secret;
import quern.common.settings.Settings;
import quern.common.store.FileProtocol.Glob;
import quern.common.store.FileProtocol.Stat;
import quern.common.store.FileStatus;
import quern.master.loop.FutureCall;

/** Masters in this process that talk over sockets. Each keeps its address across restarts, and can be cut off. */
final class TestGroup implements AutoCloseable {
    private final Secret secret = Secret.generate();
    private final Network network = new Network(secret);
    private final Settings settings;
    private final List<Seat> seats = new ArrayList<>();
    private final MasterClient client;
    private final AtomicInteger stoppingSilently = new AtomicInteger();
    private volatile Predicate<LogEntryProto> fatal = _ -> false;
    private volatile boolean struck;
    private volatile Seat favourite;

    TestGroup(Path directory, int size, Settings settings) {
        this.settings = settings;
        for (int i = 0; i < size; i++) {
            seats.add(new Seat(directory.resolve("master-" + i)));
        }
        client = MasterClient.patient(
                network, firstThree().stream().map(Seat::address).toList());
    }

    static ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(60))
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(25));
    }

    Seat seat(int number) {
        return seats.get(number);
    }

    List<Seat> firstThree() {
        return seats.subList(0, 3);
    }

    Network network() {
        return network;
    }

    /** Starts those of them that are down, and returns their leader once all vote. */
    Seat form(List<Seat> members) throws IOException {
        startAll(members);
        eventually()
                .until(() -> members.stream().map(Seat::describe).allMatch(it -> it.voting() && it.leader() != null));
        return leaderAmong(members);
    }

    /** Starts those that are down, and stops all as the leader first sends such an entry, which no other receives. */
    void stopAllAt(Predicate<LogEntryProto> entry) throws IOException {
        fatal = entry;
        startAll(firstThree());
        eventually().until(() -> struck);
        seats.parallelStream().forEach(Seat::stop);
        fatal = _ -> false;
        struck = false;
    }

    private void startAll(List<Seat> members) throws IOException {
        for (Seat seat : members) {
            if (seat.master == null) {
                seat.start(members);
            }
        }
    }

    /** Until that one is stopped or cut off, no other gets a vote, so a busy machine cannot move the lead. */
    Seat leaderAmong(List<Seat> candidates) {
        eventually().until(() -> candidates.stream().anyMatch(Seat::becomesFavourite));
        return favourite;
    }

    void letAnyAskForVotes() {
        favourite = null;
    }

    List<Seat> others(Seat seat) {
        return firstThree().stream().filter(other -> other != seat).toList();
    }

    /** Finds the leader, and waits while a busy machine has it elected anew. */
    <R> R call(Request<R> request) {
        return client.call(request);
    }

    MasterClient client() {
        return client;
    }

    List<String> paths() {
        return pathsOf(call(new Glob("/*")));
    }

    private static List<String> pathsOf(List<FileStatus> files) {
        return files.stream().map(FileStatus::path).toList();
    }

    @Override
    public void close() {
        seats.parallelStream().forEach(Seat::stop);
        network.close();
    }

    final class Seat implements Routes.Dispatcher {
        final Path dir;
        private final Listener door = network.bind(Address.loopback(0));
        private volatile Master master;
        private volatile boolean cutOff;
        private volatile boolean slowSnapshots;
        private volatile String id = "";
        private Network own;
        private boolean doorOpen;

        Seat(Path dir) {
            this.dir = dir;
        }

        Address address() {
            return door.address();
        }

        /** With no members, it is a lone master that only {@link #call} reaches. */
        void start(List<Seat> members) throws IOException {
            own = new Network(secret);
            Master.Place place = new Master.Place(
                    address(), members.stream().map(Seat::address).toList(), null);
            try {
                master = Master.start(own, dir, own.bind(Address.loopback(0)), place, settings);
            } catch (RuntimeException e) {
                own.close();
                throw e;
            }
            if (!doorOpen && !members.isEmpty()) {
                doorOpen = true;
                door.serve(master.routes().through(this));
            }
        }

        /** As in a crash, a leader hands nothing over: it finds no master to hand over to. */
        void stop() {
            loseFavour();
            Master stopping = master;
            master = null;
            if (stopping != null) {
                stoppingSilently.incrementAndGet();
                close(stopping);
                stoppingSilently.decrementAndGet();
            }
        }

        void stopInGoodOrder() {
            loseFavour();
            close(master);
            master = null;
        }

        private void close(Master stopping) {
            try {
                stopping.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            own.close();
        }

        void loseDisk() throws IOException {
            stop();
            FileTrees.delete(dir);
        }

        /** From the other masters' votes and entries. Clients still reach it. */
        void cutOff() throws IOException {
            readId();
            cutOff = true;
            loseFavour();
        }

        private void readId() throws IOException {
            id = Json.MAPPER
                    .readTree(Files.readAllBytes(dir.resolve("group/member.json")))
                    .get("id")
                    .asString();
        }

        private boolean becomesFavourite() {
            if (!leads()) {
                return false;
            }
            try {
                readId();
                favourite = this;
                // The answer shows that no other had been elected by then.
                call(new Stat("/"));
                return true;
            } catch (IOException | QuernException _) {
                loseFavour();
                return false;
            }
        }

        private void loseFavour() {
            if (favourite == this) {
                favourite = null;
            }
        }

        void receiveSnapshotsSlowly() {
            slowSnapshots = true;
        }

        void heal() {
            cutOff = false;
        }

        @Override
        public <R> void dispatch(Request<R> request, Call<R> call) {
            Master running = master;
            boolean lost = switch (request.getClass().getSimpleName()) {
                case "RaftMessage" -> isLost(request, call);
                case "GetStanding" -> stoppingSilently.get() > 0;
                default -> false;
            };
            if (running == null || lost) {
                throw new QuernException(ErrorCode.UNAVAILABLE, address() + " cannot be reached.");
            }
            if (slowSnapshots && request.toString().contains("INSTALL_SNAPSHOT")) {
                CompletableFuture.delayedExecutor(400, TimeUnit.MILLISECONDS)
                        .execute(() -> running.routes().dispatch(request, call));
            } else {
                running.routes().dispatch(request, call);
            }
        }

        private boolean isLost(Request<?> request, Call<?> call) {
            try {
                if (request.toString().contains("APPEND_ENTRIES")
                        && AppendEntriesRequestProto.parseFrom(call.payload().nioBuffer()).getEntriesList().stream()
                                .anyMatch(fatal)) {
                    struck = true;
                }
                // The first field of each of Ratis's requests names its sender.
                ByteString header = UnknownFieldSet.parseFrom(ByteBufUtil.getBytes(call.payload()))
                        .getField(1)
                        .getLengthDelimitedList()
                        .getFirst();
                String sender =
                        RaftRpcRequestProto.parseFrom(header).getRequestorId().toStringUtf8();
                Seat chosen = favourite;
                if (chosen != null
                        && !chosen.id.equals(sender)
                        && request.toString().contains("REQUEST_VOTE")) {
                    return true;
                }
                return struck || cutOff || seats.stream().anyMatch(seat -> seat.cutOff && seat.id.equals(sender));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** One try, at this master. */
        <R> CompletableFuture<R> send(Request<R> request) {
            FutureCall<R> call = new FutureCall<>(new Random().nextLong());
            master.routes().dispatch(request, call);
            return call.answer();
        }

        <R> R call(Request<R> request) {
            return Futures.await(send(request));
        }

        List<String> paths() {
            return pathsOf(call(new Glob("/*")));
        }

        Masters describe() {
            return call(new GetMasters());
        }

        boolean leads() {
            return master != null && describe().self().leader();
        }

        CompletableFuture<QuernException> failure() {
            return master.failure();
        }

        /** Waits until it refuses requests for this reason. */
        void awaitRefusal(String reason) {
            eventually()
                    .untilAsserted(() -> assertRefused(ErrorCode.NOT_LEADER, () -> call(new Stat("/")))
                            .hasMessageContaining(reason));
        }
    }
}
