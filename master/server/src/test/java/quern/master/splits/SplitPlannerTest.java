package quern.master.splits;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import quern.common.cluster.NodeRef;
import quern.common.job.InputRange;
import quern.common.job.StageSpec.Splitting;
import quern.common.rpc.Address;
import quern.common.store.Chunk;
import quern.common.store.LocatedChunk;
import quern.master.splits.Split.Range;

class SplitPlannerTest {
    private static final long KIB = 1 << 10;
    private static final long MIB = 1 << 20;
    private static final long GIB = 1 << 30;

    private final Random random = new Random(1);
    private final List<SourceFile> files = new ArrayList<>();
    private final List<List<NodeRef>> holders = new ArrayList<>();
    private final Inputs inputs = new Inputs(files, chunk -> holders.get((int) chunk));
    private List<NodeRef> nodes = nodes(3);

    @Test
    void everyByteIsInExactlyOneSplit() {
        for (int seed = 0; seed < 300; seed++) {
            random.setSeed(seed);
            files.clear();
            nodes = nodes(1 + random.nextInt(8));
            long scale = 1L << random.nextInt(4, 28);
            for (int i = random.nextInt(6); i > 0; i--) {
                addFile(
                        random.nextInt(4) == 0 ? "/in.GZ" : "/in",
                        random.nextLong(scale),
                        1 + scale / random.nextInt(2, 20));
            }
            Splitting splitting = List.of(Splitting.ORDERED, Splitting.COMBINED, Splitting.WHOLE_FILES)
                    .get(random.nextInt(3));
            long exact = random.nextBoolean() ? 0 : 1 + scale / random.nextInt(1, 50);
            List<Range> ranges = new ArrayList<>();
            plan(splitting, exact).forEach(split -> ranges.addAll(split.ranges()));
            if (splitting == Splitting.COMBINED) {
                ranges.sort(Comparator.comparingInt(Range::file).thenComparingLong(Range::offset));
            }
            List<Range> whole = files.stream()
                    .filter(file -> file.size() > 0 || splitting == Splitting.WHOLE_FILES)
                    .map(file -> new Range(file.index(), 0, file.size()))
                    .toList();
            assertThat(Split.of(ranges).ranges()).as("seed %d", seed).isEqualTo(whole);
            assertThat(ranges)
                    .as("seed %d", seed)
                    .filteredOn(range -> splitting == Splitting.WHOLE_FILES
                            || !files.get(range.file()).splittable())
                    .isSubsetOf(whole);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "ORDERED,0,1",
        "ORDERED,1,1",
        "COMBINED,1,1",
        "ORDERED,64,3",
        "ORDERED,1024,16",
        "COMBINED,64,3",
        "COMBINED,1024,3",
        "COMBINED,10240,21"
    })
    void theNumberOfSplitsSuitsTheInputAndTheSlots(Splitting splitting, long mebibytes, int splits) {
        addFile("/in", mebibytes * MIB, 64 * MIB);
        assertThat(plan(splitting, 0)).hasSize(splits);
    }

    @Test
    void combinedSplitsAreEvenAndEachLiesOnANodeOfItsOwn() {
        nodes = nodes(6);
        addFile("/in", 2 * GIB, 64 * MIB);
        List<Split> splits = plan(Splitting.COMBINED, 0);
        assertThat(splits)
                .hasSize(6)
                .allSatisfy(split -> assertThat(split.bytes()).isBetween(256 * MIB, 420 * MIB));
        assertThat(splits.stream().flatMap(split -> inputs.homes(split).stream()))
                .containsAll(nodes);
    }

    @Test
    void smallChunksShareASplitOnlyIfTheyShareAHolder() {
        nodes = nodes(6);
        addFile("/in", 8 * MIB, 64 * KIB);
        for (Split split : plan(Splitting.ORDERED, 0)) {
            NodeRef home = inputs.homes(split).getFirst();
            Range range = split.ranges().getFirst();
            assertThat(holders.subList((int) (range.offset() / (64 * KIB)), (int) (range.end() / (64 * KIB))))
                    .allMatch(replicas -> replicas.contains(home));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 6, 200})
    void tenThousandSmallFilesMakeAFewDozenTasksAtMost(int nodeCount) {
        nodes = nodes(nodeCount);
        for (int i = 0; i < 10_000; i++) {
            addFile("/in/" + i, KIB, MIB);
        }
        assertThat(plan(Splitting.ORDERED, 0)).hasSizeLessThanOrEqualTo(48);
        assertThat(plan(Splitting.COMBINED, 0)).hasSizeLessThanOrEqualTo(48);
    }

