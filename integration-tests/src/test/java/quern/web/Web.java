package quern.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.stream.Stream;
import quern.common.json.Json;
import quern.harness.Cluster;
import tools.jackson.databind.JsonNode;

/**
 * A client of a master's HTTP port, which follows no redirect.
 *
 * @param headers names and values in turn, sent with every request
 */
record Web(String url, List<String> headers) {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    record Answer(HttpResponse<byte[]> response) {
        int status() {
            return response.statusCode();
        }

        Answer is(int status) {
            assertThat(status()).as(this::text).isEqualTo(status);
            return this;
        }

        byte[] bytes() {
            return response.body();
        }

        String text() {
            return new String(bytes(), UTF_8);
        }

        JsonNode json() {
            return Json.MAPPER.readTree(bytes());
        }

        String header(String name) {
            return response.headers().firstValue(name).orElseThrow();
        }

        /** WebHDFS's true or false. */
        boolean done() {
            return is(200).json().required("boolean").booleanValue();
        }

        /** WebHDFS's error, as the status and the exception's name. */
        String error() {
            return status() + " " + json().at("/RemoteException/exception").asString();
        }
    }

    static Web anonymous(Cluster cluster) {
        return new Web(requireNonNull(cluster.status().web()), List.of());
    }

    /** With a new token, made with these options. */
    static Web of(Cluster cluster, String... options) {
        return anonymous(cluster).bearing(token(cluster, options));
    }

    static String token(Cluster cluster, String... options) {
        return cluster.ok(Stream.concat(Stream.of("token"), Stream.of(options)).toArray())
                .out()
                .strip();
    }

    Web bearing(String token) {
        return with("Authorization", "Bearer " + token);
    }

    Web with(String header, String value) {
        return new Web(
                url, Stream.concat(headers.stream(), Stream.of(header, value)).toList());
    }

    Answer get(String target) {
        return send("GET", target, BodyPublishers.noBody());
    }

    Answer hdfs(String method, String pathAndQuery) {
        return send(method, "/webhdfs/v1" + pathAndQuery, BodyPublishers.noBody());
    }

    /** Both steps of a CREATE or an APPEND. */
    Answer upload(String method, String pathAndQuery, BodyPublisher body) {
        return send(method, hdfs(method, pathAndQuery).is(307).header("Location"), body);
    }

    Answer create(String pathAndQuery, String content) {
        return upload("PUT", pathAndQuery, BodyPublishers.ofString(content));
    }

    Answer send(String method, String target, BodyPublisher body) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(url).resolve(target)).method(method, body);
        for (int i = 0; i < headers.size(); i += 2) {
            request.header(headers.get(i), headers.get(i + 1));
        }
        return new Answer(assertDoesNotThrow(() -> CLIENT.send(request.build(), BodyHandlers.ofByteArray())));
    }

    Socket connect() throws IOException {
        URI uri = URI.create(url);
        Socket socket = new Socket(uri.getHost(), uri.getPort());
        socket.setSoTimeout(60_000);
        return socket;
    }

    /** A connection of its own, on which a request's head and the start of its body have been sent as they are. */
    Socket begin(String method, String target, String body) throws IOException {
        StringBuilder request =
                new StringBuilder(method + " " + target + " HTTP/1.1\r\nHost: quern\r\nConnection: close\r\n");
        for (int i = 0; i < headers.size(); i += 2) {
            request.append(headers.get(i) + ": " + headers.get(i + 1) + "\r\n");
        }
        Socket socket = connect();
        socket.getOutputStream().write((request + "\r\n" + body).getBytes(UTF_8));
        return socket;
    }

    /** All that the server says to such a request, after which the client sends no more. */
    String raw(String method, String target, String body) throws IOException {
        try (Socket socket = begin(method, target, body)) {
            socket.shutdownOutput();
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
