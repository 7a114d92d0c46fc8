package quern.master.scheduler;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import quern.common.cluster.NodeRef;

/**
 * A stage's waiting tasks, indexed by the nodes and racks that hold their input. A task that stops waiting stays in the
 * lists until a search comes upon it, so every change takes constant time.
 */
final class TaskQueue {
    /** How many tasks one search looks at. They go to the back, so the next search sees others. */
    private static final int CANDIDATES = 8;

    /** A node that holds the input of some of the tasks. */
    static final class Home {
        final NodeRef node;
        private final Deque<Task> tasks = new ArrayDeque<>();
        private double backlog;

        private Home(NodeRef node) {
            this.node = node;
        }

        /** How many waiting tasks would fall to it if each were shared out among its homes. */
        double backlog() {
            return backlog;
        }
    }

    private final Deque<Task> arrivals = new ArrayDeque<>();
    private final PriorityQueue<Resting> resting = new PriorityQueue<>(Comparator.comparingLong(Resting::untilMillis));
    private final Deque<Task> retries = new ArrayDeque<>();
    private final Deque<Task> all = new ArrayDeque<>();
    private final Map<String, Home> byNode = new HashMap<>();
    private final Map<String, Deque<Task>> byRack = new HashMap<>();

    private record Resting(Task task, long untilMillis) {}

    /** The task can be found once {@link #index} has reached it. */
    void add(Task task) {
        arrivals.add(task);
    }

    void remove(Task task) {
        if (task.homes != null) {
            for (Home home : task.homes) {
                home.backlog -= 1.0 / task.homes.size();
            }
            task.homes = null;
        }
    }

    /** Takes a waiting task out of reach until the given time. */
    void postpone(Task task, long untilMillis) {
        remove(task);
        task.notBeforeMillis = untilMillis;
        add(task);
    }

    boolean hasArrivals(long nowMillis) {
        while (!resting.isEmpty() && resting.element().untilMillis <= nowMillis) {
            arrivals.add(resting.remove().task);
        }
        return !arrivals.isEmpty();
    }

    /** Indexes arrivals until about so many ranges of input have been looked up. */
    void index(int ranges, long nowMillis) {
        for (int left = ranges; left > 0 && !arrivals.isEmpty(); left--) {
            Task task = arrivals.remove();
            if (task.state != Task.State.WAITING || task.homes != null) {
                continue;
            }
            if (task.notBeforeMillis > nowMillis) {
                resting.add(new Resting(task, task.notBeforeMillis));
            } else if (task.split == null) {
                file(task, List.of());
            } else {
                file(task, task.job().files.inputs.homes(task.split));
                left -= task.split.ranges().size();
            }
        }
    }

    private void file(Task task, List<NodeRef> nodes) {
        List<Home> homes = new ArrayList<>(nodes.size());
        task.homes = homes;
        all.add(task);
        if (task.failures > 0 || task.alone) {
            retries.add(task);
        }
        for (NodeRef node : nodes) {
            Home home = byNode.computeIfAbsent(node.id(), _ -> new Home(node));
            homes.add(home);
            home.tasks.add(task);
            home.backlog += 1.0 / nodes.size();
            Deque<Task> rack = byRack.computeIfAbsent(node.rack(), _ -> new ArrayDeque<>());
            if (rack.peekLast() != task) {
                rack.add(task);
            }
        }
    }

    /** Some tasks that have failed before, those that failed most often first. */
    List<Task> retries() {
        List<Task> some = some(retries);
        some.sort(Comparator.comparingInt(task -> -task.failures));
        return some;
    }

    List<Task> onNode(String node) {
        Home home = byNode.get(node);
        return home == null ? List.of() : some(home.tasks);
    }

    List<Task> inRack(String rack) {
        Deque<Task> tasks = byRack.get(rack);
        return tasks == null ? List.of() : some(tasks);
    }

    List<Task> anywhere() {
        return some(all);
    }

    private static List<Task> some(Deque<Task> tasks) {
        List<Task> found = new ArrayList<>();
        while (found.size() < CANDIDATES && !tasks.isEmpty()) {
            Task task = tasks.remove();
            if (task.homes != null) {
                found.add(task);
            }
        }
        tasks.addAll(found);
        return found;
    }
}
