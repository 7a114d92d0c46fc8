package quern.master.web.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import quern.common.json.Json;
import quern.common.settings.Units;
import quern.common.web.Scope;
import tools.jackson.core.JacksonException;

/** One request and its answer, as a handler sees them. */
public final class Exchange {
    private static final Pattern HOST = Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:.]+])(:\\d{1,5})?");
    private static final Pattern NOT_ASCII = Pattern.compile("\\P{Graph}");
    private static final String BEARER = "Bearer ";

    private final HttpRequest request;
    private final Wire wire;
    private final Limits limits;
    private final boolean secure;
    private final RequestBody body;
    private final Response response;
    private Target target = new Target("/", Map.of());
    private Map<String, String> variables = Map.of();
    private @Nullable Supplier<Scope> access;
    private boolean typedJson = true;
    private boolean transferring;
    private boolean keepAlive;

    Exchange(HttpRequest request, Wire wire, Limits limits, boolean secure) {
        this.request = request;
        this.wire = wire;
        this.limits = limits;
        this.secure = secure;
        body = new RequestBody(wire, limits.idleTime());
        response = new Response(wire, limits, method().equals("HEAD"));
    }

    void parse() {
        switch (request.decoderResult().cause()) {
            case null -> target = Target.parse(request.uri());
            case TooLongHttpLineException _ -> throw tooLong(414, "The URL", Limits.URL_BYTES);
            case TooLongHttpHeaderException _ -> throw tooLong(431, "The header", Limits.HEADER_BYTES);
            default -> throw new HttpError(400, "This is not a well-formed HTTP request.");
        }
    }

    void admit(Map<String, String> pathVariables, @Nullable Supplier<Scope> accessCheck) {
        variables = pathVariables;
        access = accessCheck;
        if (accessCheck != null) {
            checkAccess();
        }
    }

    public String method() {
        return request.method().name();
    }

    public boolean isRead() {
        return method().equals("GET") || method().equals("HEAD");
    }

    public boolean isSecure() {
        return secure;
    }

    public String path() {
        return target.path();
    }

    /** The path as it was sent, fit for a log. */
    public String rawPath() {
        return escapedTarget().split("\\?", 2)[0];
    }

    /** The scheme, host and port by which the client knows this server, perhaps through a tunnel. */
    public String origin() {
        return (secure ? "https://" : "http://")
                + header("Host")
                        .filter(HOST.asMatchPredicate())
                        .orElseThrow(() -> new HttpError(400, "The Host header is missing or malformed."));
    }

    /** The whole URL, which may hold a token. It is all ASCII: clients garble other bytes in a header. */
    public String url() {
        return origin() + escapedTarget();
    }

    private String escapedTarget() {
        return NOT_ASCII
                .matcher(request.uri())
                .replaceAll(found -> "%%%02X".formatted((int) found.group().charAt(0)));
    }

    /** What stands in the path for {@code {name}} in the route's pattern. */
    public String variable(String name) {
        return requireNonNull(variables.get(name), name);
    }

    public Optional<String> query(String name) {
        return Optional.ofNullable(target.query().get(name));
    }

    /** A query parameter that is a whole number, not negative. */
    public long number(String name, long absent) {
        Optional<String> text = query(name);
        if (text.isPresent() && !(text.get().matches("\\d{1,19}") && Long.parseUnsignedLong(text.get()) >= 0)) {
            throw new HttpError(400, "The parameter '" + name + "' must be a whole number, 0 or more.");
        }
        return text.map(Long::parseLong).orElse(absent);
    }

    /** A query parameter that is true or false, in any case. */
    public boolean flag(String name, boolean absent) {
        Optional<String> text = query(name);
        if (text.isPresent() && !text.get().matches("(?i)true|false")) {
            throw new HttpError(400, "The parameter '" + name + "' must be true or false.");
        }
        return text.map(Boolean::parseBoolean).orElse(absent);
    }

    public Optional<String> header(String name) {
        return Optional.ofNullable(request.headers().get(name));
    }

    public Optional<String> bearerToken() {
        return header("Authorization")
                .filter(value -> value.regionMatches(true, 0, BEARER, 0, BEARER.length()))
                .map(value -> value.substring(BEARER.length()).strip());
    }

    /** Says what the sender may do, or throws if its token has ended by now. A route that is open to all cannot ask. */
    public Scope checkAccess() {
        return requireNonNull(access).get();
    }

    /** A body of any size. It fails if the client does not send all of it. */
    public ReadableByteChannel upload() {
        beginTransfer();
        wire.expectBulk(true);
        return openBody();
    }

    /** The body's length, or 0 if the client has not said. */
    public long declaredLength() {
        return HttpUtil.getContentLength(request, 0L);
    }

    /** The fields of a small form. */
    public Map<String, String> form() throws IOException {
        RequestBody source = openBody();
        ByteBuffer bytes = ByteBuffer.allocate(Limits.FORM_BYTES + 1);
        long deadline = System.nanoTime() + limits.requestTime().toNanos();
        while (source.read(bytes, Duration.ofNanos(deadline - System.nanoTime())) >= 0) {
            if (!bytes.hasRemaining()) {
                throw tooLong(413, "The form", Limits.FORM_BYTES);
            }
        }
        return Target.parseForm(ISO_8859_1.decode(bytes.flip()).toString());
    }

    private RequestBody openBody() {
        if (HttpUtil.is100ContinueExpected(request)) {
            response.sendContinue();
        }
        return body;
    }

    private static HttpError tooLong(int status, String what, int limit) {
        return new HttpError(status, what + " is longer than " + Units.formatSize(limit) + ".");
    }

    public void setHeader(String name, String value) {
        response.headers().set(name, value);
    }

    public void json(Object value) throws IOException {
        json(200, value);
    }

    public void json(int status, Object value) throws IOException {
        declareJson();
        answer().send(status, Json.MAPPER.writeValueAsBytes(value));
    }

    /** Sends JSON while it is being made, for a value with an iterator too long to hold in memory. */
    public void streamJson(Object value) throws IOException {
        declareJson();
        answer().sendChunked(out -> {
            try {
                Json.MAPPER.writeValue(out, value);
            } catch (JacksonException e) {
                throw new IOException(e);
            }
        });
    }

    /** For a client that fails on seeing the type of a JSON answer. */
    public void omitJsonType() {
        typedJson = false;
    }

    private void declareJson() {
        if (typedJson) {
            setHeader("Content-Type", "application/json");
        }
    }

    /** For the server's own content. What users stored goes through {@link #download}. */
    public void send(String contentType, byte[] content) throws IOException {
        send(200, contentType, content);
    }

    public void send(int status, String contentType, byte[] content) throws IOException {
        setHeader("Content-Type", contentType);
        answer().send(status, content);
    }

    public void sendEmpty(int status) throws IOException {
        answer().send(status, new byte[0]);
    }

    /** Streams bytes that a browser may save under the name but never renders. A failure on the way cuts the connection. */
    public void download(String name, ReadableByteChannel source, long length) throws IOException {
        beginTransfer();
        answer().stream(name, source, length);
    }

    private void beginTransfer() {
        limits.beginTransfer();
        transferring = true;
    }

    private Response answer() {
        keepAlive = request.decoderResult().isSuccess()
                && HttpUtil.isKeepAlive(request)
                && (body.isComplete() || !hasBody());
        setHeader("Connection", keepAlive ? "keep-alive" : "close");
        return response;
    }

    private boolean hasBody() {
        return HttpUtil.isTransferEncodingChunked(request) || declaredLength() > 0;
    }

    boolean isAnswered() {
        return response.isStarted();
    }

    /** Answers the request, and says whether another may follow on this connection. */
    boolean run(Router router) throws IOException {
        try (body) {
            try {
                router.serve(this);
            } finally {
                wire.expectBulk(false);
                if (transferring) {
                    limits.endTransfer();
                }
            }
            // Closing with bytes unread would reset the connection, and the client might never see its answer.
            if (request.decoderResult().isSuccess()) {
                body.skip(limits.requestTime());
            } else {
                wire.awaitHangUp();
            }
            return keepAlive;
        }
    }
}
