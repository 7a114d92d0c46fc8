package quern.shell.admin;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import quern.common.cluster.NodeRef;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Futures;
import quern.common.store.Chunk;
import quern.common.store.FileProtocol;
import quern.common.store.FileStatus;
import quern.common.store.LocatedChunk;
import quern.common.store.LocatedFile;
import quern.common.store.client.StoreClient;
import quern.common.store.client.StoreTree;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;
import quern.shell.console.Console;
import quern.shell.console.Printable;
import quern.shell.console.ProgressLine;
import quern.shell.console.Words;

@Command(
        description = {
            "Verify every replica, and start the repair of bad ones.",
            "Exits with 1 if it found any, and says which files can still be read."
        })
public final class FsckCommand implements Subcommand {
    private static final int REPLICAS_AT_ONCE = 16;

    @Parameters(
            arity = "0..1",
            paramLabel = "PATH",
            description = "A file, a directory or a glob. The default is the root.")
    private String path = "/";

    private enum Verdict {
        GOOD,
        BAD,
        UNREACHABLE
    }

    private final Semaphore inFlight = new Semaphore(REPLICAS_AT_ONCE);
    private final AtomicLong checkedBytes = new AtomicLong();
    private final List<String> findings = new ArrayList<>();
    private long files;
    private long replicas;
    private long badReplicas;
    private long unreachableReplicas;
    private long unreadableFiles;

    @Override
    public void run(Session session) throws IOException {
        Console console = session.console();
        try (ProgressLine progress = console.progress()) {
            for (FileStatus root : new StoreTree(session.master()).expand(List.of(path))) {
                checkTree(session, root.path(), progress);
            }
        } catch (InterruptedException e) {
            throw QuernException.from(e);
        }
        findings.forEach(console::print);
        console.print("Checked " + Words.count(replicas - unreachableReplicas, "replica") + " of "
                + Words.count(files, "file") + ": " + Words.number(badReplicas) + " bad."
                + (unreachableReplicas == 0
                        ? ""
                        : " " + Words.number(unreachableReplicas) + " more could not be reached."));
        if (unreadableFiles > 0) {
            throw new QuernException(
                    ErrorCode.CORRUPT,
                    Words.count(unreadableFiles, "file")
                            + " cannot be read. Start any node that is down, or store the data again.");
        }
        if (badReplicas > 0) {
            throw new QuernException(
                    ErrorCode.CORRUPT,
                    "Found " + Words.count(badReplicas, "bad replica")
                            + ". Every file is still readable, and repair has started.");
        }
    }

    private void checkTree(Session session, String root, ProgressLine progress)
            throws IOException, InterruptedException {
        long totalBytes =
                session.master().call(new FileProtocol.MeasureUsage(root)).bytes();
        checkedBytes.set(0);
        for (String cursor = ""; cursor != null; ) {
            FileProtocol.TreePage page = session.master().call(new FileProtocol.OpenTree(root, cursor));
            // A chunk that copies share is read once, or the repair that one verdict starts could sway the next.
            Map<Chunk, List<CompletableFuture<Verdict>>> verdicts = new HashMap<>();
            for (LocatedFile file : page.files()) {
                for (LocatedChunk chunk : file.chunks()) {
                    if (!verdicts.containsKey(chunk.chunk())) {
                        verdicts.put(chunk.chunk(), verify(session.store(), chunk));
                    }
                    progress.show((double) checkedBytes.addAndGet(chunk.chunk().length()) / totalBytes, file::path);
                }
            }
            page.files().forEach(file -> judge(file, verdicts));
            cursor = page.next();
        }
    }

    private List<CompletableFuture<Verdict>> verify(StoreClient store, LocatedChunk chunk) throws InterruptedException {
        List<CompletableFuture<Verdict>> verdicts = new ArrayList<>();
        for (NodeRef node : chunk.nodes()) {
            inFlight.acquire();
            verdicts.add(store.verify(chunk.chunk(), node).handle((good, failure) -> {
                inFlight.release();
                return failure != null ? Verdict.UNREACHABLE : good ? Verdict.GOOD : Verdict.BAD;
            }));
        }
        return verdicts;
    }

    private void judge(LocatedFile file, Map<Chunk, List<CompletableFuture<Verdict>>> pending) {
        long bad = 0;
        long lostChunks = 0;
        for (LocatedChunk chunk : file.chunks()) {
            List<Verdict> verdicts = requireNonNull(pending.get(chunk.chunk())).stream()
                    .map(Futures::await)
                    .toList();
            replicas += verdicts.size();
            unreachableReplicas += Collections.frequency(verdicts, Verdict.UNREACHABLE);
            bad += Collections.frequency(verdicts, Verdict.BAD);
            lostChunks += verdicts.contains(Verdict.GOOD) ? 0 : 1;
        }
        files++;
        badReplicas += bad;
        if (lostChunks > 0) {
            unreadableFiles++;
            findings.add(Printable.name(file.path()) + ": cannot be read, no good copy of "
                    + Words.count(lostChunks, "chunk"));
        } else if (bad > 0) {
            findings.add(Printable.name(file.path()) + ": still readable, " + Words.count(bad, "bad replica"));
        }
    }
}
