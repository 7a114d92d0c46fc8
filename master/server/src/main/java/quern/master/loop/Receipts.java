package quern.master.loop;

import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.json.Json;
import quern.common.rpc.Call;
import quern.common.rpc.Messages;
import quern.common.rpc.Request;
import quern.master.journal.Keys;
import quern.master.journal.Table;
import quern.master.journal.Tables;

/** The answers to recent requests that must apply once. They are journaled with the change that they report. */
final class Receipts {
    /** Longer than any client goes on retrying. */
    private static final long KEEP_MILLIS = Duration.ofMinutes(3).toMillis();

    private static final int EXPIRIES_PER_TICK = 10_000;
    private static final Table<Receipt> TABLE = new Table<>('r', Receipt.class);

    /** With an error, the answer is its message. */
    record Receipt(long millis, Object answer, @Nullable ErrorCode error) {
        <R> void send(Request<R> request, Call<R> call) {
            if (error == null) {
                call.reply(Json.MAPPER.convertValue(answer, Messages.replyTypeOf(request)));
            } else {
                call.fail(new QuernException(error, answer.toString()));
            }
        }
    }

    private final Environment environment;
    private final Map<Long, Receipt> oldestFirst = new LinkedHashMap<>();

    Receipts(Environment environment) {
        this.environment = environment;
    }

    void load(Tables tables) {
        // Their time starts anew, since clients may have been waiting for this master.
        long now = environment.nowMillis();
        tables.scan(
                TABLE,
                (key, stored) -> oldestFirst.put(Keys.parse(key), new Receipt(now, stored.answer(), stored.error())));
    }

    @Nullable
    Receipt find(long call) {
        return oldestFirst.get(call);
    }

    void add(long call, Object answer, @Nullable ErrorCode error) {
        Receipt receipt = new Receipt(environment.nowMillis(), answer, error);
        oldestFirst.put(call, receipt);
        environment.put(TABLE, Keys.of(call), receipt);
    }

    void expire() {
        long cutoff = environment.nowMillis() - KEEP_MILLIS;
        Iterator<Map.Entry<Long, Receipt>> entries = oldestFirst.entrySet().iterator();
        for (int i = 0; i < EXPIRIES_PER_TICK && entries.hasNext(); i++) {
            Map.Entry<Long, Receipt> entry = entries.next();
            if (entry.getValue().millis() > cutoff) {
                return;
            }
            environment.delete(TABLE, Keys.of(entry.getKey()));
            entries.remove();
        }
    }
}
