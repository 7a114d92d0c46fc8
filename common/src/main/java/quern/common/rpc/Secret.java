package quern.common.rpc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.io.DurableFiles;
import quern.common.tls.Authority;

/** What every member of a cluster holds, and proves that it holds. It never shows itself by accident. */
public final class Secret {
    private static final int MIN_CHARS = 32;
    private static final String ALGORITHM = "HmacSHA256";

    private final String text;

    private Secret(String text) {
        this.text = text;
    }

    public static Secret generate() {
        byte[] bytes = new byte[32];
        new SecureRandom().nextBytes(bytes);
        return new Secret(HexFormat.of().formatHex(bytes));
    }

    /** The inverse of {@link #reveal}. */
    public static Secret of(String text) {
        return new Secret(text);
    }

    public static Secret read(Path file) throws IOException {
        String text = Files.readString(file, ISO_8859_1).strip();
        if (text.length() < MIN_CHARS) {
            throw new QuernException(
                    ErrorCode.INVALID, file + " is not a secret: it holds fewer than " + MIN_CHARS + " characters.");
        }
        return new Secret(text);
    }

    /** Reads the file, first making it if there is none. */
    public static Secret readOrCreate(Path file) throws IOException {
        if (!Files.exists(file)) {
            generate().write(file);
        }
        return read(file);
    }

    /** Saves the secret where its owner alone can read it. */
    public void write(Path file) throws IOException {
        DurableFiles.replace(file, (text + "\n").getBytes(ISO_8859_1));
    }

    /** For a private file or pipe; never for a command line, an environment or a log. */
    public String reveal() {
        return text;
    }

    /** 32 bytes that every holder of the secret can make, and that tell nothing of it or of another purpose's. */
    public byte[] derive(String purpose) {
        return sign(new byte[] {'K'}, purpose.getBytes(UTF_8));
    }

    public Authority authority() {
        return new Authority(derive("certificate authority"));
    }

    byte[] sign(byte[]... parts) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(text.getBytes(ISO_8859_1), ALGORITHM));
            for (byte[] part : parts) {
                mac.update(part);
            }
            return mac.doFinal();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has " + ALGORITHM, e);
        }
    }
}
