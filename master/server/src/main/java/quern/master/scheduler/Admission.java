package quern.master.scheduler;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.job.JobProtocol;
import quern.common.job.JobSpec;
import quern.master.loop.Environment;

/** Takes jobs in, and has each planned once there are workers to plan for. */
final class Admission {
    private static final int MAX_JOBS = 1000;

    /** No vowels, so that an id spells nothing, and no characters that look alike. */
    private static final String ID_ALPHABET = "bcdfghjkmnpqrstvwxz23456789";

    private static final int ID_LENGTH = 6;

    private final Environment environment;
    private final JobStore store;
    private final JobJournal journal;
    private final Jobs jobs;
    private final History history;
    private final Workers workers;
    private final Runnable afterStep;
    private final List<Job> unplanned = new ArrayList<>();

    Admission(
            Environment environment,
            JobStore store,
            JobJournal journal,
            Jobs jobs,
            History history,
            Workers workers,
            Runnable afterStep) {
        this.environment = environment;
        this.store = store;
        this.journal = journal;
        this.jobs = jobs;
        this.history = history;
        this.workers = workers;
        this.afterStep = afterStep;
    }

    String submit(JobProtocol.SubmitJob request) {
        JobSpec spec = request.spec();
        SpecCheck.check(spec);
        if (jobs.all().size() >= MAX_JOBS) {
            throw new QuernException(
                    ErrorCode.INVALID,
                    MAX_JOBS + " jobs are under way, which is the limit. Wait for one, or kill one.");
        }
        String id = newId();
        List<String> paths = spec.stages().stream()
                .flatMap(stage -> stage.paths().stream())
                .distinct()
                .toList();
        JobFiles files = new JobFiles(
                store.pin(
                        id,
                        paths,
                        request.shipped(),
                        spec.output(),
                        spec.options().force()),
                store);
        try {
            SpecCheck.checkSplitSize(spec, files);
        } catch (QuernException e) {
            store.release(id);
            throw e;
        }
        Job job = jobs.add(id, spec, environment.nowMillis(), 0, files);
        journal.save(job);
        unplanned.add(job);
        return id;
    }

    private String newId() {
        while (true) {
            String id = environment
                    .random()
                    .ints(ID_LENGTH, 0, ID_ALPHABET.length())
                    .mapToObj(index -> ID_ALPHABET.substring(index, index + 1))
                    .collect(Collectors.joining());
            if (jobs.find(id) == null && history.find(id) == null) {
                return id;
            }
        }
    }

    /** Takes up the jobs of an earlier run. Journaling their new run first keeps their attempts' serials unique. */
    void resume() {
        unplanned.clear();
        for (Job job : jobs.all()) {
            journal.save(job);
            job.changed();
            if (job.plan == null) {
                unplanned.add(job);
            }
        }
    }

    void startPlanning() {
        Map<String, Integer> slots = unplanned.isEmpty() ? Map.of() : workers.slots();
        if (!slots.isEmpty()) {
            unplanned.forEach(job -> plan(new Planning(job, journal, slots)));
            unplanned.clear();
        }
    }

    private void plan(Planning planning) {
        if (!planning.step()) {
            environment.later(() -> {
                plan(planning);
                afterStep.run();
            });
        }
    }
}
