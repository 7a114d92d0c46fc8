package quern.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quern.harness.Waiting.eventually;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Cookie;
import org.openqa.selenium.Keys;
import quern.common.rpc.Address;
import quern.common.rpc.Secret;
import quern.common.settings.Settings;
import quern.common.web.Scope;
import quern.common.web.Tokens;
import quern.harness.Cluster;
import quern.harness.Quern;
import quern.master.web.WebServer;
import quern.shell.cli.Session;

/** The console of a real cluster, in a real browser. */
class ConsoleTest extends BrowserTestBase {
    private static final String MARKUP = "<img src=x onerror=\"document.title='owned'\">";

    private final Cluster cluster = Cluster.shared();

    /** Starts a streaming job of one map. */
    private String submit(String name, String mapper) {
        cluster.put("/console/" + name, "a line\n");
        return cluster.ok("stream", "/console/" + name, "/console/" + name + "-out", "--mapper", mapper, "--detach")
                .out()
                .strip();
    }

    private static String stateOf(Quern quern, String job) {
        return quern.ok("job", job, "--json").json().path("state").asString();
    }

    private void browse(String path) {
        browser.go("/files?path=" + URLEncoder.encode(path, UTF_8));
    }

    @Test
    void aLinkSignsInOnceAndARevokedBrowserIsToldSo() {
        String link = cluster.ok("web").out().strip();
        browser.signIn(link);
        assertThat(browser.driver.getCurrentUrl()).doesNotContain("quern_");
        assertThat(browser.texts(".node h3"))
                .containsExactlyInAnyOrderElementsOf(
                        cluster.status().nodes().stream().map(node -> node.id()).toList());

        String cookie = browser.driver.manage().getCookies().stream()
                .map(each -> each.getValue())
                .filter(value -> cluster.call("token", "--revoke", value).status() == 0)
                .findFirst()
                .orElseThrow();
        browser.awaitText("[role=alert]", "signed out", "quern web");
        assertThat(browser.run("return document.cookie")).asString().doesNotContain(cookie);

        browser.driver.get(link);
        browser.awaitText("[role=alert]", "used already");

        browser.driver.manage().deleteAllCookies();
        browser.follow("open the console");
        browser.awaitText("[role=alert]", "To sign a browser in, run quern web.");
        browser.checkLooks("signed-out");
    }

    @Test
    void overHttpsTheCookieIsSecureAndFilesDownload() throws IOException {
        cluster.put("/console/secure.txt", "sealed");
        Secret secret = Secret.read(cluster.home().secretFile());
        try (WebServer server = WebServer.bind(Address.loopback(0), "127.0.0.1", new Settings(Map.of("tls", "always")))
                        .serve(cluster.master().address(), secret);
                Session session = cluster.session()) {
            browser.driver.executeCdpCommand("Security.setIgnoreCertificateErrors", Map.of("ignore", true));
            browser.signIn(Tokens.signInLink(session.master(), server.url(), Scope.READ));
            assertThat(browser.driver.getCurrentUrl()).startsWith("https:");
            assertThat(browser.driver.manage().getCookies()).anyMatch(Cookie::isSecure);

            browse("/console/secure.txt");
            browser.awaitText("#preview pre", "sealed");
            browser.click("#download");
            eventually()
                    .untilAsserted(
                            () -> assertThat(downloads.resolve("secure.txt")).hasContent("sealed"));
        } finally {
            browser.driver.manage().deleteAllCookies();
        }
    }

