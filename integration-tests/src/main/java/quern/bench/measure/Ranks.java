package quern.bench.measure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Collectors;
import quern.common.io.DurableFiles;

/** PageRank's output. Sums of floating-point numbers depend on their order, so ranks are compared within a tolerance. */
public record Ranks(Map<String, Double> byPage) implements Summary {
    private static final double TOLERANCE = 1e-9;

    public static Ranks of(DurableFiles.Content text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        text.writeTo(bytes);
        return new Ranks(bytes.toString(UTF_8)
                .lines()
                .map(line -> line.split("\t", 2))
                .collect(Collectors.toMap(fields -> fields[0], fields -> Double.parseDouble(fields[1]))));
    }

    @Override
    public void requireSame(Summary expected, String whose) {
        if (!(expected instanceof Ranks other && byPage.keySet().equals(other.byPage.keySet()))) {
            throw new WrongOutputException(whose + " has other pages: " + this + " against " + expected + ".");
        }
        other.byPage.forEach((page, rank) -> {
            double found = byPage.getOrDefault(page, Double.NaN);
            if (!(Math.abs(found - rank) <= TOLERANCE * rank)) {
                throw new WrongOutputException(whose + " ranks " + page + " at " + found + ", not " + rank + ".");
            }
        });
    }

    @Override
    public String toString() {
        return byPage.size() + " ranks";
    }
}
