package quern.shell.admin;

import java.io.IOException;
import picocli.CommandLine.Command;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;

@Command(
        description = {
            "Print the certificate of the cluster's authority, as PEM.",
            "Clients need it to trust the cluster's HTTPS. It is no secret."
        })
public final class CertificateCommand implements Subcommand {
    @Override
    public void run(Session session) throws IOException {
        session.master().network().secret().authority().pem().lines().forEach(session.console()::print);
    }
}