    @Test
    void aJobIsWatchedToItsEndThroughTheLossOfANode(@TempDir Path gate) throws IOException {
        try (Cluster own = Cluster.start("--nodes", 3, "--racks", 2, "--slots", 1)) {
            String lines =
                    IntStream.range(0, 6000).mapToObj("%09d\n"::formatted).collect(Collectors.joining());
            own.put("/in", lines);
            String mapper = "cat; until [ -e " + gate + "/open ]; do sleep 0.1; done";
            String job = own.ok(
                            "stream",
                            "/in",
                            "/out",
                            "--mapper",
                            mapper,
                            "--reducer",
                            "cat",
                            "--reducers",
                            3,
                            "--split-size",
                            10_000,
                            "--no-backups",
                            "--detach")
                    .out()
                    .strip();
            signIn(own);
            browser.awaitText("#busy-slots", "3 of 3");

            String victim = own.nodes().getFirst().status().id();
            own.node(victim).kill();
            browser.awaitText("[data-node='" + victim + "']", "dead");
            browser.awaitText("#chunks", "1 short of replicas");
            browser.checkLooks("cluster");

            browser.follow("Jobs");
            browser.click("#jobs a");
            browser.awaitText("[data-finding=lost-work]", "1 attempt interrupted", "Node " + victim);
            browser.element(".plot").sendKeys(Keys.ARROW_RIGHT);
            browser.awaitText("#attempt", "task");
            browser.checkLooks("job-running");
            Object scrolled = browser.run("scrollTo(0, 60); return scrollY");

            Files.createFile(gate.resolve("open"));
            browser.awaitText("#state", "succeeded");
            assertThat(browser.run("return document.activeElement.className")).isEqualTo("plot");
            assertThat(browser.run("return scrollY")).isEqualTo(scrolled).isNotEqualTo(0L);
            int attempts = own.ok("job", job, "--json").json().path("attempts").size();
            browser.awaitText("#timeline h2", attempts + " attempts");
            assertThat(browser.texts("#counters tr")).contains("output.records6,000");
            assertThat(browser.texts("#partitions .bars i")).hasSize(3);

            browser.follow("/out");
            browser.awaitText("#entries", "_SUCCESS", "part-00002");
        }
    }

    @Test
    void onlyTheConsoleItselfWithAWritingSignInCancelsAJob() throws IOException {
        String job = submit("endless", "sleep 600");
        String kill = cluster.status().web() + "/api/jobs/" + job + "/kill";
        try {
            browser.signIn(cluster.ok("web", "--read-only").out().strip());
            browser.go("/job?id=" + job);
            browser.awaitText("#state", "running");
            assertThat(browser.texts("#cancel")).isEmpty();
            assertThat(browser.run("return (await fetch(arguments[0], {method: 'POST'})).status", kill))
                    .isEqualTo(403L);

            signIn(cluster);
            tryFromAnotherOrigin(kill);
            assertThat(stateOf(cluster, job)).isEqualTo("running");

            browser.driver.get(cluster.status().web() + "/#/job?id=" + job);
            browser.element("#cancel").sendKeys(Keys.ENTER);
            browser.checkLooks("cancel");
            browser.driver.switchTo().activeElement().sendKeys(Keys.TAB);
            browser.driver.switchTo().activeElement().sendKeys(Keys.ENTER);
            browser.awaitText("#state", "killed");
            assertThat(stateOf(cluster, job)).isEqualTo("killed");
            assertThat(browser.texts("#cancel, [data-finding=lost-work]")).isEmpty();
        } finally {
            cluster.call("kill", job);
        }
    }

