package quern.engine.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import quern.engine.memory.Words;

/**
 * Finds the places where a regular expression might match. Of each alternative it takes one required literal, and looks
 * for three of that literal's bytes at their distances. The first buffer tells which literals and bytes are the rarest.
 */
final class LiteralSieve extends Sieve {
    private static final int TRIAL_BYTES = 64 << 10;
    private static final int MAX_LITERAL_BYTES = PADDING_BYTES - Long.BYTES;
    private static final int MAX_TRIED_LITERALS = 8;
    private static final int LOWER_CASE_BIT = 0x20;

    private final RequiredLiterals.Needs needs;
    private final int folding;
    private List<Probe> probes = List.of();

    LiteralSieve(RequiredLiterals.Needs needs) {
        this.needs = needs;
        this.folding = needs.ignoreCase() ? LOWER_CASE_BIT : 0;
    }

    @Override
    void look(byte[] bytes, int length) {
        super.look(bytes, length);
        if (probes.isEmpty()) {
            int trial = Math.min(length, TRIAL_BYTES);
            int[] frequencies = new int[256];
            // Every seventh byte is sample enough, and falls in step with few formats.
            for (int at = 0; at < trial; at += 7) {
                frequencies[(bytes[at] | folding) & 0xFF]++;
            }
            probes = needs.alternatives().stream()
                    .map(literals -> rarest(literals, frequencies, bytes, trial))
                    .toList();
        }
    }

    @Override
    void mark(byte[] bytes, int start, long[] into, int words) {
        Arrays.fill(into, 0, words, 0);
        for (Probe probe : probes) {
            probe.addMarks(bytes, start, into, words);
        }
    }

    private Probe rarest(List<String> literals, int[] frequencies, byte[] bytes, int length) {
        Probe best = null;
        long fewest = Long.MAX_VALUE;
        for (String literal : literals.stream()
                .sorted(Comparator.comparingInt(text -> -text.length()))
                .limit(MAX_TRIED_LITERALS)
                .toList()) {
            Probe probe = new Probe(literal.getBytes(UTF_8), frequencies);
            long hits = probe.hits(bytes, length);
            if (hits < fewest) {
                best = probe;
                fewest = hits;
            }
        }
        return requireNonNull(best);
    }

    private final class Probe {
        private final int[] places;
        private final long[] wanted;

        /** A literal of fewer than three bytes has one of them looked at again. */
        Probe(byte[] literal, int[] frequencies) {
            List<Integer> byRarity = IntStream.range(0, Math.min(literal.length, MAX_LITERAL_BYTES))
                    .boxed()
                    .sorted(Comparator.comparingInt(place -> frequencies[(literal[place] | folding) & 0xFF]))
                    .toList();
            places = IntStream.range(0, 3)
                    .map(i -> byRarity.get(i % byRarity.size()))
                    .toArray();
            wanted = IntStream.of(places)
                    .mapToLong(place -> Words.repeat(literal[place] | folding))
                    .toArray();
        }

        void addMarks(byte[] bytes, int start, long[] into, int words) {
            long fold = Words.repeat(folding);
            int first = start + places[0];
            int second = start + places[1];
            int third = start + places[2];
            long a = wanted[0];
            long b = wanted[1];
            long c = wanted[2];
            for (int i = 0; i < words; i++) {
                into[i] |= Words.zeroBytes(((Words.getLong(bytes, first + i * Long.BYTES) | fold) ^ a)
                        | ((Words.getLong(bytes, second + i * Long.BYTES) | fold) ^ b)
                        | ((Words.getLong(bytes, third + i * Long.BYTES) | fold) ^ c));
            }
        }

        long hits(byte[] bytes, int length) {
            long[] marks = new long[length / Long.BYTES];
            addMarks(bytes, 0, marks, marks.length);
            long hits = 0;
            for (long mark : marks) {
                hits += Long.bitCount(mark);
            }
            return hits;
        }
    }
}
