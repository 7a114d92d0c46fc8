package quern.master.membership;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.cluster.ClusterStatus.Dir;
import quern.common.cluster.ClusterStatus.DirState;
import quern.common.cluster.NodeRef;
import quern.common.cluster.Reachability.ReportReach;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Call;
import quern.common.rpc.Done;
import quern.common.settings.Settings;
import quern.common.settings.StoreSettings;
import quern.common.store.NodeProtocol.Join;
import quern.master.history.History;
import quern.master.journal.Table;
import quern.master.journal.Tables;
import quern.master.loop.Steps;
import quern.master.membership.Member.Duty;
import quern.master.membership.Member.Presence;

/** The cluster's nodes: who they are, which is journaled, and how they are, which they report. */
public final class Members {
    private static final long SLOW_MILLIS = 30_000;

    private static final Logger LOG = LoggerFactory.getLogger(Members.class);
    private static final Table<Stored> TABLE = new Table<>('m', Stored.class);

    record Stored(
            NodeRef node,
            Duty duty,
            List<String> paths,
            @Nullable Map<String, String> mounts) {}

    private final History history;
    private final Uptime uptime;
    private final long timeoutMillis;
    private final long repairDelayMillis;
    private final long chunkBytes;
    private final Map<String, Member> byId = new TreeMap<>();

    /** Members from before this master's start that have neither reported nor been given up on. */
    private final Set<Member> awaited = new LinkedHashSet<>();

    private final List<Runnable> deferred = new ArrayList<>();
    private @Nullable List<Member> takingChunks;
    private boolean takingOnSeveralRacks;
    private boolean warmingUp;
    private Runnable watcher = () -> {};

    public Members(History history, Uptime uptime, Settings settings) {
        this.history = history;
        this.uptime = uptime;
        timeoutMillis = settings.get(StoreSettings.NODE_TIMEOUT).toMillis();
        repairDelayMillis =
                Math.max(timeoutMillis, settings.get(StoreSettings.REPAIR_DELAY).toMillis());
        chunkBytes = settings.get(StoreSettings.CHUNK_SIZE);
    }

    public void load(Tables tables) {
        tables.scan(TABLE, (id, stored) -> {
            Member member = new Member(stored.node(), stored.duty(), stored.paths());
            member.mounts = Objects.requireNonNullElse(stored.mounts(), Map.of());
            byId.put(id, member);
        });
        all().stream().filter(member -> member.duty != Duty.DRAINED).forEach(awaited::add);
        warmingUp = !awaited.isEmpty();
    }

    /** Tells the watcher of every change that bears on where chunks should be. */
    public void watch(Runnable onChange) {
        watcher = onChange;
    }

    public Collection<Member> all() {
        return byId.values();
    }

    public @Nullable Member find(String id) {
        return byId.get(id);
    }

    /** The one member that an operator means by an id, the start of one, or an address. */
    public Member named(String name) {
        List<Member> matches = byId.containsKey(name)
                ? List.of(byId.get(name))
                : all().stream()
                        .filter(member -> member.id().startsWith(name)
                                || member.ref.address().toString().equals(name))
                        .toList();
        if (matches.isEmpty() || name.isEmpty()) {
            throw new QuernException(
                    ErrorCode.NOT_FOUND, "There is no node '" + name + "'. 'quern status' lists them.");
        }
        if (matches.size() > 1) {
            throw new QuernException(
                    ErrorCode.INVALID,
                    "'" + name + "' could be any of these nodes: "
                            + matches.stream().map(Member::id).collect(Collectors.joining(", ")) + ".");
        }
        return matches.getFirst();
    }

    public List<Member> takingChunks() {
        if (takingChunks == null) {
            takingChunks = all().stream().filter(Member::takesChunks).toList();
            takingOnSeveralRacks = PlacementPolicy.racks(takingChunks) > 1;
        }
        return takingChunks;
    }

    public void noteSlow(String id) {
        Member member = find(id);
        if (member != null) {
            member.slowUntil = uptime.millis() + SLOW_MILLIS;
        }
    }

    /** Leaves out the nodes that were slow of late, unless that would cost a chunk a replica or its second rack. */
    public List<Member> preferQuick(List<Member> candidates, int replicas) {
        List<Member> quick = candidates.stream()
                .filter(member -> member.slowUntil <= uptime.millis())
                .toList();
        return quick.size() >= replicas && PlacementPolicy.racks(quick) == PlacementPolicy.racks(candidates)
                ? quick
                : candidates;
    }

    public boolean canSpreadOverRacks() {
        return !takingChunks().isEmpty() && takingOnSeveralRacks;
    }

