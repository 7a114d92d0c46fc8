package quern.shell.hadoop;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;
import quern.shell.files.CatCommand;
import quern.shell.files.CopyCommand;
import quern.shell.files.MakeDirectoryCommand;
import quern.shell.files.MoveCommand;

@Command(
        description = {"Work on the store with Hadoop's file commands.", "A relative path starts at /user/NAME."},
        customSynopsis = "quern hadoop fs -COMMAND [ARGUMENTS]")
public final class HadoopFsCommand implements Subcommand {
    @FunctionalInterface
    private interface Action {
        void run(Session session, FsArguments args) throws IOException;
    }

    /** The synopsis starts with its names, and lists every flag that it takes. */
    private record Verb(String synopsis, int leastOperands, Action action) {
        List<String> names() {
            return List.of(synopsis.split(" ", 2)[0].split("\\|", -1));
        }
    }

    private static final List<Verb> VERBS = List.of(
            new Verb("-ls [-C] [-d] [-h] [-R] [PATH...]", 0, (session, args) -> new FsReports(session, args).list()),
            new Verb("-du [-s] [-h] [PATH...]", 0, (session, args) -> new FsReports(session, args).usage()),
            new Verb("-count [-h] PATH...", 1, (session, args) -> new FsReports(session, args).count()),
            new Verb("-test -e|-d|-f|-s|-z PATH", 1, (session, args) -> new FsReports(session, args).test()),
            new Verb("-cat PATH...", 1, (session, args) -> OwnCommand.run(session, new CatCommand(), args.paths())),
            new Verb("-text PATH...", 1, (session, args) -> new FsContents(session, args).text()),
            new Verb("-head PATH", 1, (session, args) -> new FsContents(session, args).printEnd(false)),
            new Verb("-tail PATH", 1, (session, args) -> new FsContents(session, args).printEnd(true)),
            new Verb(
                    "-getmerge [-nl] [-skip-empty-file] PATH... LOCAL",
                    2,
                    (session, args) -> new FsContents(session, args).merge()),
            new Verb(
                    "-get|-copyToLocal [-f] [-p] PATH... [LOCAL]",
                    1,
                    (session, args) -> new FsChanges(session, args).get()),
            new Verb(
                    "-put|-copyFromLocal [-f] [-p] [-d] LOCAL... [PATH]",
                    1,
                    (session, args) -> new FsChanges(session, args).put()),
            new Verb("-appendToFile LOCAL... PATH", 2, (session, args) -> new FsChanges(session, args).append()),
            new Verb("-touchz PATH...", 1, (session, args) -> new FsChanges(session, args).touch()),
            new Verb(
                    "-mkdir [-p] PATH...",
                    1,
                    (session, args) -> OwnCommand.run(session, new MakeDirectoryCommand(), args.paths())),
            new Verb(
                    "-mv PATH... TARGET", 2, (session, args) -> new FsChanges(session, args).rename(new MoveCommand())),
            new Verb(
                    "-cp [-f] [-p] [-d] PATH... TARGET",
                    2,
                    (session, args) -> new FsChanges(session, args).rename(new CopyCommand())),
            new Verb(
                    "-rm [-r|-R] [-f] [-skipTrash] PATH...",
                    1,
                    (session, args) -> new FsChanges(session, args).remove(args.has("-r") || args.has("-R"))),
            new Verb("-rmr [-skipTrash] PATH...", 1, (session, args) -> new FsChanges(session, args).remove(true)),
            new Verb("-rmdir PATH...", 1, (session, args) -> new FsChanges(session, args).removeEmpty()),
            new Verb("-setrep [-R] N PATH...", 2, (session, args) -> new FsChanges(session, args).replicate()));

    @Parameters(arity = "1..*", paramLabel = "-COMMAND", hidden = true)
    private List<String> words;

    @Override
    public void define(CommandSpec spec) {
        spec.parser().unmatchedOptionsArePositionalParams(true).stopAtPositional(true);
        spec.usageMessage()
                .footer(Stream.concat(Stream.of("", "Commands:"), VERBS.stream().map(verb -> "  " + verb.synopsis()))
                        .toArray(String[]::new));
    }

    @Override
    public List<String> keywords() {
        return VERBS.stream().flatMap(verb -> verb.names().stream()).toList();
    }

    @Override
    public void run(Session session) throws IOException {
        String name = words.getFirst();
        Verb verb = VERBS.stream()
                .filter(known -> known.names().contains(name))
                .findFirst()
                .orElseThrow(() -> new QuernException(
                        ErrorCode.USAGE,
                        "hadoop fs " + name + " is not supported. The commands are " + String.join(" ", keywords())
                                + "."));
        verb.action()
                .run(session, FsArguments.parse(words.subList(1, words.size()), verb.synopsis(), verb.leastOperands()));
    }
}