    @Test
    void aChunkMoreThanTheSlotsDoesNotMakeALongLastWave() {
        nodes = nodes(3);
        addFile("/in", 256 * MIB, 64 * MIB);
        assertThat(plan(Splitting.ORDERED, 0)).hasSize(8);
    }

    @Test
    void anExplicitSizeIsObeyedAcrossChunks() {
        addFile("/a", 10, 3);
        addFile("/b", 1, 3);
        assertThat(plan(Splitting.COMBINED, 4))
                .map(split -> split.ranges().getFirst())
                .containsExactly(new Range(0, 0, 4), new Range(0, 4, 4), new Range(0, 8, 2), new Range(1, 0, 1));
        assertThat(plan(Splitting.ORDERED, 1))
                .hasSize((int) SplitPlanner.countExact(files, Splitting.ORDERED, 1))
                .hasSize(11);
    }

    @Test
    void aMapIsToldOfTheFirstChunkAndOfTheBytesOnEitherSide() {
        addFile("/in", 100, 10);
        InputRange range =
                inputs.locate(new Split(List.of(new Range(0, 50, 10)))).getFirst();
        assertThat(range.file().chunks()).map(LocatedChunk::offset).containsExactly(0L, 40L, 50L, 60L);
    }

    @Test
    void aSampleIsSpreadEvenlyAndGrowsWithThePartitions() {
        addFile("/in", GIB, 64 * MIB);
        List<Range> ranges = Sample.of(files, 3).ranges();
        assertThat(ranges).hasSize(100).allMatch(range -> range.length() == 32 * KIB);
        assertThat(ranges.getLast().offset()).isGreaterThan(GIB * 98 / 100);
        assertThat(Sample.of(files, 5000).ranges()).hasSize(1000);
    }

    @Test
    void aSampleIsNoMoreThanTheInputAndOnlyTheStartOfACompressedFile() {
        addFile("/small", 1001, 100);
        addFile("/large.gz", 99_000, 1000);
        assertThat(Sample.of(files, 3).ranges()).containsExactly(new Range(0, 0, 1001), new Range(1, 0, 32 * KIB));
    }

    @ParameterizedTest
    @CsvSource({"0,false,1", "1,false,1", "100,false,3", "1024,false,12", "1024,true,3", "10240,false,108"})
    void reducersComeInWholeWaves(long mebibytes, boolean combined, int reducers) {
        addFile("/in", mebibytes * MIB, 64 * MIB);
        ReducerCount count = new ReducerCount();
        count.add(files, combined);
        assertThat(count.forSlots(3)).isEqualTo(reducers);
    }

    private static List<NodeRef> nodes(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> new NodeRef("n" + i, Address.loopback(i), "r" + i % 2))
                .toList();
    }

    private void addFile(String path, long size, long chunkBytes) {
        List<Chunk> chunks = new ArrayList<>();
        for (long offset = 0; offset < size; offset += chunkBytes) {
            chunks.add(new Chunk(holders.size(), (int) Math.min(chunkBytes, size - offset), 0));
            holders.add(random.ints(0, nodes.size())
                    .distinct()
                    .limit(Math.min(3, nodes.size()))
                    .mapToObj(nodes::get)
                    .toList());
        }
        files.add(new SourceFile(files.size(), path, 3, chunks));
    }

    private List<Split> plan(Splitting splitting, long exactBytes) {
        Map<String, Integer> slots = nodes.stream().collect(Collectors.toMap(NodeRef::id, _ -> 1));
        SplitPlanner planner = new SplitPlanner(inputs, files, splitting, exactBytes, slots);
        boolean done = false;
        while (!done) {
            done = planner.advance(7);
        }
        return planner.finish();
    }
}
