package quern.worker.runner;

import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import quern.common.error.QuernException;
import quern.common.job.AttemptId;
import quern.common.job.Program;
import quern.common.job.TaskFailure;
import quern.common.job.WorkProtocol;
import quern.common.settings.Settings;
import quern.common.settings.WorkerSettings;
import quern.worker.slot.Outcome;
import quern.worker.slot.Runner;

/** A node's runners: one that is kept warm for each set of jars, and one for each attempt that must run alone. */
public final class RunnerPool implements AutoCloseable {
    private static final class Member {
        final Runner runner;
        final Set<String> jobs = new HashSet<>();
        int attempts;
        long usedNanos = System.nanoTime();
        boolean hasRunOne;

        /** Whether the node ended it, so that the attempts that it still had are not to blame. */
        boolean retired;

        Member(Runner runner) {
            this.runner = runner;
        }
    }

    private final RunnerFactory factory;
    private final Executor owner;
    private final int maxIdle;
    private final Duration idleTime;
    private final Map<List<Program.Shipped>, Member> shared = new HashMap<>();
    private final Map<AttemptId, Member> seats = new HashMap<>();

    /** Every call must come from the owner's one thread, on which the outcomes also arrive. */
    public RunnerPool(RunnerFactory factory, Executor owner, Settings settings) {
        this.factory = factory;
        this.owner = owner;
        maxIdle = settings.get(WorkerSettings.IDLE_RUNNERS);
        idleTime = settings.get(WorkerSettings.RUNNER_IDLE_TIME);
    }

    /** Starts the runner for these jars if there is none, so that it can boot while they are fetched. */
    public void warm(List<Program.Shipped> jars) {
        sharedFor(jars).usedNanos = System.nanoTime();
    }

    public CompletableFuture<Outcome> run(Runner.OpenJob job, Runner.RunAttempt attempt) {
        boolean alone = attempt.assignment().alone();
        Member member =
                alone ? start(false) : sharedFor(job.brief().spec().program().jars());
        if (member.jobs.add(job.id())) {
            member.runner.open(job);
        }
        member.attempts++;
        seats.put(attempt.id(), member);
        return member.runner
                .run(attempt)
                .handleAsync(
                        (answer, failure) -> {
                            Outcome outcome = failure == null ? answer : orphaned(member, failure, alone);
                            seats.remove(attempt.id());
                            member.attempts--;
                            member.hasRunOne = true;
                            member.usedNanos = System.nanoTime();
                            if (alone || (failure == null && outcome.spoiled())) {
                                retire(member);
                            }
                            return outcome;
                        },
                        owner);
    }

    /** The runner is gone in either case, so the task's next attempt gets one that no other can spoil. */
    private static Outcome orphaned(Member member, Throwable failure, boolean alone) {
        if (!member.retired && failure instanceof RunnerDeath death) {
            return death.outcome(alone);
        }
        String message = "Its runner was ended because of another attempt.";
        return new Outcome(null, new TaskFailure(TaskFailure.Blame.NOBODY, message, "", null), true, true);
    }

    /** Whether the attempt's runner is known to be past its start. */
    public boolean isWarm(AttemptId attempt) {
        Member member = seats.get(attempt);
        return member != null && member.hasRunOne;
    }

    public void stop(AttemptId attempt) {
        Member member = seats.get(attempt);
        if (member != null) {
            member.runner.stop(attempt);
        }
    }

    /** One answer from each runner that has attempts. */
    public List<CompletableFuture<List<WorkProtocol.Progress>>> progress() {
        return seats.values().stream()
                .distinct()
                .map(member -> member.runner.progress())
                .toList();
    }

    public void forget(String job) {
        for (Member member : shared.values()) {
            if (member.jobs.remove(job)) {
                member.runner.forget(job);
            }
        }
    }

    /** Ends the runners that have been idle for too long, and the least lately used of too many. */
    public void expire() {
        List<Member> idle = shared.values().stream()
                .filter(member -> member.attempts == 0)
                .sorted(Comparator.comparingLong(member -> -member.usedNanos))
                .toList();
        for (int i = 0; i < idle.size(); i++) {
            if (i >= maxIdle || System.nanoTime() - idle.get(i).usedNanos > idleTime.toNanos()) {
                retire(idle.get(i));
            }
        }
    }

    private Member sharedFor(List<Program.Shipped> jars) {
        Member member = shared.get(jars);
        if (member == null || !member.runner.isAlive()) {
            member = start(true);
            shared.put(jars, member);
        }
        return member;
    }

    private Member start(boolean forMany) {
        try {
            return new Member(factory.start(forMany));
        } catch (IOException e) {
            throw QuernException.from(e);
        }
    }

    private void retire(Member member) {
        member.retired = true;
        shared.values().remove(member);
        member.runner.close();
    }

    @Override
    public void close() {
        Stream.concat(shared.values().stream(), seats.values().stream())
                .distinct()
                .toList()
                .forEach(this::retire);
    }
}
