package quern.master.membership;

import quern.master.loop.Environment;

/** Time for which the master has been listening. A master that was itself frozen must not blame the silence on others. */
public final class Uptime {
    private static final long LONGEST_TICK_MILLIS = 1000;

    private final Environment environment;
    private long lastTickMillis;
    private long millis;

    public Uptime(Environment environment) {
        this.environment = environment;
        this.lastTickMillis = environment.nowMillis();
    }

    public void tick() {
        long now = environment.nowMillis();
        millis += Math.min(now - lastTickMillis, LONGEST_TICK_MILLIS);
        lastTickMillis = now;
    }

    public long millis() {
        return millis;
    }
}
