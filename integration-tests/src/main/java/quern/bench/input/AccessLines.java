package quern.bench.input;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import quern.api.BytesBuilder;

/** A web server's log in the combined format, over a million URLs. About one line in 1,000 is an API write that failed. */
final class AccessLines implements Lines {
    private static final int URLS = 1_000_000;
    private static final int LINES_PER_SECOND = 100;
    private static final List<String> AGENTS = List.of(
            "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko)"
                    + " Chrome/126.0.0.0 Safari/537.36",
            "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0",
            "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 Mobile/15E148",
            "curl/8.5.0",
            "okhttp/4.12.0");

    private final Dice dice;
    private final String[] urls = new String[URLS];
    private final Zipf ranks = new Zipf(URLS, 1.0);
    private long number;
    private String time = "";

    AccessLines(Dice dice) {
        this.dice = dice;
        List<String> nouns = dice.nouns(200);
        Arrays.setAll(urls, rank -> inventUrl(rank, dice.pick(nouns)));
    }

    private String inventUrl(int rank, String noun) {
        return switch (rank % 4) {
            case 0 -> "/" + noun + "/" + dice.letters(4 + dice.below(12)) + "-" + rank + ".html";
            case 1 ->
                (dice.below(4) == 0 ? "/internal" : "") + "/api/v" + (1 + dice.below(3)) + "/" + noun + "/" + rank
                        + (dice.below(3) == 0 ? "?fields=" + dice.letters(6) : "");
            case 2 -> "/static/" + noun + "/" + dice.letters(8) + "." + rank + (dice.below(2) == 0 ? ".js" : ".png");
            default -> "/shop/" + noun + "/item?id=" + rank + "&ref=" + dice.letters(5);
        };
    }

    @Override
    public void appendTo(BytesBuilder out) {
        if (number % LINES_PER_SECOND == 0) {
            long second = number / LINES_PER_SECOND;
            time = String.format(
                    Locale.ROOT,
                    "[%02d/Mar/2024:%02d:%02d:%02d +0000]",
                    1 + second / 86400 % 31,
                    second / 3600 % 24,
                    second / 60 % 60,
                    second % 60);
        }
        number++;
        int rank = ranks.draw(dice);
        out.append("10." + dice.below(16) + "." + dice.below(256) + "." + dice.below(256) + " - - " + time);
        out.append(" \"" + method(rank % 4 == 1) + " " + urls[rank] + " HTTP/" + version() + "\" " + status());
        out.append(" " + (100 + dice.below(1 << (8 + dice.below(10)))));
        out.append(" \"" + referrer() + "\" \"" + dice.pick(AGENTS) + "\"");
    }

    private String method(boolean api) {
        int roll = dice.below(100);
        if (api) {
            return roll < 22 ? "POST" : roll < 30 ? "PUT" : roll < 33 ? "DELETE" : "GET";
        }
        return roll < 4 ? "POST" : roll < 6 ? "HEAD" : "GET";
    }

    private String version() {
        int roll = dice.below(100);
        return roll < 85 ? "1.1" : roll < 90 ? "1.0" : "2.0";
    }

    private int status() {
        int roll = dice.below(1000);
        return roll < 15 ? 500 + dice.below(5) : roll < 60 ? 404 : roll < 150 ? 304 : roll < 180 ? 302 : 200;
    }

    private String referrer() {
        return dice.below(2) == 0 ? "-" : "https://www.example.com" + urls[ranks.draw(dice) & ~3];
    }
}
