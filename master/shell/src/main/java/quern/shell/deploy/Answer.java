package quern.shell.deploy;

import java.util.List;
import java.util.Optional;

/** What host.sh said: values by key. It may hold the secret, so it is no record that would print it. */
final class Answer {
    private final Output output;

    Answer(Output output) {
        this.output = output;
    }

    List<String> all(String key) {
        String prefix = "quern:" + key + " ";
        return output.out()
                .lines()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()))
                .toList();
    }

    Optional<String> first(String key) {
        return all(key).stream().findFirst();
    }

    boolean has(String key) {
        return first(key).isPresent();
    }

    String errors() {
        return output.err();
    }
}
