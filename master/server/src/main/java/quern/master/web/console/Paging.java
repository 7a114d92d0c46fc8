package quern.master.web.console;

import quern.master.web.http.Exchange;
import quern.master.web.http.HttpError;

/** Which items of a list a request asks for. */
record Paging(int from, int count) {
    private static final int DEFAULT_COUNT = 100;
    private static final int MAX_COUNT = 1000;

    static Paging of(Exchange exchange) {
        long count = exchange.number("count", DEFAULT_COUNT);
        if (count < 1 || count > MAX_COUNT) {
            throw new HttpError(400, "The parameter 'count' must be from 1 to " + MAX_COUNT + ".");
        }
        return new Paging(Math.clamp(exchange.number("from", 0), 0, Integer.MAX_VALUE), (int) count);
    }
}
