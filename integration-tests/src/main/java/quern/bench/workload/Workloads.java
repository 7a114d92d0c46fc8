package quern.bench.workload;

import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every workload by its name, in an order that starts few clusters. */
public final class Workloads {
    /** These are meant for a smaller size than the rest. */
    public static final Set<String> ONLY_BY_NAME = Set.of("shapes", "interfaces");

    private final Map<String, Workload> byName = new LinkedHashMap<>();
    private final Referee referee = new Referee();
    private @Nullable Faults faults;

    private interface ContestPlan {
        Contest make(Context context) throws IOException;
    }

    public Workloads() {
        contest("wordcount", Contests::wordCount);
        contest("wordcount-jar", Contests::wordCountFromJar);
        contest("sort", Contests::sort);
        contest("grep", Contests::grep);
        contest("urlcount", Contests::urlCount);
        contest("reverselinks", Contests::reverseLinks);
        contest("index", Contests::index);
        contest("termvector", Contests::termVector);
        contest("count", Contests::count);
        contest("count-json", Contests::countJson);
        contest("join", Contests::join);
        contest("tiny", _ -> Contests.tiny());
        contest("streaming", Contests::streaming);
        contest("pagerank", Contests::pageRank);
        byName.put("small-put", SmallFiles::putAndCount);
        byName.put("small-create", SmallFiles::createAndRename);
        byName.put("put", Transfers::put);
        byName.put("get", Transfers::get);
        byName.put("http", context -> new HttpTransfers(context).run());
        alone("shapes", context -> new Shapes(context).run());
        alone("interfaces", context -> new Interfaces(context).run());
        alone("tls", Encryption::run);
        byName.put("tiny-command", context -> new Footprint(context).tinyCommand());
        byName.put("cold-start", context -> new Footprint(context).coldStart());
        byName.put("idle-memory", context -> new Footprint(context).idleMemory());
        alone("one-key", context -> new TightMemory(context).oneKey());
        alone("distinct-keys", context -> new TightMemory(context).distinctKeys());
        alone("large-sort", context -> new TightMemory(context).largeSort());
        alone("killed", context -> faults(context).killed());
        alone("slow", context -> faults(context).slow());
        alone("slow-no-backups", context -> faults(context).slowWithoutBackups());
        alone("frozen", context -> faults(context).frozen());
        alone("metadata", MasterGroup::metadata);
        alone("leader-killed", MasterGroup::leaderKilled);
        alone("leader-frozen", MasterGroup::leaderFrozen);
        alone("million-files", context -> OwnMain.run("quern.bench.scale.MillionFiles", context));
        alone("scheduler", context -> OwnMain.run("quern.bench.scale.SchedulerScale", context));
    }

    public Map<String, Workload> byName() {
        return Collections.unmodifiableMap(byName);
    }

    private void contest(String name, ContestPlan plan) {
        byName.put(name, context -> referee.hold(name, plan.make(context), context));
    }

    /** A workload that has no peer, and may need the memory and disk that they hold. */
    private void alone(String name, Workload workload) {
        byName.put(name, context -> {
            context.systems().stopPeers();
            workload.run(context);
        });
    }

    /** The faults share one cluster and one healthy time, unless a failure has ended that cluster. */
    private Faults faults(Context context) throws IOException {
        if (faults == null || !faults.isRunning()) {
            faults = new Faults(context);
        }
        return faults;
    }
}
