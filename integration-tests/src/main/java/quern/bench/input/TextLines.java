package quern.bench.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashSet;
import java.util.Set;
import quern.api.BytesBuilder;

/** Lines of 5 to 15 words, by Zipf's law from two million words that lengthen with their rank. */
final class TextLines implements Lines {
    private static final int WORDS = 2_000_000;
    private static final String NON_ASCII = "éèüöñçßøłждλ中文あ한";

    private final Dice dice;
    private final byte[][] words = new byte[WORDS][];
    private final Zipf ranks = new Zipf(WORDS, 1.05);

    TextLines(Dice dice) {
        this.dice = dice;
        Set<String> seen = HashSet.newHashSet(WORDS);
        for (int rank = 0; rank < WORDS; rank++) {
            String word;
            do {
                word = inventWord(rank);
            } while (!seen.add(word));
            words[rank] = word.getBytes(UTF_8);
        }
    }

    private String inventWord(int rank) {
        double meanLength = 2.4 + 0.52 * StrictMath.log(rank + 1);
        double spread = 0.55 + 0.45 * (dice.uniform() + dice.uniform());
        char[] word =
                dice.letters(Math.max(1, (int) Math.round(meanLength * spread))).toCharArray();
        if (rank % 10 == 9) {
            word[0] = Character.toUpperCase(word[0]);
        }
        if (rank % 50 == 12) {
            word[dice.below(word.length)] = NON_ASCII.charAt(dice.below(NON_ASCII.length()));
        }
        return new String(word);
    }

    @Override
    public void appendTo(BytesBuilder out) {
        for (int left = 5 + dice.below(11); left > 0; left--) {
            byte[] word = words[ranks.draw(dice)];
            out.append(word, 0, word.length);
            if (left > 1) {
                out.appendByte(' ');
            }
        }
    }
}
