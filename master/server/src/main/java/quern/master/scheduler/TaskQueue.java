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
    private static final int CANDIDATES = 16;

    private static final class NodeQueue {
        final Deque<Task> tasks = new ArrayDeque<>();
        double backlog;
    }

    private final Deque<Task> arrivals = new ArrayDeque<>();
    private final PriorityQueue<Resting> resting = new PriorityQueue<>(Comparator.comparingLong(Resting::untilMillis));
    private final Deque<Task> retries = new ArrayDeque<>();
    private final Deque<Task> all = new ArrayDeque<>();
    private final Map<String, NodeQueue> byNode = new HashMap<>();
    private final Map<String, Deque<Task>> byRack = new HashMap<>();

    private record Resting(Task task, long untilMillis) {}

    /** The task can be found once {@link #index} has reached it. */
    void add(Task task) {
        arrivals.add(task);
    }

    void remove(Task task) {
        if (task.homes != null) {
            for (NodeRef home : task.homes) {
                queueOf(home.id()).backlog -= 1.0 / task.homes.size();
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

    private void file(Task task, List<NodeRef> homes) {
        task.homes = homes;
        all.add(task);
        if (task.failures > 0) {
            retries.add(task);
        }
        for (NodeRef home : homes) {
            NodeQueue node = queueOf(home.id());
            node.tasks.add(task);
            node.backlog += 1.0 / homes.size();
            Deque<Task> rack = byRack.computeIfAbsent(home.rack(), _ -> new ArrayDeque<>());
            if (rack.peekLast() != task) {
                rack.add(task);
            }
        }
    }

    private NodeQueue queueOf(String node) {
        return byNode.computeIfAbsent(node, _ -> new NodeQueue());
    }

    /** How many waiting tasks would fall to the node if each were shared out among its homes. */
    double backlog(String node) {
        NodeQueue queue = byNode.get(node);
        return queue == null ? 0 : queue.backlog;
    }

    /** Some tasks that have failed before, those that failed most often first. */
    List<Task> retries() {
        List<Task> some = some(retries);
        some.sort(Comparator.comparingInt(task -> -task.failures));
        return some;
    }

    List<Task> onNode(String node) {
        NodeQueue queue = byNode.get(node);
        return queue == null ? List.of() : some(queue.tasks);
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
