package quern.engine.table;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import quern.api.BadInputException;
import quern.api.Bytes;
import quern.api.InputFormat;
import quern.api.InputPart;
import quern.api.TableFormat;
import quern.api.TableFormat.Finding;
import quern.engine.failure.TaskAbort;
import quern.engine.input.MapInput;
import quern.engine.input.TextFile;

/** The first pass over a table. It checks the headers, traces the quoting and gathers the columns' names. */
final class Surveyor implements InputFormat<Finding> {
    /** Enough keys to show to someone who asked for one that is not there. */
    private static final int LISTED_KEYS = 200;

    private final TableFormat.Options options;
    private final MapInput input;
    private final Set<String> looseNames;
    private final Set<List<String>> headers = new HashSet<>();
    private final Set<String> keys = new HashSet<>();
    private final JsonObjects objects = new JsonObjects();
    private final List<String> inLine = new ArrayList<>();
    private final JsonObjects.Members noteKey = (key, _) -> inLine.add(key);

    /** The keys that have been noted as themselves. A line of nothing else has no news. */
    private final Set<String> plainKeys = new HashSet<>();

    private boolean sawEveryNamedKey;

    Surveyor(TableFormat.Options options, MapInput input) {
        this.options = options;
        this.input = input;
        this.looseNames = options.named().stream().map(TableFormat::loosely).collect(Collectors.toSet());
    }

    @Override
    public void read(InputPart<Finding> part) throws IOException {
        TextFile file = TextFile.of(part, input);
        if (!file.splittable() && part.offset() > 0) {
            return;
        }
        Head head = Head.of(file);
        if (head.isJson()) {
            findKeys(part, head);
            return;
        }
        Optional<Header> header = HeaderSearch.find(head, options);
        if (header.isEmpty()) {
            return;
        }
        if (options.others() && headers.add(header.get().names())) {
            part.emit(new Finding(Finding.Kind.HEADER, "", 0, header.get().names()), part.offset());
        }
        long end = part.offset() + part.length();
        if (file.splittable() && end < file.end()) {
            part.emit(
                    new Finding(QuoteTrace.of(file, header.get(), part.offset(), end), part.path(), end, List.of()),
                    end);
        }
    }

    /** Unless all keys are wanted, the file's first lines nearly always settle it. */
    private void findKeys(InputPart<Finding> part, Head head) throws IOException {
        List<String> found = new ArrayList<>();
        if (!options.others()) {
            head.lines().forEach(line -> addKeys(line.text(), found));
        }
        if (!sawEveryNamedKey) {
            part.forEachLine((line, _) -> addKeys(line, found));
        }
        if (!found.isEmpty()) {
            part.emit(new Finding(Finding.Kind.KEYS, "", 0, found), part.offset());
        }
    }

    private void addKeys(Bytes line, List<String> found) {
        if (sawEveryNamedKey) {
            return;
        }
        inLine.clear();
        try {
            objects.parse(line, noteKey);
        } catch (BadInputException e) {
            // The second pass reports it, once.
            return;
        }
        if (plainKeys.containsAll(inLine)) {
            return;
        }
        // A key that stands for a named column is noted by that name, so that it is no column of its own.
        int[] matches = TableFormat.match(options.named(), inLine);
        for (int i = 0; i < matches.length; i++) {
            String key = matches[i] < 0 ? inLine.get(i) : options.named().get(matches[i]);
            note(key, found);
            if (key.equals(inLine.get(i)) && plainKeys.size() < Cells.MAX_COLUMNS) {
                plainKeys.add(key);
            }
        }
        sawEveryNamedKey = !options.others() && keys.containsAll(options.named());
    }

    private void note(String key, List<String> found) {
        if (keys.contains(key)) {
            return;
        }
        int known = keys.size();
        if (known == Cells.MAX_COLUMNS) {
            throw TaskAbort.input(Cells.tooMany(), null);
        }
        if (options.others() || known < LISTED_KEYS || looseNames.contains(TableFormat.loosely(key))) {
            keys.add(key);
            found.add(key);
        }
    }
}
