package quern.bench.input;

import java.util.Arrays;
import java.util.List;
import quern.api.BytesBuilder;

/** Lines of source, tab and target. Of two million pages on 1,000 sites, one at random links to 1 to 15 popular ones. */
final class LinkLines implements Lines {
    private static final int PAGES = 2_000_000;

    private final Dice dice;
    private final String[] pages = new String[PAGES];
    private final Zipf targets = new Zipf(PAGES, 0.9);
    private int source;
    private int linksLeft;

    LinkLines(Dice dice) {
        this.dice = dice;
        List<String> sites = dice.nouns(1000);
        List<String> sections = dice.nouns(20);
        Zipf siteRanks = new Zipf(sites.size(), 1.0);
        Arrays.setAll(
                pages,
                page -> "https://www." + sites.get(siteRanks.draw(dice)) + ".example.org/articles/"
                        + dice.pick(sections) + "/" + dice.letters(4 + dice.below(8)) + "-" + page + ".html");
    }

    @Override
    public void appendTo(BytesBuilder out) {
        if (linksLeft == 0) {
            source = dice.below(PAGES);
            linksLeft = 1 + dice.below(15);
        }
        linksLeft--;
        out.append(pages[source]).appendByte('\t').append(pages[targets.draw(dice)]);
    }
}
