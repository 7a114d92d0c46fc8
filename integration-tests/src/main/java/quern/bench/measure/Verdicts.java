package quern.bench.measure;

import java.util.Locale;

/** Says how a figure stands against its target. */
public final class Verdicts {
    private Verdicts() {}

    /** A target of 0 is none. */
    public static String faster(Timing quern, Timing peer, double target) {
        double ratio = peer.median() / quern.median();
        String figure = String.format(Locale.ROOT, "Quern is %.2fx as fast", ratio);
        return target == 0 ? figure : judge(figure, target + "x", ratio >= target);
    }

    public static String within(Timing measured, Timing base, double factor) {
        double ratio = measured.median() / base.median();
        String figure = String.format(Locale.ROOT, "%.2fx the time", ratio);
        return factor == 0 ? figure : judge(figure, factor + "x", ratio <= factor);
    }

    public static String losesAtMost(Timing measured, Timing base, int seconds) {
        double lost = measured.median() - base.median();
        return judge(String.format(Locale.ROOT, "%.1f s lost", lost), seconds + " s", lost <= seconds);
    }

    public static String judge(String figure, String target, boolean met) {
        return figure + "; target " + target + (met ? " met" : " MISSED");
    }
}
