package quern.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import quern.common.json.Json;
import quern.harness.Cluster;
import tools.jackson.databind.JsonNode;

/** The JSON API as a script uses it. */
class ConsoleApiTest {
    private static final String TEXT = "0123456789abcde\n".repeat(3 << 16);

    @AutoClose
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private static String url;
    private static String reader;
    private static String scraper;

    @BeforeAll
    static void load() {
        Cluster cluster = Cluster.shared();
        cluster.put("/console-api/text", TEXT, "--chunk-size", "1MiB");
        url = cluster.status().web();
        reader = cluster.ok("token", "--read-only").out().strip();
        scraper = cluster.ok("token", "--metrics").out().strip();
    }

    private static HttpResponse<String> get(String target, String token) throws IOException, InterruptedException {
        return HTTP.send(
                HttpRequest.newBuilder(URI.create(url + target))
                        .header("Authorization", "Bearer " + token)
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private static JsonNode json(String target) throws IOException, InterruptedException {
        return Json.MAPPER.readTree(get(target, reader).body());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/",
                "/console/app.js",
                "/api/session",
                "/api/cluster",
                "/api/jobs",
                "/api/jobs/x",
                "/api/jobs/x/attempts",
                "/api/jobs/x/attempts/0",
                "/api/jobs/x/attempts/0/log",
                "/api/files/status",
                "/api/files/list",
                "/api/files/chunks",
                "/api/files/preview",
                "/api/files/download"
            })
    void everythingTakesATokenThatMayRead(String target) throws Exception {
        assertThat(get(target, "none").statusCode()).isEqualTo(401);
        assertThat(get(target, scraper).statusCode()).isEqualTo(403);
    }

    @ParameterizedTest
    @CsvSource({
        "/api/jobs?count=1001, 400, from 1 to 1000",
        "/api/jobs?from=-1, 400, whole number",
        "/api/jobs/zzz, 404, no job",
        "/api/jobs/zzz/attempts/first, 400, serial",
        "/api/files/list, 400, missing",
        "/api/files/list?path=/console-api/text, 400, not a directory",
        "/api/files/preview?path=/console-api, 400, directory",
        "/api/files/download?path=/console-api/absent, 404, /console-api/absent",
        "/console/Console.class, 404, no file",
        "/console/absent.js, 404, no file"
    })
    void aBadRequestIsToldWhy(String target, int status, String words) throws Exception {
        HttpResponse<String> reply = get(target, reader);
        assertThat(reply.statusCode()).isEqualTo(status);
        assertThat(Json.MAPPER.readTree(reply.body()).path("error").asString()).contains(words);
    }

    @Test
    void aFileOfSeveralChunksIsPagedPreviewedAndDownloaded() throws Exception {
        JsonNode page = json("/api/files/chunks?path=/console-api/text&from=1&count=1");
        assertThat(page.path("total").asInt()).isEqualTo(3);
        assertThat(page.path("chunks").findValuesAsString("offset")).containsExactly("1048576");

        assertThat(json("/api/files/preview?path=/console-api/text")
                        .path("text")
                        .asString())
                .isEqualTo(TEXT.substring(0, 64 << 10));
        assertThat(get("/api/files/download?path=/console-api/text", reader).body())
                .isEqualTo(TEXT);
    }
}
