package quern.master.web.metrics;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** Joins pages in Prometheus's text format, which wants each metric described once and its samples together. */
final class Exposition {
    private record Family(Map<String, String> comments, StringBuilder samples) {
        Family() {
            this(new LinkedHashMap<>(), new StringBuilder());
        }
    }

    private final Map<String, Family> families = new TreeMap<>();

    void add(String page) {
        Family family = new Family();
        for (String line : page.lines().toList()) {
            if (line.startsWith("# ")) {
                String[] words = line.split(" ", 4); // "#", HELP or TYPE, the metric's name, and the rest.
                family = families.computeIfAbsent(words[2], _ -> new Family());
                family.comments().putIfAbsent(words[1], line);
            } else {
                family.samples().append(line).append('\n');
            }
        }
    }

    String text() {
        StringBuilder text = new StringBuilder();
        for (Family family : families.values()) {
            family.comments().values().forEach(line -> text.append(line).append('\n'));
            text.append(family.samples());
        }
        return text.toString();
    }
}
