package quern.common.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.math.BigInteger;
import java.net.IDN;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.function.Function;

/** The holder of a P-256 key, and the X.509 certificates (RFC 5280) that it signs. */
final class Subject {
    private static final String COMMON_NAME = "550403";
    private static final String KEY_ID = "551d0e";
    private static final String KEY_USAGE = "551d0f";
    private static final String ALTERNATIVE_NAMES = "551d11";
    private static final String CONSTRAINTS = "551d13";
    private static final String ISSUER_KEY_ID = "551d23";
    private static final String PURPOSES = "551d25";
    private static final String SERVER_PURPOSE = "2b06010505070301";
    private static final byte[] ECDSA_WITH_SHA256 = Der.sequence(Der.identifier("2a8648ce3d040302"));
    private static final Instant NO_END = Instant.parse("9999-12-31T23:59:59Z");
    private static final int DNS_NAME = 2;
    private static final int IP_ADDRESS = 7;

    final KeyPair keys;
    private final byte[] keyId;
    private final byte[] name;

    Subject(String title, SecureRandom random) throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(new ECGenParameterSpec("secp256r1"), random);
        keys = generator.generateKeyPair();
        keyId = Arrays.copyOf(
                MessageDigest.getInstance("SHA-256").digest(keys.getPublic().getEncoded()), 16);
        String common = title + " " + HexFormat.of().formatHex(keyId, 0, 6);
        name = Der.sequence(Der.set(Der.sequence(Der.identifier(COMMON_NAME), Der.text(common))));
    }

    /** @param nonces gives the signature's randomness for the bytes that are signed */
    X509Certificate certifyAsAuthority(Function<byte[], SecureRandom> nonces) throws GeneralSecurityException {
        byte[] body = body(
                this,
                Instant.EPOCH,
                NO_END,
                critical(CONSTRAINTS, Der.sequence(Der.yes(), Der.integer(BigInteger.ZERO))),
                critical(KEY_USAGE, Der.bits(1, new byte[] {0b110})), // Signs certificates and revocations.
                extension(KEY_ID, Der.octets(keyId)));
        return sign(body, nonces.apply(body));
    }

    X509Certificate certifyServer(Subject server, Collection<String> hosts, Instant from, Instant until)
            throws GeneralSecurityException {
        byte[][] names = hosts.stream().map(Subject::alternativeName).toArray(byte[][]::new);
        byte[] body = body(
                server,
                from,
                until,
                critical(CONSTRAINTS, Der.sequence()),
                critical(KEY_USAGE, Der.bits(7, new byte[] {(byte) 0x80})), // Signs handshakes.
                extension(PURPOSES, Der.sequence(Der.identifier(SERVER_PURPOSE))),
                extension(KEY_ID, Der.octets(server.keyId)),
                extension(ISSUER_KEY_ID, Der.sequence(Der.implicit(0, keyId))),
                extension(ALTERNATIVE_NAMES, Der.sequence(names)));
        return sign(body, new SecureRandom());
    }

    private byte[] body(Subject subject, Instant from, Instant until, byte[]... extensions) {
        return Der.sequence(
                Der.explicit(0, Der.integer(BigInteger.TWO)), // Version 3.
                Der.integer(new BigInteger(1, subject.keyId)), // The serial number: no key is certified twice.
                ECDSA_WITH_SHA256,
                name,
                Der.sequence(Der.time(from), Der.time(until)),
                subject.name,
                subject.keys.getPublic().getEncoded(),
                Der.explicit(3, Der.sequence(extensions)));
    }

    private X509Certificate sign(byte[] body, SecureRandom nonce) throws GeneralSecurityException {
        Signature signature = Signature.getInstance("SHA256withECDSA");
        signature.initSign(keys.getPrivate(), nonce);
        signature.update(body);
        byte[] certificate = Der.sequence(body, ECDSA_WITH_SHA256, Der.bits(0, signature.sign()));
        return (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(certificate));
    }

    private static byte[] alternativeName(String host) {
        try {
            return Der.implicit(IP_ADDRESS, InetAddress.ofLiteral(host).getAddress());
        } catch (IllegalArgumentException name) {
            return Der.implicit(DNS_NAME, IDN.toASCII(host).getBytes(US_ASCII));
        }
    }

    private static byte[] extension(String identifier, byte[] value) {
        return Der.sequence(Der.identifier(identifier), Der.octets(value));
    }

    private static byte[] critical(String identifier, byte[] value) {
        return Der.sequence(Der.identifier(identifier), Der.yes(), Der.octets(value));
    }
}
