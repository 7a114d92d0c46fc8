package quern.master.loop;

import quern.common.rpc.Routes;
import quern.master.journal.Tables;

/** A part of the master's state. One thread calls it, one event at a time, and it does no I/O. */
public interface Component {
    /** Rebuilds the state from the journal, before any other event. */
    void load(Tables tables);

    /** Names its requests. A handler may keep a call and answer it in a later event. */
    void route(Routes routes);

    /** Called about ten times a second, for what depends on time alone. */
    void tick();
}
