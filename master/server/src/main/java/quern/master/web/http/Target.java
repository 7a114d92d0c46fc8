package quern.master.web.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;

/**
 * A request's path and query, decoded. Netty's decoder would replace bytes that are not UTF-8, and so let two names
 * stand for one file.
 */
record Target(String path, Map<String, String> query) {
    /** Each character of the text is one byte of the request. */
    static Target parse(String text) {
        if (!text.startsWith("/")) {
            throw new HttpError(400, "The request's path must begin with /.");
        }
        String[] parts = text.split("\\?", 2);
        return new Target(decode(parts[0]), parseForm(parts.length == 2 ? parts[1] : ""));
    }

    /** Names ignore case, and the first of a repeated name counts. */
    static Map<String, String> parseForm(String text) {
        Map<String, String> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String field : text.replace('+', ' ').split("&", -1)) {
            String[] parts = field.split("=", 2);
            fields.putIfAbsent(decode(parts[0]), parts.length == 2 ? decode(parts[1]) : "");
        }
        return fields;
    }

    private static String decode(String text) {
        ByteBuffer bytes = ByteBuffer.allocate(text.length());
        try {
            int at = 0;
            while (at < text.length()) {
                boolean escaped = text.charAt(at) == '%';
                bytes.put((byte) (escaped ? HexFormat.fromHexDigits(text, at + 1, at + 3) : text.charAt(at)));
                at += escaped ? 3 : 1;
            }
            return UTF_8.newDecoder().decode(bytes.flip()).toString();
        } catch (CharacterCodingException | IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new HttpError(400, "The URL is not percent-encoded UTF-8. Write a literal % as %25.");
        }
    }
}
