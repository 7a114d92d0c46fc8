package quern.web;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import quern.common.web.Scope;
import quern.common.web.Tokens;
import quern.harness.Cluster;
import quern.shell.cli.Session;

class AccessTest {
    private static final String OPEN = "/webhdfs/v1/access/file?op=OPEN";

    private static Cluster cluster;
    private static Web anonymous;

    @BeforeAll
    static void connect() {
        cluster = Cluster.shared();
        cluster.put("/access/file", "private");
        anonymous = Web.anonymous(cluster);
    }

    @Test
    void onlyTheHealthCheckNeedsNoToken() {
        String token = Web.token(cluster);
        String forged = token.substring(0, token.length() - 1) + (token.endsWith("0") ? "1" : "0");

        assertThat(anonymous.get("/health").is(200).text()).isEqualTo("{\"status\":\"ok\"}");
        for (Web web : List.of(anonymous, anonymous.bearing(forged))) {
            assertThat(List.of("/", "/api/jobs", "/metrics", "/nothing", "/sign-in", "/health/../metrics", OPEN))
                    .map(target -> web.get(target).status())
                    .containsOnly(401);
        }
        assertThat(anonymous.get(OPEN + "&delegation=" + forged).error()).isEqualTo("401 SecurityException");
        assertThat(anonymous.get(OPEN + "&delegation=" + token).text()).isEqualTo("private");
        assertThat(cluster.master().log()).doesNotContain(token, forged);
    }

    @Test
    void aTokenKeepsToItsScope() {
        Web reader = Web.of(cluster, "--read-only");

        assertThat(reader.get(OPEN).text()).isEqualTo("private");
        assertThat(List.of(
                        reader.hdfs("PUT", "/access/new?op=CREATE&data=true"),
                        reader.hdfs("PUT", "/access/new?op=MKDIRS"),
                        reader.hdfs("PUT", "/access/file?op=RENAME&destination=/access/new"),
                        reader.hdfs("POST", "/access/file?op=APPEND&data=true"),
                        reader.hdfs("DELETE", "/access/file?op=DELETE"),
                        Web.of(cluster, "--metrics").get(OPEN)))
                .map(Web.Answer::error)
                .containsOnly("403 AccessControlException");
        reader.hdfs("GET", "/access/file?op=DELETE").is(400);
        assertThat(cluster.ok("ls", "--json", "/access").json().findValuesAsString("path"))
                .containsExactly("/access/file");
    }

    @Test
    void aRefusalReachesAClientThatIsStillSending() {
        anonymous
                .send(
                        "PUT",
                        "/webhdfs/v1/access/new?op=CREATE&data=true",
                        BodyPublishers.ofByteArray(new byte[8 << 20]))
                .is(401);
    }

    @Test
    void tokensAreListedRevokedAndExpire() {
        String token = Web.token(cluster, "--name", "nightly report");
        String id = token.split("_", -1)[1];
        Web brief = Web.of(cluster, "--expires", "100ms");
        anonymous.bearing(token).get(OPEN).is(200);
        assertThat(cluster.ok("token", "--list").out())
                .containsPattern(id + " +token +write .* never +nightly report")
                .doesNotContain(token);

        cluster.ok("token", "--revoke", id);

        anonymous.bearing(token).get(OPEN).is(401);
        assertThat(cluster.ok("token", "--list", "--json").out()).doesNotContain(id);
        assertThat(cluster.call("token", "--revoke", token).exited(1).err())
                .contains("no such token")
                .doesNotContain(token);
        cluster.call("token", "--list", "--read-only").exited(2);
        await().until(() -> brief.get(OPEN).status() == 401);
    }

    @Test
    void anUploadIsDroppedIfItsTokenIsRevokedOnTheWay() throws IOException {
        String token = Web.token(cluster);
        Web web = anonymous.bearing(token).with("Content-Length", "3").with("Expect", "100-continue");
        try (Socket upload = web.begin("POST", "/webhdfs/v1/access/file?op=APPEND&data=true", "")) {
            assertThat(upload.getInputStream().readNBytes(12))
                    .asString(US_ASCII)
                    .isEqualTo("HTTP/1.1 100");

            cluster.ok("token", "--revoke", token);
            upload.getOutputStream().write("new".getBytes(US_ASCII));

            assertThat(upload.getInputStream().readAllBytes())
                    .asString(US_ASCII)
                    .contains("HTTP/1.1 401");
        }
        assertThat(anonymous.bearing(Web.token(cluster)).get(OPEN).text()).isEqualTo("private");
    }

    @Test
    void hadoopsOAuthModeGetsBackOnlyAGoodToken() {
        String token = Web.token(cluster);

        assertThat(oauth("client_id=x&client_secret=" + token)
                        .is(200)
                        .json()
                        .get("access_token")
                        .asString())
                .isEqualTo(token);
        oauth("client_secret=wrong").is(401);
        oauth("client_secret=" + "x".repeat(5000)).is(413);
    }

    @Test
    void aLinkSignsInOnceAndIsNoToken() throws IOException {
        String link = link();
        anonymous.bearing(link.substring(link.indexOf('=') + 1)).get(OPEN).is(401);
        anonymous.get("/sign-in?code=" + Web.token(cluster)).is(401);

        String cookie = anonymous.get(link).is(303).header("Set-Cookie");

        assertThat(cookie).containsIgnoringCase("; HttpOnly").contains("; SameSite=Strict");
        anonymous.get(link).is(401);
        anonymous.bearing(cookie.split("[=;]", -1)[1]).get(OPEN).is(401);
    }

    @Test
    void onlyTheConsoleItselfMayUseTheCookie() throws IOException {
        Web browser = anonymous.with(
                "Cookie",
                "other=1; " + anonymous.get(link()).header("Set-Cookie").split(";", 2)[0]);
        Web console = browser.with("Sec-Fetch-Site", "same-origin");

        assertThat(console.get(OPEN).text()).isEqualTo("private");
        browser.with("Sec-Fetch-Site", "none").get(OPEN).is(200);
        console.send("POST", "/api/nothing", BodyPublishers.noBody()).is(404);
        console.hdfs("DELETE", "/access/file?op=DELETE").is(403);
        browser.send("POST", "/api/nothing", BodyPublishers.noBody()).is(403);
        for (Web other : List.of(
                browser.with("Sec-Fetch-Site", "same-site"),
                browser.with("Sec-Fetch-Site", "cross-site"),
                browser.with("Origin", "http://127.0.0.1:1"))) {
            other.get(OPEN).is(403);
            other.send("POST", "/api/nothing", BodyPublishers.noBody()).is(403);
        }
    }

    @Test
    void malformedAndOversizedRequestsAreRefused() throws IOException {
        assertThat(anonymous.get("/" + "x".repeat(33 << 10)).is(414).text()).contains("32 KiB");
        anonymous.with("Padding", "x".repeat(33 << 10)).get("/health").is(431);
        assertThat(anonymous.raw("GET", "/%zz", "")).startsWith("HTTP/1.1 400");
        assertThat(anonymous.raw("NOT A", "REQUEST", "")).startsWith("HTTP/1.1 400");
        assertThat(anonymous.with("Content-Length", "-1").raw("PUT", "/health", ""))
                .startsWith("HTTP/1.1 400");
    }

    private static Web.Answer oauth(String form) {
        return anonymous.send("POST", "/oauth2/token", BodyPublishers.ofString(form));
    }

    private static String link() throws IOException {
        try (Session session = cluster.session()) {
            return Tokens.signInLink(session.master(), anonymous.url(), Scope.WRITE);
        }
    }
}
