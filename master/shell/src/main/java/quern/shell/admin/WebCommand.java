package quern.shell.admin;

import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.MasterClient;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.web.Scope;
import quern.common.web.Tokens;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;

@Command(description = "Print a link that signs a browser in to the console.")
public final class WebCommand implements Subcommand {
    @Option(names = "--read-only", description = "The browser sees everything, and cancels no job.")
    private boolean readOnly;

    @Override
    public void run(Session session) throws IOException {
        MasterClient master = session.master();
        String url = master.call(new ClusterStatus.GetStatus()).web();
        if (url == null) {
            throw new QuernException(ErrorCode.NOT_FOUND, "This cluster's master does not serve HTTP.");
        }
        if (url.startsWith("https:")) {
            session.console().message("The browser will warn unless it trusts what 'quern certificate' prints.");
        }
        session.console().message("Open this link within " + Tokens.LINK_LIFE.toMinutes() + " minutes. It works once.");
        session.console().print(Tokens.signInLink(master, url, readOnly ? Scope.READ : Scope.WRITE));
    }
}
