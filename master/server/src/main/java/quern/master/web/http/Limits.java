package quern.master.web.http;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import quern.common.error.QuernException;
import quern.common.settings.Settings;
import quern.common.settings.WebSettings;

/** What bounds the server's memory and its waiting. */
final class Limits {
    /** Room for a rename between the two longest paths, with every byte escaped. */
    static final int URL_BYTES = 32 << 10;

    static final int HEADER_BYTES = 32 << 10;
    static final int FORM_BYTES = 4 << 10;

    private static final Duration REQUEST_TIME = Duration.ofSeconds(30);
    private static final int TRANSFER_BYTES = 32 << 20;

    private final Duration idleTime;
    private final Semaphore transfers;

    Limits(Settings settings) {
        idleTime = settings.get(WebSettings.IDLE_TIME);
        int chosen = settings.get(WebSettings.TRANSFERS);
        int affordable = Math.clamp(Runtime.getRuntime().maxMemory() / TRANSFER_BYTES, 4, 64);
        transfers = new Semaphore(chosen > 0 ? chosen : affordable, true);
    }

    /** How long a transfer may stand still. */
    Duration idleTime() {
        return idleTime;
    }

    /** How long to wait for anything else, such as the whole head of the next request. */
    Duration requestTime() {
        return idleTime.compareTo(REQUEST_TIME) < 0 ? idleTime : REQUEST_TIME;
    }

    void beginTransfer() {
        try {
            if (!transfers.tryAcquire(requestTime().toNanos(), TimeUnit.NANOSECONDS)) {
                throw new HttpError(
                        503,
                        "The master has too many uploads and downloads under way. Try again, or raise its setting "
                                + WebSettings.TRANSFERS.key() + ".");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw QuernException.from(e);
        }
    }

    void endTransfer() {
        transfers.release();
    }
}
