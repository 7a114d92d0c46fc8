package quern.common.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProtocols;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import javax.crypto.KDF;
import javax.crypto.spec.HKDFParameterSpec;

/**
 * A cluster's certificate authority. Its key and certificate follow from a seed, byte for byte, so every process that
 * holds the secret is the authority, and nothing has to be stored, handed out or renewed.
 */
public final class Authority {
    private static final Duration CLOCK_ERROR = Duration.ofDays(7);

    /** Apple's systems take no server certificate that lasts over 825 days. */
    private static final Duration LIFETIME = Duration.ofDays(800);

    private final Subject root;
    private final X509Certificate certificate;

    public Authority(byte[] seed) {
        try {
            root = new Subject("Quern cluster", new Derived(seed, "key".getBytes(US_ASCII)));
            certificate = root.certifyAsAuthority(signed -> new Derived(seed, signed));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has ECDSA on P-256", e);
        }
    }

    public X509Certificate certificate() {
        return certificate;
    }

    /** The certificate, for browsers and other clients to trust. */
    public String pem() {
        try {
            return "-----BEGIN CERTIFICATE-----\n"
                    + Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(certificate.getEncoded())
                    + "\n-----END CERTIFICATE-----\n";
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("A certificate that was read from its encoding has one", e);
        }
    }

    /** Serves with a new key, certified for these names or addresses, localhost and every address of this machine. */
    public SslContext serverContext(Collection<String> hosts) {
        try {
            Set<String> names = new LinkedHashSet<>(hosts);
            names.add("localhost");
            NetworkInterface.networkInterfaces()
                    .flatMap(NetworkInterface::inetAddresses)
                    .filter(address -> !address.isLinkLocalAddress())
                    .map(InetAddress::getHostAddress)
                    .forEach(names::add);
            Subject server = new Subject("Quern server", new SecureRandom());
            Instant now = Instant.now();
            X509Certificate leaf = root.certifyServer(server, names, now.minus(CLOCK_ERROR), now.plus(LIFETIME));
            return SslContextBuilder.forServer(server.keys.getPrivate(), leaf, certificate)
                    .protocols(SslProtocols.TLS_v1_3, SslProtocols.TLS_v1_2)
                    .build();
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("Cannot set up TLS", e);
        }
    }

    /** Randomness that is the same every time for one seed and use, and cannot be guessed without the seed. */
    private static final class Derived extends SecureRandom {
        private final byte[] seed;
        private final byte[] use;
        private byte draws;

        Derived(byte[] seed, byte[] use) {
            this.seed = seed;
            this.use = use;
        }

        @Override
        public void nextBytes(byte[] bytes) {
            var derivation = HKDFParameterSpec.ofExtract()
                    .addIKM(seed)
                    .addSalt(new byte[] {draws++})
                    .thenExpand(use, bytes.length);
            try {
                System.arraycopy(KDF.getInstance("HKDF-SHA256").deriveData(derivation), 0, bytes, 0, bytes.length);
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException("Every JDK has HKDF", e);
            }
        }
    }
}
