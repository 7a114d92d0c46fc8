package quern.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import quern.api.Args;
import quern.api.Bytes;
import quern.api.Codec;
import quern.api.Emitter;
import quern.api.Input;
import quern.api.Job;
import quern.api.Output;
import quern.api.Pairs;
import quern.api.Plan;
import quern.api.Records;
import quern.api.Row;
import quern.api.Total;

/**
 * Ranks pages from lines of {@code source<TAB>target}. Ranks are in fixed point, so their sums are the same in any order
 * and the result does not depend on how the work is split.
 */
public final class PageRank implements Job {
    private static final double DAMPING = 0.85;
    private static final long ONE = 1L << 62;
    private static final int MAX_ITERATIONS = 400;

    private final Bytes target = Bytes.movable(UTF_8);
    private final Total<Bytes> share = new Total<>(target, 0);
    private final Row row = new Row();

    @Override
    public Plan plan(Args args) {
        int iterations = args.count("iterations", 10);
        if (iterations > MAX_ITERATIONS) {
            throw new IllegalArgumentException("--iterations can be at most " + MAX_ITERATIONS + ".");
        }
        LinkGraph graph = new LinkGraph(Plan.read(Input.lines(args.inputs())));
        Sum pages = new Sum(graph.links, _ -> 1);
        Round round = new Round(
                pages,
                graph.links
                        .<Total<Bytes>>reduce((_, blocks, out) -> spread(ONE / pages.value(out), blocks, out))
                        .using(pages.parts));
        for (int i = 1; i < iterations; i++) {
            Round last = round;
            round = new Round(pages, last.join(graph.links, this::spread));
        }
        return round.<Row>join(
                        graph.names,
                        (rank, name, out) -> out.emit(
                                row.clear().add("page", name.iterator().next()).add("rank", (double) rank / ONE)))
                .write(Output.text(args.output()));
    }

    /** Shares a page's rank among its targets. */
    private void spread(long rank, Iterable<Bytes> blocks, Emitter<Total<Bytes>> out) {
        long degree = 0;
        for (Bytes block : blocks) {
            degree = Math.max(degree, LinkGraph.degree(block));
            Bytes ids = LinkGraph.targets(block);
            share.set(target, rank / Math.max(1, degree));
            for (int at = 0; at < ids.length(); at += LinkGraph.ID_BYTES) {
                target.moveTo(ids.array(), ids.offset() + at, LinkGraph.ID_BYTES);
                out.emit(share);
            }
        }
    }

    @FunctionalInterface
    private interface RankedPage<T> {
        void accept(long rank, Iterable<Bytes> values, Emitter<T> out);
    }

    /** What one iteration sends along the links. */
    private static final class Round {
        private final Sum pages;
        private final Pairs<Bytes, Long> inflow;
        private final Sum linked;

        Round(Sum pages, Records<Total<Bytes>> shares) {
            this.pages = pages;
            this.inflow = shares.<Bytes>mapToLong(Codec.BYTES, (share, out) -> out.emit(share.key(), share.count()))
                    .combine(Long::sum);
            this.linked = new Sum(inflow, Round::sum);
        }

        /** Rank that followed no link, through damping or from a page without any, is spread over all pages. */
        <T> Records<T> join(Pairs<Bytes, Bytes> byPage, RankedPage<T> action) {
            return byPage.<Long, T>join(inflow, (_, values, received, out) -> {
                        long everyone = (ONE - (long) (DAMPING * linked.value(out))) / pages.value(out);
                        action.accept(everyone + (long) (DAMPING * sum(received)), values, out);
                    })
                    .using(pages.parts)
                    .using(linked.parts);
        }

        private static long sum(Iterable<Long> numbers) {
            long sum = 0;
            for (long number : numbers) {
                sum += number;
            }
            return sum;
        }
    }
}
