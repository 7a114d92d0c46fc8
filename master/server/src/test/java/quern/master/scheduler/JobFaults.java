package quern.master.scheduler;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import quern.master.sim.SimProcess;
import quern.master.sim.Timeline;

/** Does at random what befalls nodes and masters while jobs run. Each seed has a mix of its own. */
final class JobFaults {
    private final JobCluster cluster;
    private final Timeline timeline;
    private final List<Consumer<SimWorker>> mix = new ArrayList<>();
    private final int maxGapMillis;
    private boolean over;

    JobFaults(JobCluster cluster) {
        this.cluster = cluster;
        this.timeline = cluster.timeline;
        this.maxGapMillis = timeline.random().nextInt(1000, 6000);
        List<Consumer<SimWorker>> all = List.of(
                this::crash,
                worker -> worker.process.pause(outage()),
                worker -> worker.process.mute(outage()),
                worker -> worker.process.deafen(outage()),
                worker -> worker.process.dropConnection(),
                worker -> worker.outputs.keySet().removeIf(_ -> timeline.chance(0.3)),
                this::slowDown,
                this::breakLink,
                _ -> crashMaster(),
                _ -> cluster.store.master().pause(outage()));
        all.stream().filter(_ -> timeline.chance(0.5)).forEach(mix::add);
        mix.add(timeline.pick(all));
        double storm = timeline.pick(List.of(0.0, 0.1, 1.0));
        cluster.store.setWeather(new SimProcess.Weather(0.01 * storm, 0.04 * storm, 0.2 * storm));
        strike();
    }

    /** What is down or cut off comes back in its own time. */
    void end() {
        over = true;
        cluster.store.setWeather(SimProcess.Weather.CALM);
    }

    private int outage() {
        return timeline.random().nextInt(timeline.pick(List.of(500, 5000, 20_000)));
    }

    private void strike() {
        timeline.after(timeline.random().nextInt(maxGapMillis), () -> {
            if (!over) {
                timeline.pick(mix).accept(timeline.pick(cluster.workers()));
                strike();
            }
        });
    }

    private void crash(SimWorker worker) {
        cluster.kill(worker.id());
        timeline.after(outage(), () -> cluster.start(worker.id()));
    }

    private void crashMaster() {
        cluster.store.master().crash();
        timeline.after(outage() / 8, cluster.store.master()::start);
    }

    private void slowDown(SimWorker worker) {
        worker.slowdown = 30;
        timeline.after(outage(), () -> worker.slowdown = 1);
    }

    private void breakLink(SimWorker reader) {
        List<String> link =
                List.of(reader.id(), timeline.pick(cluster.workers()).id());
        cluster.brokenLinks.add(link);
        timeline.after(outage(), () -> cluster.brokenLinks.remove(link));
    }
}
