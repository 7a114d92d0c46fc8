package quern.master.scheduler;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quern.common.job.StageSpec;
import quern.master.splits.Inputs;
import quern.master.splits.SourceFile;

/** The files that a job has pinned. */
final class JobFiles {
    final Inputs inputs;
    final Inputs shipped;
    final @Nullable SourceFile largestUnsplittable;
    private final Map<String, List<Integer>> matches;

    JobFiles(JobStore.Pinned pinned, JobStore store) {
        this.inputs = inputsOf(pinned.files(), store);
        this.shipped = inputsOf(pinned.shipped(), store);
        this.largestUnsplittable = inputs.files().stream()
                .filter(file -> !file.splittable())
                .max(Comparator.comparingLong(SourceFile::size))
                .orElse(null);
        this.matches = pinned.matches();
    }

    private static Inputs inputsOf(List<JobStore.InputFile> files, JobStore store) {
        List<SourceFile> sources = new ArrayList<>(files.size());
        for (JobStore.InputFile file : files) {
            sources.add(new SourceFile(sources.size(), file.path(), file.replicas(), file.chunks()));
        }
        return new Inputs(sources, store::holders);
    }

    /** What a stage reads, in order. A file that several of its paths match is read once. */
    List<SourceFile> readBy(StageSpec stage) {
        BitSet seen = new BitSet();
        List<SourceFile> files = new ArrayList<>();
        for (String path : stage.paths()) {
            for (int index : matches.getOrDefault(path, List.of())) {
                if (!seen.get(index)) {
                    seen.set(index);
                    files.add(inputs.files().get(index));
                }
            }
        }
        return files;
    }
}