    public Member join(Join join, long connection) {
        Member member = byId.get(join.node().id());
        if (member == null) {
            all().forEach(other -> EmptiedDirectories.checkMounted(join, other));
        }
        Map<String, String> mounts = new TreeMap<>(member == null ? Map.of() : member.mounts);
        mounts.putAll(join.mounts());
        List<String> paths = join.dirs().stream().map(Dir::path).toList();
        if (member == null
                || !member.ref.equals(join.node())
                || !member.paths.equals(paths)
                || !member.mounts.equals(mounts)) {
            member = byId.computeIfAbsent(join.node().id(), _ -> new Member(join.node(), Duty.SERVING, paths));
            member.ref = join.node();
            member.paths = paths;
            member.mounts = mounts;
            save(member);
        }
        member.version = join.version();
        member.pid = join.pid();
        member.reachWarning = null;
        heard(member, connection);
        updateDisks(member, join.dirs());
        return member;
    }

    public void heard(Member member, long connection) {
        member.heardAt = uptime.millis();
        member.connection = connection;
        setPresence(member, Presence.PRESENT);
    }

    public void updateDisks(Member member, List<Dir> dirs) {
        List<Dir> online =
                dirs.stream().filter(dir -> dir.state() == DirState.ONLINE).toList();
        member.dirs = List.copyOf(dirs);
        member.freeBytes = online.stream().mapToLong(Dir::free).sum();
        if (member.hasRoom != online.stream().anyMatch(dir -> dir.free() >= chunkBytes)) {
            member.hasRoom = !member.hasRoom;
            changed();
        }
    }

    public Done noteReach(ReportReach report) {
        named(report.node()).reachWarning = report.warning();
        return Done.DONE;
    }

    /** The member has listed all its replicas. */
    public void reported(Member member) {
        member.hasReported = true;
        awaited.remove(member);
        changed();
        endWarmUpIfDue();
        retryDeferred();
    }

    public void disconnected(long connection) {
        for (Member member : all()) {
            if (member.isPresent() && member.connection == connection) {
                setPresence(member, Presence.AWAY);
            }
        }
    }

    public void assign(Member member, Duty duty) {
        member.duty = duty;
        save(member);
    }

    public void forget(Member member) {
        byId.remove(member.id());
        awaited.remove(member);
        history.delete(TABLE, member.id());
        changed();
    }

    /** Whether the master has just started, and nodes that are running may not have been heard yet. */
    public boolean isWarmingUp() {
        return warmingUp;
    }

    /** Whether a node that may only be restarting holds replicas of which this master knows nothing. */
    public boolean awaitsReports() {
        return !awaited.isEmpty();
    }

    /** Puts a call off until another node has reported or the warm-up is over. */
    public void defer(Call<?> call, Runnable retry) {
        deferred.add(Steps.forCall(call, retry));
    }

    /** Points out nodes that others cannot reach, and new nodes in the emptied directories of absent ones. */
    public List<String> warnings() {
        Stream<String> unreachable = all().stream()
                .filter(Member::isPresent)
                .map(member -> member.reachWarning)
                .filter(Objects::nonNull);
        return Stream.concat(unreachable, EmptiedDirectories.warnings(all()).stream())
                .toList();
    }

    public void tick() {
        for (Member member : all()) {
            long silence = uptime.millis() - member.heardAt;
            if (silence > repairDelayMillis) {
                awaited.remove(member);
                setPresence(member, Presence.GONE);
            } else if (silence > timeoutMillis) {
                setPresence(member, Presence.AWAY);
            }
        }
        endWarmUpIfDue();
    }

    private void endWarmUpIfDue() {
        if (warmingUp
                && (awaited.isEmpty()
                        || (uptime.millis() > timeoutMillis && awaited.stream().noneMatch(Member::isPresent)))) {
            warmingUp = false;
            changed();
            retryDeferred();
        }
    }

    private void retryDeferred() {
        List<Runnable> retries = List.copyOf(deferred);
        deferred.clear();
        retries.forEach(Runnable::run);
    }

    private void setPresence(Member member, Presence presence) {
        if (member.presence != presence) {
            LOG.info(
                    "Node {} at {} is {}",
                    member.id(),
                    member.ref.address(),
                    presence.name().toLowerCase(Locale.ROOT));
            member.presence = presence;
            changed();
        }
    }

    private void save(Member member) {
        history.put(TABLE, member.id(), new Stored(member.ref, member.duty, member.paths, member.mounts));
        changed();
    }

    private void changed() {
        takingChunks = null;
        watcher.run();
    }
}