    /** Another port of the same host is the hardest case, since the browser sends the cookie along. */
    private void tryFromAnotherOrigin(String kill) throws IOException {
        String console = cluster.status().web();
        byte[] page = "<form method=post action='%s'><button>Go</button></form><iframe src='%s/'></iframe>"
                .formatted(kill, console)
                .getBytes(UTF_8);
        HttpServer other =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", exchange -> {
                    exchange.getResponseHeaders().set("Content-Type", "text/html");
                    exchange.sendResponseHeaders(200, page.length);
                    exchange.getResponseBody().write(page);
                    exchange.close();
                });
        other.start();
        try {
            browser.driver.get("http://127.0.0.1:" + other.getAddress().getPort());
            String fetch =
                    "return fetch(arguments[0], {credentials: 'include', method: arguments[1], mode: arguments[2]})"
                            + ".then(reply => reply.text(), () => '')";
            assertThat(browser.run(fetch, console + "/api/jobs", "GET", "cors")).isEqualTo("");
            browser.run(fetch, kill, "POST", "no-cors");

            browser.driver.switchTo().frame(0);
            assertThat(browser.texts("#masthead")).isEmpty();
            browser.driver.switchTo().defaultContent();

            browser.click("button");
            browser.awaitText("[role=alert]", "Another site");
            assertThat(browser.errors()).anyMatch(error -> error.contains("CORS"));
        } finally {
            other.stop(0);
        }
    }

    @Test
    void aFailedJobShowsItsErrorAndLogAsText() {
        String job = submit("failing", "echo '<b>no such column</b>' >&2; exit 3");
        signIn(cluster);
        browser.go("/job?id=" + job);

        browser.awaitText("#failure .cause", "status 3");
        browser.awaitText("#failure [aria-label=Log]", "<b>no such column</b>");
        browser.awaitText("[data-finding=retries]", "4 attempts failed");
        assertThat(browser.texts("main b")).isEmpty();
        browser.checkLooks("job-failed");

        browser.follow("Jobs");
        browser.awaitText("#jobs", job, "failed");
        browser.checkLooks("jobs");

        browser.go("/job?id=" + URLEncoder.encode("<b>", UTF_8));
        browser.awaitText("[role=alert]", "There is no job '<b>'");
    }

    @Test
    void namesAndContentsStayTextAndAStoredPageIsOnlyDownloaded() {
        String directory = "/console/<b>odd & 100% #1?+";
        String html = "<h1>Stored</h1>" + MARKUP + "<script>document.title = 'owned'</script>\n";
        cluster.put(directory + "/" + MARKUP, "text");
        cluster.put(directory + "/page.html", html);
        cluster.put(directory + "/zeros", new byte[100]);
        signIn(cluster);

        browse("/console");
        browser.follow("<b>odd & 100% #1?+");
        browser.follow(MARKUP);
        browser.awaitText("#preview pre", "text");
        assertThat(browser.driver.getTitle()).isEqualTo(directory + "/" + MARKUP + " · Quern");
        assertThat(browser.texts("main img, main b")).isEmpty();

        browser.driver.navigate().back();
        browser.awaitText("#entries", "zeros");
        browser.checkLooks("directory");
        browser.follow("zeros");
        browser.awaitText("#preview", "not text");

        browse(directory + "/page.html");
        browser.awaitText("#preview pre", html);
        assertThat(browser.texts("#replicas .chip code"))
                .containsExactlyInAnyOrderElementsOf(
                        cluster.holders(directory + "/page.html").getFirst());
        browser.checkLooks("file");

        browser.click("#download");
        eventually()
                .untilAsserted(() -> assertThat(downloads.resolve("page.html")).hasContent(html));
        assertThat(browser.texts("h1")).singleElement().asString().endsWith("page.html");
        assertThat(browser.driver.getTitle()).doesNotContain("owned");

        browser.driver.get(
                cluster.status().web() + "/api/files/download?path=/" + URLEncoder.encode(MARKUP + "&lt;", UTF_8));
        browser.awaitText("[role=alert]", MARKUP + "&lt;", "does not exist");
    }

    @Test
    void aLargeDirectoryComesInPages(@TempDir Path local) throws IOException {
        List<String> names =
                IntStream.range(0, 230).mapToObj("f%03d"::formatted).toList();
        for (String name : names) {
            Files.createFile(local.resolve(name));
        }
        cluster.ok("put", local, "/console/many");
        signIn(cluster);
        browse("/console/many");

        List<String> seen = new ArrayList<>();
        for (String first : List.of("f000", "f100", "f200")) {
            browser.awaitText("#entries tr:first-child a", first);
            seen.addAll(browser.texts("#entries a"));
            browser.run("document.querySelector('.pager a:last-child').click()");
        }
        assertThat(seen).isEqualTo(names);
        assertThat(browser.texts(".pager a[href]")).containsExactly("First");
    }
}
