package quern.common.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.io.DurableFiles;
import quern.common.rpc.Address;
import quern.common.rpc.Network;
import quern.common.rpc.Secret;

/** The directory that QUERN_HOME names. It holds the current cluster's addresses and secret, and any local cluster. */
public record Home(Path directory) {
    public Home {
        directory = directory.toAbsolutePath().normalize();
    }

    public static Home ofProcess() {
        String named = System.getenv("QUERN_HOME");
        String userHome = Objects.requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
        return new Home(named == null || named.isEmpty() ? Path.of(userHome, ".quern") : Path.of(named));
    }

    public Path secretFile() {
        return directory.resolve("secret");
    }

    private Path addressFile() {
        return directory.resolve("address");
    }

    public boolean hasCluster() {
        return Files.exists(addressFile());
    }

    /** Where the current cluster's masters listen. */
    public List<Address> masters() throws IOException {
        if (!hasCluster()) {
            throw new QuernException(
                    ErrorCode.NOT_FOUND,
                    "No cluster is running for " + directory + ". Start one with 'quern cluster start', choose one with"
                            + " 'quern connect', or run a job on local files with --local.");
        }
        return Address.parseAll(Files.readString(addressFile()));
    }

    /** A client of the current cluster, on a network of its own. It keeps this home's list of masters up to date. */
    public MasterClient connect() throws IOException {
        List<Address> masters = masters();
        Secret secret = Secret.read(secretFile());
        return new MasterClient(new Network(secret), masters, learned -> update(learned, secret));
    }

    private void update(List<Address> learned, Secret secret) {
        try {
            if (holds(secret)) {
                writeMasters(learned);
            }
        } catch (IOException | QuernException e) {
            // A home may be read-only. The next client then learns the list again.
        }
    }

    public void makeCurrent(List<Address> masters, Secret secret) throws IOException {
        checkOpenTo(secret);
        create();
        secret.write(secretFile());
        writeMasters(masters);
    }

    /** On a deployed host, the master and node start from this home's secret, so no other cluster may take it over. */
    public void checkOpenTo(Secret secret) throws IOException {
        if (Files.exists(directory.resolve("deployed")) && Files.exists(secretFile()) && !holds(secret)) {
            throw new QuernException(
                    ErrorCode.INVALID,
                    directory + " belongs to a deployed cluster, which 'quern cluster start' starts if it is given the"
                            + " cluster file. To use another cluster here, set QUERN_HOME to another directory.");
        }
    }

    private boolean holds(Secret secret) throws IOException {
        return Secret.read(secretFile()).reveal().equals(secret.reveal());
    }

    private void writeMasters(List<Address> masters) throws IOException {
        DurableFiles.replace(addressFile(), (Address.join(masters) + "\n").getBytes(UTF_8));
    }

    /** Makes the directory, for its owner alone, if it is not there. */
    public void create() throws IOException {
        if (!Files.isDirectory(directory)) {
            DurableFiles.createDirectories(directory);
            Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
        }
    }
}
