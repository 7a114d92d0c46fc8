package quern.master.write;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import quern.common.cluster.ClusterStatus.Dir;
import quern.common.cluster.ClusterStatus.DirState;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.settings.Units;
import quern.common.store.FileProtocol.Usage;
import quern.master.membership.Member;
import quern.master.membership.Member.Presence;

/** Explains why a write finds too few nodes. */
final class Shortage {
    private static final int DISKS_NAMED = 10;

    private Shortage() {}

    static QuernException explain(Collection<Member> members, Set<String> excluded, int needed, Usage trash) {
        List<Member> serving = members.stream().filter(Member::isServing).toList();
        List<Member> full = serving.stream()
                .filter(member -> member.isPresent() && !member.hasRoom())
                .toList();
        long usable = serving.stream()
                .filter(member -> member.takesChunks() && !excluded.contains(member.id()))
                .count();
        long mayReturn = serving.stream()
                .filter(member -> !excluded.contains(member.id()))
                .filter(member -> member.presence() == Presence.AWAY || (member.isPresent() && !member.hasReported()))
                .count();
        if (!full.isEmpty() && usable + full.size() >= needed) {
            return new QuernException(
                    ErrorCode.NO_SPACE,
                    "The cluster is full: " + disks(full) + ". The trash holds "
                            + Units.formatSize(trash.replicatedBytes()) + " in " + trash.files()
                            + (trash.files() == 1 ? " file" : " files")
                            + ". Free space with 'quern trash --empty' or 'quern rm --purge', or add a disk.");
        }
        return new QuernException(
                usable + mayReturn >= needed ? ErrorCode.UNAVAILABLE : ErrorCode.IO,
                "A write needs " + needed + (needed == 1 ? " node" : " nodes") + ", but " + usable
                        + " of the cluster's " + serving.size() + " can take it. 'quern status' shows which are down.");
    }

    private static String disks(List<Member> full) {
        List<String> disks = new ArrayList<>();
        for (Member member : full) {
            for (Dir dir : member.status().dirs()) {
                disks.add(dir.path() + " on node " + member.id()
                        + (dir.state() == DirState.ONLINE
                                ? " has " + Units.formatSize(dir.free()) + " free"
                                : " is offline"));
            }
        }
        return disks.size() <= DISKS_NAMED
                ? String.join(", ", disks)
                : String.join(", ", disks.subList(0, DISKS_NAMED)) + ", and " + (disks.size() - DISKS_NAMED)
                        + " more are short";
    }
}
