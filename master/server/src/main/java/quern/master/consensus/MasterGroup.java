package quern.master.consensus;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.Masters;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Address;
import quern.common.rpc.Call;
import quern.common.rpc.Done;
import quern.common.rpc.Network;
import quern.common.rpc.Routes;
import quern.common.settings.Settings;
import quern.master.consensus.GroupProtocol.GetStanding;
import quern.master.consensus.GroupProtocol.Holding;
import quern.master.consensus.GroupProtocol.JoinGroup;
import quern.master.consensus.GroupProtocol.Kind;
import quern.master.consensus.GroupProtocol.RaftMessage;
import quern.master.consensus.GroupProtocol.Standing;
import quern.master.journal.MasterDirectory;

/** This master's place among several: it founds the group or joins it, votes, and knows who leads. */
public final class MasterGroup implements AutoCloseable {
    /** Fewer would acknowledge changes that the loss of one master could strand. */
    public static final int MIN_MEMBERS = 3;

    private static final Logger LOG = LoggerFactory.getLogger(MasterGroup.class);
    private static final long ENROL_MILLIS = 100;

    /** Masters that start together wait for each other briefly, and that is no news. */
    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Network network;
    private final GroupDirectory directory;
    private final Address self;
    private final List<Address> listed;
    private final Settings settings;
    private final Peers peers;
    private final CompletableFuture<QuernException> failure = new CompletableFuture<>();
    private final ScheduledExecutorService enrolment = thread("enrolment");
    private final ExecutorService admissions = thread("admissions");
    private final ExecutorService votes = thread("votes");

    /** One thread, since Ratis takes a leader's entries and snapshots one call at a time. */
    private final ExecutorService entries = thread("entries");

    private volatile Holding holding;
    private volatile @Nullable Voter voter;
    private volatile String obstacle = "it is starting.";
    private volatile boolean closing;
    private long obstacleSinceNanos;
    private boolean obstacleLogged;

    public MasterGroup(Network network, MasterDirectory dir, Address self, List<Address> masters, Settings settings)
            throws IOException {
        this.network = network;
        this.self = self;
        this.settings = settings;
        directory = new GroupDirectory(dir);
        peers = new Peers(network);
        listed = sorted(masters.stream());
        holding = directory.holding();
        if (holding == Holding.GROUP_STATE) {
            startVoter();
        }
    }

    private static ScheduledExecutorService thread(String name) {
        return Executors.newSingleThreadScheduledExecutor(
                Thread.ofPlatform().name(name).daemon().factory());
    }

