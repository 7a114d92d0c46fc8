package quern.master.splits;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.NodeRef;
import quern.common.job.InputRange;
import quern.common.job.Locality;
import quern.common.store.Chunk;
import quern.common.store.LocatedChunk;
import quern.common.store.LocatedFile;
import quern.master.splits.Split.Range;

/** A job's files, and where their bytes are now. */
public final class Inputs {
    private final List<SourceFile> files;
    private final LongFunction<List<NodeRef>> holders;

    /** {@code holders} gives the nodes that have a good replica of a chunk. */
    public Inputs(List<SourceFile> files, LongFunction<List<NodeRef>> holders) {
        this.files = files;
        this.holders = holders;
    }

    public List<SourceFile> files() {
        return files;
    }

    /** The file with all its chunks. */
    public LocatedFile locate(SourceFile file) {
        return locate(file, 0, file.size());
    }

    /** The split as its map is told of it. */
    public List<InputRange> locate(Split split) {
        List<InputRange> located = new ArrayList<>(split.ranges().size());
        for (Range range : split.ranges()) {
            SourceFile file = files.get(range.file());
            LocatedFile around = locate(file, Math.max(0, range.offset() - 1), Math.min(file.size(), range.end() + 1));
            located.add(new InputRange(range.file(), around, range.offset(), range.length()));
        }
        return located;
    }

    private LocatedFile locate(SourceFile file, long from, long to) {
        List<LocatedChunk> chunks = new ArrayList<>();
        int first = file.chunkAt(from);
        if (first > 0) {
            chunks.add(locate(file, 0));
        }
        for (int i = first; file.startOf(i) < to; i++) {
            chunks.add(locate(file, i));
        }
        return new LocatedFile(file.path(), file.size(), file.replicas(), chunks);
    }

    private LocatedChunk locate(SourceFile file, int number) {
        Chunk chunk = file.chunk(number);
        return new LocatedChunk(chunk, file.startOf(number), holders.apply(chunk.id()));
    }

    /** The nodes that hold as much of the split as any does. */
    public List<NodeRef> homes(Split split) {
        List<Share> shares = shares(split.ranges());
        if (shares.size() == 1) {
            return shares.getFirst().nodes;
        }
        Map<NodeRef, Long> held = new LinkedHashMap<>();
        shares.forEach(share -> share.nodes.forEach(node -> held.merge(node, share.bytes, Long::sum)));
        long most = held.values().stream().max(Long::compare).orElse(0L);
        held.values().removeIf(bytes -> bytes < most);
        return List.copyOf(held.keySet());
    }

    List<NodeRef> homes(Range piece) {
        return homes(new Split(List.of(piece)));
    }

    /** How near the node is to at least half of the split. */
    public Locality locality(Split split, NodeRef node) {
        long onNode = 0;
        long inRack = 0;
        for (Share share : shares(split.ranges())) {
            onNode += share.nodes.stream().anyMatch(holder -> holder.id().equals(node.id())) ? share.bytes : 0;
            inRack += share.nodes.stream().anyMatch(holder -> holder.rack().equals(node.rack())) ? share.bytes : 0;
        }
        if (2 * onNode >= split.bytes()) {
            return Locality.NODE;
        }
        return 2 * inRack >= split.bytes() ? Locality.RACK : Locality.REMOTE;
    }

    /** The path of a file of which the split needs a chunk that no node has, if there is one. */
    public @Nullable String unreadable(Split split) {
        for (Share share : shares(split.ranges())) {
            if (share.nodes.isEmpty()) {
                return share.file.path();
            }
        }
        return null;
    }

    /** The part of a range that lies in one chunk. */
    private record Share(SourceFile file, long bytes, List<NodeRef> nodes) {}

    private List<Share> shares(List<Range> ranges) {
        List<Share> shares = new ArrayList<>(ranges.size());
        for (Range range : ranges) {
            SourceFile file = files.get(range.file());
            for (int i = file.chunkAt(range.offset()); file.startOf(i) < range.end(); i++) {
                long bytes = Math.min(range.end(), file.startOf(i + 1)) - Math.max(range.offset(), file.startOf(i));
                shares.add(new Share(file, bytes, holders.apply(file.chunk(i).id())));
            }
        }
        return shares;
    }
}
