package quern.engine.input;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import quern.engine.memory.Words;

/**
 * Finds the places where a regular expression might match. Of each alternative it takes one {@link RequiredText stretch},
 * and looks for three of that stretch's bytes at their distances. The first buffer tells which are the rarest.
 */
final class MatchSieve extends Sieve {
    private static final int TRIAL_BYTES = 64 << 10;
    private static final int MAX_STRETCH_BYTES = PADDING_BYTES - Long.BYTES;
    private static final int MAX_TRIED_STRETCHES = 8;

    private final List<RequiredText.Alternative> alternatives;
    private List<Probe> probes = List.of();

    MatchSieve(List<RequiredText.Alternative> alternatives) {
        this.alternatives = alternatives;
    }

    @Override
    void look(byte[] bytes, int length) {
        super.look(bytes, length);
        if (probes.isEmpty()) {
            int trial = Math.min(length, TRIAL_BYTES);
            int[] frequencies = new int[256];
            // Every seventh byte is sample enough, and falls in step with few formats.
            for (int at = 0; at < trial; at += 7) {
                frequencies[bytes[at] & 0xFF]++;
            }
            probes = alternatives.stream()
                    .map(alternative -> alternative.stretches().stream()
                            .sorted(Comparator.comparingInt(stretch -> -stretch.size()))
                            .limit(MAX_TRIED_STRETCHES)
                            .map(stretch -> new Probe(stretch, frequencies, bytes, trial))
                            .min(Comparator.comparingLong(probe -> probe.trialHits))
                            .orElseThrow())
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

    private static final class Probe {
        private final int[] places = new int[3];
        private final long[] masks = new long[places.length];
        private final long[] bits = new long[places.length];
        private long trialHits;

        /**
         * Starts from the rarest byte. Bytes that are each rare often come together, so the other two are those that
         * rule out the most of what is left. In a short stretch, one byte may be chosen again.
         */
        Probe(List<ByteTest> stretch, int[] frequencies, byte[] trial, int trialBytes) {
            int length = Math.min(stretch.size(), MAX_STRETCH_BYTES);
            int[] starts = {};
            for (int i = 0; i < places.length; i++) {
                long fewest = Long.MAX_VALUE;
                for (int place = 0; place < length; place++) {
                    ByteTest test = stretch.get(place);
                    long left = test.keep(starts, trial, place).length;
                    long score =
                            left << Integer.SIZE | (isChosen(place, i) ? TRIAL_BYTES : test.frequency(frequencies));
                    if (score < fewest) {
                        fewest = score;
                        places[i] = place;
                    }
                }
                ByteTest best = stretch.get(places[i]);
                starts = i == 0 ? best.find(trial, places[i], trialBytes) : best.keep(starts, trial, places[i]);
                masks[i] = Words.repeat(best.mask());
                bits[i] = Words.repeat(best.bits());
            }
            long[] marks = new long[trialBytes / Long.BYTES];
            addMarks(trial, 0, marks, marks.length);
            for (long mark : marks) {
                trialHits += Long.bitCount(mark);
            }
        }

        private boolean isChosen(int place, int chosen) {
            return (chosen > 0 && places[0] == place) || (chosen > 1 && places[1] == place);
        }

        /** The compiler uses vectors only if the loop reads nothing but locals and the bytes. */
        void addMarks(byte[] bytes, int start, long[] into, int words) {
            int first = start + places[0];
            int second = start + places[1];
            int third = start + places[2];
            long firstMask = masks[0];
            long secondMask = masks[1];
            long thirdMask = masks[2];
            long firstBits = bits[0];
            long secondBits = bits[1];
            long thirdBits = bits[2];
            for (int i = 0; i < words; i++) {
                into[i] |= Words.zeroBytes(((Words.getLong(bytes, first + i * Long.BYTES) & firstMask) ^ firstBits)
                        | ((Words.getLong(bytes, second + i * Long.BYTES) & secondMask) ^ secondBits)
                        | ((Words.getLong(bytes, third + i * Long.BYTES) & thirdMask) ^ thirdBits));
            }
        }
    }
}
