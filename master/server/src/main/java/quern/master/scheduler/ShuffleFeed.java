package quern.master.scheduler;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import quern.common.cluster.MasterClient;
import quern.common.job.WorkProtocol.OutputLocation;
import quern.common.job.WorkProtocol.Outputs;
import quern.common.rpc.Call;
import quern.master.loop.Environment;

/**
 * Tells reduces where their input lies. Each reads its sources' announcements from a cursor that it keeps itself, so the
 * master holds nothing for each pair of a map and a reduce.
 */
final class ShuffleFeed {

    private static final int REPLIES_PER_EVENT = 200;

    /** More reduces than this hear of maps in batches, at each tick and when the last map ends. */
    private static final int MAX_TOLD_AT_ONCE = 64;

    private static final Pattern POSITION = Pattern.compile("[0-9]{1,9}");

    private record Waiter(Stage stage, int[] positions, Call<Outputs> call, long deadlineMillis) {}

    private final Environment environment;
    private final Map<Stage, List<Waiter>> waiting = new LinkedHashMap<>();
    private final Deque<Waiter> due = new ArrayDeque<>();

    ShuffleFeed(Environment environment) {
        this.environment = environment;
    }

    void await(Stage stage, String cursor, Call<Outputs> call) {
        long deadline = environment.nowMillis() + MasterClient.LONG_POLL.toMillis();
        due.add(new Waiter(stage, positions(cursor, stage.shuffles.size()), call, deadline));
    }

    /** A cursor is the epoch and a position for each source. Any other text starts from the beginning. */
    private int[] positions(String cursor, int sources) {
        String[] fields = cursor.split(",", -1);
        int[] positions = new int[sources];
        if (fields.length == sources + 1
                && fields[0].equals(Long.toString(environment.epoch()))
                && Arrays.stream(fields).skip(1).allMatch(POSITION.asMatchPredicate())) {
            Arrays.setAll(positions, i -> Integer.parseInt(fields[i + 1]));
        }
        return positions;
    }

    void wake(Job job) {
        for (Stage stage : job.stages) {
            List<Waiter> waiters = waiting.get(stage);
            if (waiters != null
                    && (waiters.size() <= MAX_TOLD_AT_ONCE || stage.mode == Stage.Mode.READY || job.ended)) {
                due.addAll(waiters);
                waiting.remove(stage);
            }
        }
    }

    void tick() {
        waiting.values().forEach(due::addAll);
        waiting.clear();
    }

    /** Answers some of those who have news, and tells whether that was all. */
    boolean flush() {

        int replies = 0;
        while (!due.isEmpty() && replies < REPLIES_PER_EVENT) {
            Waiter waiter = due.remove();
            if (waiter.stage.job.ended) {
                waiter.call.fail(Jobs.hasEnded(waiter.stage.job.id));
                replies++;
                continue;
            }
            List<OutputLocation> news = advance(waiter);
            if (news.isEmpty() && environment.nowMillis() < waiter.deadlineMillis) {
                waiting.computeIfAbsent(waiter.stage, _ -> new ArrayList<>()).add(waiter);
            } else {
                StringBuilder cursor = new StringBuilder().append(environment.epoch());
                Arrays.stream(waiter.positions)
                        .forEach(position -> cursor.append(',').append(position));
                waiter.call.reply(new Outputs(news, cursor.toString()));

                replies++;
            }
        }
        return due.isEmpty();
    }

    private static List<OutputLocation> advance(Waiter waiter) {
        List<OutputLocation> news = List.of();
        for (int i = 0; i < waiter.positions.length; i++) {
            Announcements source = waiter.stage.shuffles.get(i).announcements;
            while (source.hasNews(waiter.positions[i]) && news.size() < Announcements.PAGE_SIZE) {
                Announcements.Page page = source.from(waiter.positions[i]);
                waiter.positions[i] = page.next();
                news = news.isEmpty()
                        ? page.locations()
                        : Stream.concat(news.stream(), page.locations().stream())
                                .toList();
            }
        }
        return news;
    }
}
