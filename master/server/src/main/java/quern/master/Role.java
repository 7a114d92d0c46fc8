package quern.master;

import java.io.Closeable;
import java.util.concurrent.CompletableFuture;
import quern.common.error.QuernException;
import quern.common.rpc.Routes;

/** What a master does: rule alone, or take turns with others. */
interface Role extends Closeable {
    Routes routes();

    /** Completes if the master cannot go on. */
    CompletableFuture<QuernException> failure();

    /** Comes before {@link #close}, while the other masters can still reach this one. */
    default void resign() {}
}
