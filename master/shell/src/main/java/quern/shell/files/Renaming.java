package quern.shell.files;

import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import quern.common.cluster.MasterClient;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Done;
import quern.common.rpc.Request;
import quern.common.store.FileProtocol;
import quern.common.store.FileStatus;
import quern.common.store.client.StoreTree;
import quern.shell.cli.Operands;

/** The arguments of mv and cp, and the new name that they give each source. */
final class Renaming {
    @Parameters(
            arity = "1..*",
            paramLabel = "PATH... TARGET",
            hideParamSyntax = true,
            description = "The sources, and then the new name or a directory to put them in.")
    private List<String> paths;

    @Option(
            names = {"-f", "--force"},
            description = "Replace what is there, sending it to the trash.")
    private boolean force;

    @Option(names = "-T", description = "Take TARGET as the new name even if it is a directory.")
    private boolean exact;

    interface Change {
        Request<Done> of(String from, String to, boolean force);
    }

    void apply(MasterClient master, Change change) {
        Operands operands = Operands.of(paths, "PATH... TARGET");
        StoreTree tree = new StoreTree(master);
        List<FileStatus> sources = tree.expand(operands.sources());
        String target = operands.target();
        boolean into = !exact
                && (sources.size() > 1
                        || target.endsWith("/")
                        || tree.find(target).filter(FileStatus::directory).isPresent());
        List<String> targets = sources.stream()
                .map(source -> into ? StoreTree.child(target, StoreTree.name(source.path())) : target)
                .toList();
        Transfer.requireDistinct(targets);
        if (into) {
            requireOutside(sources, target);
            master.call(new FileProtocol.MakeDirectory(target));
        }
        for (int i = 0; i < sources.size(); i++) {
            master.call(change.of(sources.get(i).path(), targets.get(i), force));
        }
    }

    /** The master would refuse too, but only after the directory had been made. */
    private static void requireOutside(List<FileStatus> sources, String directory) {
        for (FileStatus source : sources) {
            if (Path.of(directory).normalize().startsWith(source.path())) {
                throw new QuernException(
                        ErrorCode.INVALID,
                        source.path() + " cannot go to " + directory + ": one lies inside the other.");
            }
        }
    }
}
