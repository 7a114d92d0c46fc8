package quern.shell.admin;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.web.Scope;
import quern.common.web.TokenProtocol.Grant;
import quern.common.web.TokenProtocol.IssueGrant;
import quern.common.web.TokenProtocol.Kind;
import quern.common.web.TokenProtocol.ListGrants;
import quern.common.web.TokenProtocol.RevokeGrant;
import quern.common.web.Tokens;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;
import quern.shell.console.Console;
import quern.shell.console.Table;
import quern.shell.console.Words;

@Command(
        description = {
            "Print a new token for HTTP, or list or revoke tokens.",
            "Send it as 'Authorization: Bearer TOKEN' or as '?delegation=TOKEN'."
        })
public final class TokenCommand implements Subcommand {
    @Option(names = "--read-only", description = "It reads files and jobs, and changes nothing.")
    private boolean readOnly;

    @Option(names = "--metrics", description = "It reads the metrics and nothing else.")
    private boolean metrics;

    @Option(names = "--name", paramLabel = "TEXT", description = "What it is for, as --list will show.")
    private String name = "";

    @Option(
            names = "--expires",
            paramLabel = "TIME",
            description = "How long it lasts, such as 12h. The default is until it is revoked.")
    private @Nullable Duration life;

    @Option(names = "--list", description = "List the tokens and signed-in browsers.")
    private boolean list;

    @Option(names = "--json", description = "Print the list as JSON.")
    private boolean json;

    @Option(names = "--revoke", paramLabel = "ID", description = "End a token or a browser's sign-in at once.")
    private @Nullable String revoked;

    @Override
    public void run(Session session) throws IOException {
        checkOptions();
        if (list) {
            print(session.master().call(new ListGrants()), session.console());
        } else if (revoked != null) {
            String id =
                    Tokens.verify(session.master().network().secret(), revoked).orElse(revoked);
            session.master().call(new RevokeGrant(id));
        } else {
            Scope scope = metrics ? Scope.METRICS : readOnly ? Scope.READ : Scope.WRITE;
            long lifeMillis = life == null ? 0 : Math.max(1, life.toMillis());
            session.console()
                    .print(Tokens.issue(session.master(), new IssueGrant(Kind.TOKEN, scope, name, lifeMillis)));
        }
    }

    private void checkOptions() {
        boolean issuing = readOnly || metrics || !name.isEmpty() || life != null;
        if ((list && revoked != null) || (issuing && (list || revoked != null))) {
            throw new QuernException(ErrorCode.USAGE, "Make a token, --list or --revoke: one at a time.");
        }
        if (readOnly && metrics) {
            throw new QuernException(
                    ErrorCode.USAGE, "Choose --read-only or --metrics. A read-only token reads the metrics too.");
        }
        if (json && !list) {
            throw new QuernException(ErrorCode.USAGE, "--json goes with --list.");
        }
    }

    private void print(List<Grant> grants, Console console) {
        if (json) {
            console.printJson(grants);
        } else if (grants.isEmpty()) {
            console.message("There are no tokens.");
        } else {
            Table table = new Table().row("ID", "KIND", "SCOPE", "CREATED", "EXPIRES", "NAME");
            for (Grant grant : grants) {
                Long expires = grant.expiresMillis();
                table.row(
                        grant.id(),
                        Words.of(grant.kind()),
                        Words.of(grant.scope()),
                        Words.time(grant.createdMillis()),
                        expires == null ? "never" : Words.time(expires),
                        grant.name());
            }
            table.printTo(console);
        }
    }
}
