package quern.shell.hadoop;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.engine.streaming.hadoop.Configuration;
import quern.engine.streaming.hadoop.Property;

/** Hadoop Streaming's command line, with generic and streaming options in any order. Most set a property. */
final class StreamingArguments {
    private static final Map<String, Property> PROPERTY_OPTIONS = Map.of(
            "mapper",
            Property.MAPPER,
            "combiner",
            Property.COMBINER,
            "reducer",
            Property.REDUCER,
            "numReduceTasks",
            Property.REDUCES,
            "inputformat",
            Property.INPUT_FORMAT,
            "outputformat",
            Property.OUTPUT_FORMAT,
            "partitioner",
            Property.PARTITIONER,
            "output",
            Property.OUTPUT);
    private static final List<Property> SCRIPTS = List.of(Property.MAPPER, Property.COMBINER, Property.REDUCER);

    final Configuration conf = new Configuration(Map.of());
    final List<String> inputs = new ArrayList<>();
    final List<String> files = new ArrayList<>();
    final List<String> archives = new ArrayList<>();

    /** Options that go to Quern's own submission as they are. */
    final List<String> jobFlags = new ArrayList<>();

    private final Deque<String> words;

    // Each overrides the one before, wherever they stand on the line.
    private final Map<String, String> fromFiles = new LinkedHashMap<>();
    private final Map<String, String> defined = new LinkedHashMap<>();
    private final Map<String, String> fromOptions = new LinkedHashMap<>();

    private StreamingArguments(List<String> words) {
        this.words = new ArrayDeque<>(words);
    }

    static StreamingArguments parse(List<String> words) throws IOException {
        StreamingArguments arguments = new StreamingArguments(words);
        while (!arguments.words.isEmpty()) {
            arguments.take(arguments.words.pop());
        }
        arguments.complete();
        return arguments;
    }

    private void take(String word) throws IOException {
        if (!word.startsWith("-")) {
            throw usage("'" + word + "' belongs to no option. A command with spaces needs quotes around it.");
        }
        String option = word.replaceFirst("^--?", "");
        switch (option) {
            case "input" -> values(word).forEach(value -> inputs.addAll(splitAtCommas(value)));
            case "file" -> files.addAll(values(word));
            case "files", "cacheFile" -> files.addAll(splitAtCommas(value(word)));
            case "archives", "cacheArchive" -> archives.addAll(splitAtCommas(value(word)));
            case "D", "jobconf" -> assign(defined, "", value(word));
            case "cmdenv" -> assign(fromOptions, Configuration.VARIABLE, value(word));
            case "conf", "additionalconfspec" -> fromFiles.putAll(ConfFile.read(Path.of(value(word))));
            case "fs", "dfs" -> fromOptions.put(Property.FILE_SYSTEM.key(), value(word));
            case "io" -> {
                String protocol = value(word);
                Property.PIPES.forEach(pipe -> fromOptions.put(pipe.key(), protocol));
            }
            case "local" -> fromOptions.put(Property.FILE_SYSTEM.key(), "file:///");
            case "background" -> jobFlags.add("--detach");
            case "json", "force" -> jobFlags.add("--" + option);
            case "jt", "libjars", "tokenCacheFile", "mapdebug", "reducedebug" -> value(word);
            case "verbose", "debug", "quiet" -> {}
            case "inputreader", "lazyOutput" ->
                throw usage(word + " is not supported, and ignoring it would change the result.");
            default -> takeOther(word, option);
        }
    }

    private void takeOther(String word, String option) {
        Property property = PROPERTY_OPTIONS.get(option);
        if (property != null) {
            fromOptions.putIfAbsent(property.key(), value(word));
        } else if (word.startsWith("-D")) {
            assign(defined, "", word.substring(2));
        } else {
            throw usage("There is no option '" + word + "'. See 'quern hadoop jar --help'.");
        }
    }

    private void complete() {
        List.of(fromFiles, defined, fromOptions).forEach(properties -> properties.forEach(conf::set));
        if (inputs.isEmpty() || conf.get(Property.OUTPUT).isEmpty()) {
            throw usage((inputs.isEmpty() ? "-input" : "-output") + " is missing.");
        }
        if (conf.get(Property.REDUCER).equals("NONE")) {
            conf.set(Property.REDUCES, 0);
        }
        files.addAll(splitAtCommas(conf.get(Property.FILES)));
        archives.addAll(splitAtCommas(conf.get(Property.ARCHIVES)));
        SCRIPTS.forEach(this::callByShippedName);
    }

    /** A command may start with the local path of a shipped file, which a task knows only by its name. */
    private void callByShippedName(Property script) {
        String command = conf.get(script);
        String program = command.split(" ", 2)[0];
        if (program.contains("/")
                && files.stream().map(Path::of).anyMatch(file -> absolute(file).equals(absolute(Path.of(program))))) {
            conf.set(script, command.substring(program.lastIndexOf('/') + 1));
        }
    }

    private static Path absolute(Path path) {
        return path.toAbsolutePath().normalize();
    }

    private String value(String option) {
        if (words.isEmpty()) {
            throw usage(option + " needs a value.");
        }
        return words.pop();
    }

    private List<String> values(String option) {
        List<String> values = new ArrayList<>(List.of(value(option)));
        while (!words.isEmpty() && !words.getFirst().startsWith("-")) {
            values.add(words.pop());
        }
        return values;
    }

    private static void assign(Map<String, String> properties, String prefix, String assignment) {
        int equals = assignment.indexOf('=');
        if (equals < 1) {
            throw usage("'" + assignment + "' is not of the form NAME=VALUE.");
        }
        properties.put(prefix + assignment.substring(0, equals), assignment.substring(equals + 1));
    }

    /** Commas between braces belong to a glob. */
    private static List<String> splitAtCommas(String list) {
        List<String> items = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (int i = 0; i < list.length(); i++) {
            char next = list.charAt(i);
            depth += next == '{' ? 1 : next == '}' && depth > 0 ? -1 : 0;
            if (next == ',' && depth == 0) {
                items.add(list.substring(start, i));
                start = i + 1;
            }
        }
        items.add(list.substring(start));
        items.removeIf(String::isEmpty);
        return items;
    }

    private static QuernException usage(String message) {
        return new QuernException(ErrorCode.USAGE, message);
    }
}
