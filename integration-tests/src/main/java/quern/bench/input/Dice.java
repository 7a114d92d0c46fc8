package quern.bench.input;

import java.util.List;
import java.util.stream.IntStream;

/** The inputs' randomness: SplitMix64, spelled out so that the files do not depend on the JDK. */
final class Dice {
    private static final String LETTERS = "eeeeeeeeeeeetttttttttaaaaaaaaooooooooiiiiiiinnnnnnnsssssshhhhhhrrrrrr"
            + "ddddllllcccuuummwwffggyyppbvkjxqz";

    private long state;

    Dice(long seed) {
        state = seed;
    }

    long next() {
        state += 0x9E3779B97F4A7C15L;
        long z = (state ^ (state >>> 30)) * 0xBF58476D1CE4E5B9L;
        z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
        return z ^ (z >>> 31);
    }

    int below(int bound) {
        return (int) (((next() >>> 32) * bound) >>> 32);
    }

    double uniform() {
        return (next() >>> 11) * 0x1p-53;
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    /** Each letter is about as frequent as in English. */
    String letters(int count) {
        char[] letters = new char[count];
        for (int i = 0; i < count; i++) {
            letters[i] = LETTERS.charAt(below(LETTERS.length()));
        }
        return new String(letters);
    }

    List<String> nouns(int count) {
        return IntStream.range(0, count).mapToObj(_ -> letters(5 + below(6))).toList();
    }
}