    /** Adds the requests that masters make of each other, and begins to look for them. */
    public void start(Routes routes) {
        routes.on(RaftMessage.class, this::receive)
                .answer(GetStanding.class, _ -> standing())
                .on(JoinGroup.class, admissions, (newcomer, call) -> {
                    Admission.admit(running(), peers, newcomer);
                    call.reply(Done.DONE);
                });
        enrolment.scheduleWithFixedDelay(this::enrol, 0, ENROL_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void receive(RaftMessage message, Call<Done> call) {
        Voter recipient = running();
        (message.kind() == Kind.REQUEST_VOTE ? votes : entries).execute(() -> {
            try {
                recipient.receive(message, call);
            } catch (IOException | RuntimeException e) {
                call.fail(QuernException.from(e));
            }
        });
    }

    private Optional<Voter> voter() {
        return Optional.ofNullable(voter);
    }

    private Voter running() {
        return voter().filter(_ -> !closing)
                .orElseThrow(() ->
                        new QuernException(ErrorCode.UNAVAILABLE, "The master at " + self + " is in no group now."));
    }

    /** The voter, once enough masters have joined. */
    private Optional<Voter> inWholeGroup() {
        return voter().filter(running -> running.isMember() && running.members().size() >= MIN_MEMBERS);
    }

    private Standing standing() {
        boolean filled = voter().filter(Voter::holdsState).isPresent();
        boolean founding = holding == Holding.GROUP_STATE
                && voter().map(running ->
                                running.isMember() && running.members().size() == 1)
                        .orElse(true);
        return new Standing(filled ? Holding.GROUP_STATE : holding, founding, listed, leader());
    }

    private Voter startVoter() throws IOException {
        Voter started = new Voter(network, directory, self, settings, failure);
        voter = started;
        return started;
    }

    private void stopVoter() throws IOException {
        Voter stopped = voter;
        voter = null;
        if (stopped != null) {
            stopped.close();
        }
    }

    private void enrol() {
        try {
            if (!voter().map(Voter::isAlive).orElse(true)) {
                throw new QuernException(
                        ErrorCode.STALE,
                        "The master at " + self + " is out of the group: another has replaced it, or an error above"
                                + " stopped it. To bring it back, move " + directory.root() + " away and start it.");
            }
            if (!isVoting()) {
                foundOrJoin();
            }
        } catch (IOException | RuntimeException e) {
            if (!closing) {
                failure.complete(QuernException.from(e));
                enrolment.shutdown();
            }
        }
    }

    private void foundOrJoin() throws IOException {
        if (voter == null && holding == Holding.NOTHING && !listed.getFirst().equals(self)) {
            // It will hardly be the founder, so Ratis may as well load while that one starts.
            startVoter();
        }
        Map<Address, Standing> standings = peers.standings(listed);
        standings.put(self, standing());
        Optional<Address> leader = standings.values().stream()
                .map(Standing::leader)
                .filter(Objects::nonNull)
                .findAny();
        if (leader.isPresent() && holding != Holding.OWN_JOURNAL) {
            join(leader.get(), voter == null ? startVoter() : running());
            return;
        }
        Optional<String> reason = Founding.obstacle(self, listed, standings);
        if (reason.isPresent()) {
            waitBecause(reason.get());
            return;
        }
        stopVoter();
        directory.found(self);
        holding = Holding.GROUP_STATE;
        startVoter();
        LOG.info("This master has started the group of {}.", Address.join(listed));
    }

    private void join(Address leader, Voter newcomer) {
        try {
            peers.join(leader, new JoinGroup(newcomer.id(), self, listed));
        } catch (QuernException e) {
            waitBecause("it has asked " + leader + " to take it in. " + e.getMessage());
        }
    }

    private void waitBecause(String reason) {
        if (!reason.equals(obstacle)) {
            obstacle = reason;
            obstacleSinceNanos = System.nanoTime();
            obstacleLogged = false;
        } else if (!obstacleLogged && System.nanoTime() - obstacleSinceNanos > QUIET_NANOS) {
            obstacleLogged = true;
            LOG.info("This master is in no group yet: {}", reason);
        }
    }

    /** Completes if this master can no longer take part. */
    public CompletableFuture<QuernException> failure() {
        return failure;
    }

    /** A journal for the present term, if this master leads a whole group in it. */
    public Optional<TermJournal> lead() {
        return inWholeGroup()
                .filter(_ -> !failure.isDone())
                .map(running -> new TermJournal(running, running.term()))
                .filter(TermJournal::isCurrent);
    }

    private boolean isVoting() {
        return voter().filter(Voter::isMember).isPresent();
    }

    private @Nullable Address leader() {
        return voter().map(Voter::leader).orElse(null);
    }

    private List<Address> members() {
        return inWholeGroup()
                .map(running -> sorted(running.members().stream().map(Voter::addressOf)))
                .orElse(listed);
    }

    private static List<Address> sorted(Stream<Address> masters) {
        return masters.sorted(Comparator.comparing(Address::toString)).toList();
    }

    public Masters describe(ClusterStatus.Master own) {
        return new Masters(own, leader(), voter().map(Voter::term).orElse(0L), members(), isVoting());
    }

    /** For the leader: what each other member says of itself, or nothing if it is down or does not follow. */
    public CompletableFuture<Map<Address, Optional<ClusterStatus.Master>>> survey() {
        return peers.survey(members(), self, this::hasHeardFrom);
    }

    private boolean hasHeardFrom(Address member) {
        return voter().filter(running -> running.hasHeardFrom(member)).isPresent();
    }

    /** If this master leads and a majority remains without it, spares the others the wait for an election. */
    public void handOver() {
        List<Address> members = members();
        Set<Address> remaining = peers.standings(
                        members.stream().filter(this::hasHeardFrom).toList())
                .keySet();
        try {
            if (2 * remaining.size() > members.size() && running().handOverTo(remaining)) {
                LOG.info("This master has handed over to {}.", leader());
            }
        } catch (IOException | QuernException e) {
            LOG.info("This master could not hand over, so the others will hold an election: {}", e.getMessage());
        }
    }

    /** Why this master serves no request now. */
    public QuernException refusal() {
        Address leader = leader();
        String reason;
        if (!isVoting()) {
            reason = "is in no group yet: " + obstacle;
        } else if (leader == null) {
            reason = "has no leader. A majority of the masters (" + Address.join(members())
                    + ") must be running and able to reach each other.";
        } else if (!leader.equals(self)) {
            reason = "follows " + leader + ".";
        } else if (inWholeGroup().isEmpty()) {
            reason = "waits for all of " + Address.join(listed) + " to join it.";
        } else {
            reason = "is taking over.";
        }
        return new QuernException(ErrorCode.NOT_LEADER, "The master at " + self + " " + reason);
    }

    @Override
    public void close() throws IOException {
        closing = true;
        enrolment.shutdownNow();
        enrolment.close();
        admissions.shutdownNow();
        votes.close();
        entries.close();
        stopVoter();
    }
}
