package quern.shell.repl;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import quern.common.error.QuernException;
import quern.common.rpc.Futures;
import quern.common.store.FileProtocol;
import quern.shell.cli.Catalog;
import quern.shell.cli.Cli;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;
import quern.shell.console.Printable;

/** Completes commands, their flags and keywords, and paths in the store. */
public final class Completions implements Completer {
    private static final long PATIENCE_SECONDS = 2;

    private final Catalog catalog;
    private final Session session;

    public Completions(Catalog catalog, Session session) {
        this.catalog = catalog;
        this.session = session;
    }

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        List<String> before = line.words().subList(0, line.wordIndex());
        for (String word : candidates(before, line.word().substring(0, line.wordCursor()))) {
            String label = word.substring(word.lastIndexOf('/', word.length() - 2) + 1);
            candidates.add(new Candidate(word, label, null, null, null, null, !word.endsWith("/")));
        }
    }

    /** Serves the completion script of the user's own shell. The last word is the unfinished one. */
    public void print(List<String> words) {
        String word = words.getLast();
        candidates(words.subList(0, words.size() - 1), word).stream()
                .filter(candidate -> candidate.startsWith(word))
                .forEach(session.console()::print);
        session.console().flush();
    }

    private List<String> candidates(List<String> before, String word) {
        Optional<Catalog.Entry> entry = catalog.find(before);
        if (entry.isEmpty()) {
            return catalog.entries().stream()
                    .map(Catalog.Entry::words)
                    .filter(name -> name.size() > before.size()
                            && name.subList(0, before.size()).equals(before))
                    .map(name -> name.get(before.size()))
                    .distinct()
                    .toList();
        }
        Subcommand command = entry.get().factory().get();
        if (word.startsWith("-")) {
            return List.copyOf(Cli.parser(entry.get().name(), command)
                    .getCommandSpec()
                    .optionsMap()
                    .keySet());
        }
        return word.startsWith("/") ? storePaths(word) : command.keywords();
    }

    private List<String> storePaths(String prefix) {
        String pattern = prefix.replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0") + "*";
        try {
            return Futures.await(session.master()
                            .sendOnce(new FileProtocol.Glob(pattern))
                            .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS))
                    .stream()
                    .map(match -> match.path() + (match.directory() ? "/" : ""))
                    .filter(path -> Printable.name(path).equals(path))
                    .toList();
        } catch (IOException | QuernException unreachable) {
            return List.of(); // The command itself will say what is wrong.
        }
    }
}
