package quern.master.scheduler;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import quern.common.cluster.NodeRef;
import quern.common.job.WorkProtocol;

/** One process of a node, from when it enlists until it is lost. */
final class Worker {
    final NodeRef node;
    final long incarnation;
    final int slots;
    final Mailbox mailbox;

    final List<Attempt> running = new ArrayList<>();

    /** For each job that it has worked on, the tasks whose output it was given to hold. Some may have moved since. */
    final Map<Job, List<Task>> outputs = new LinkedHashMap<>();

    /** The nodes that could not fetch from it lately, and when each last said so. */
    final Map<String, Long> complaints = new HashMap<>();

    long connection;
    long heardMillis;

    Worker(WorkProtocol.Enlist enlist, Function<Worker, Mailbox> mailbox) {
        this.node = enlist.node();
        this.incarnation = enlist.incarnation();
        this.slots = enlist.slots();
        this.mailbox = mailbox.apply(this);
    }

    String id() {
        return node.id();
    }

    boolean hasFreeSlot() {
        return running.size() < slots;
    }

    List<Task> outputsOf(Job job) {
        return outputs.computeIfAbsent(job, _ -> new ArrayList<>());
    }

    /** The tasks of the job whose output it holds now. */
    List<Task> held(Job job) {
        return outputsOf(job).stream().filter(task -> task.holder == this).toList();
    }
}
