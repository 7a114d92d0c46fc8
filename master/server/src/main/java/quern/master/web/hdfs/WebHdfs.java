package quern.master.web.hdfs;

import static java.util.Map.entry;

import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import quern.common.error.QuernException;
import quern.common.settings.Settings;
import quern.common.web.Scope;
import quern.master.namespace.StorePath;
import quern.master.web.http.Clients;
import quern.master.web.http.Exchange;
import quern.master.web.http.HttpError;
import quern.master.web.http.Router;

/** The store behind Hadoop's REST interface. The method decides the scope: every GET reads, and all else changes. */
public final class WebHdfs {
    private static final String PREFIX = "/webhdfs/v1";

    @FunctionalInterface
    private interface Operation {
        void perform(Exchange exchange, StorePath path) throws IOException;
    }

    private WebHdfs() {}

    public static void route(Router router, Clients clients, Settings settings) {
        Queries queries = new Queries(clients.master(), settings);
        Blocks blocks = new Blocks(clients.master());
        Changes changes = new Changes(clients.master());
        Transfers transfers = new Transfers(clients);
        Map<String, Operation> gets = Map.ofEntries(
                entry("OPEN", transfers::open),
                entry("GETFILESTATUS", queries::status),
                entry("LISTSTATUS", queries::list),
                entry("LISTSTATUS_BATCH", queries::listPage),
                entry("GETCONTENTSUMMARY", queries::summary),
                entry("GETHOMEDIRECTORY", (exchange, _) -> Queries.home(exchange, "")),
                entry("GETTRASHROOT", (exchange, _) -> Queries.home(exchange, "/.Trash")),
                entry("GETSERVERDEFAULTS", (exchange, _) -> queries.defaults(exchange)),
                entry("GETFILECHECKSUM", blocks::checksum),
                entry("GETFILEBLOCKLOCATIONS", blocks::locations),
                entry("GET_BLOCK_LOCATIONS", blocks::locatedBlocks));
        Map<String, Operation> puts = Map.of(
                "CREATE", transfers::create,
                "MKDIRS", changes::makeDirectories,
                "RENAME", changes::rename,
                "SETREPLICATION", changes::setReplication,
                "SETPERMISSION", changes::ignoreAttribute,
                "SETOWNER", changes::ignoreAttribute,
                "SETTIMES", changes::ignoreAttribute);
        String pattern = PREFIX + "/{path*}";
        router.get(pattern, Scope.READ, choosingFrom(gets))
                .on("PUT", pattern, Scope.WRITE, choosingFrom(puts))
                .post(pattern, Scope.WRITE, choosingFrom(Map.of("APPEND", transfers::append)))
                .on("DELETE", pattern, Scope.WRITE, choosingFrom(Map.of("DELETE", changes::delete)))
                .formatErrors(exchange -> exchange.rawPath().startsWith(PREFIX), (exchange, error) -> {
                    humourHadoop(exchange);
                    exchange.json(error.status(), HadoopError.bodyOf(error));
                });
    }

    /**
     * Hadoop's client parses a Content-Type with Jersey, which the jars of Hadoop 3.5 in Spark lack. Given none, every
     * version of it goes straight to the JSON.
     */
    private static void humourHadoop(Exchange exchange) {
        if (exchange.header("User-Agent").orElse("").startsWith("Java/")) {
            exchange.omitJsonType();
        }
    }

    private static Router.Handler choosingFrom(Map<String, Operation> operations) {
        return exchange -> {
            humourHadoop(exchange);
            String name = exchange.query("op").orElse("").toUpperCase(Locale.ROOT);
            Operation operation = operations.get(name);
            if (operation == null) {
                // Hadoop's client looks for the first words, and then tries an older operation.
                throw new HttpError(
                        400,
                        "Invalid value for webhdfs parameter \"op\": '" + name + "'. With " + exchange.method()
                                + " it may be "
                                + String.join(
                                        ", ",
                                        operations.keySet().stream().sorted().toList()) + ".");
            }
            try {
                operation.perform(exchange, StorePath.parse("/" + exchange.variable("path")));
            } catch (QuernException e) {
                throw HadoopError.from(e);
            }
        };
    }
}
