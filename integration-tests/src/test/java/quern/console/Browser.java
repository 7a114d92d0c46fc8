package quern.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static quern.harness.Waiting.eventually;

import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium from the PATH, which can reach nothing but loopback. Elements are named by CSS selectors. */
final class Browser implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final int WIDE = 1280;
    private static final int NARROW = 380;

    final ChromeDriver driver;

    Browser(Path downloads) {
        ChromeOptions options = new ChromeOptions()
                .setBinary(find("chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--disable-dev-shm-usage",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
                .setExperimentalOption("prefs", Map.of("download.default_directory", downloads.toString()));
        options.setCapability(ChromeOptions.LOGGING_PREFS, Map.of(LogType.BROWSER, "SEVERE"));
        if (new UnixSystem().getUid() == 0) {
            options.addArguments("--no-sandbox");
        }

        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(find("chromedriver"))
                        .build(),
                options);
        driver.manage().timeouts().implicitlyWait(PATIENCE).scriptTimeout(PATIENCE);
        emulate(WIDE, "light");
    }

    private static File find(String program) {
        Optional<File> found = Stream.of(System.getenv("PATH").split(":", -1))
                .map(directory -> new File(directory, program))
                .filter(File::canExecute)
                .findFirst();
        assumeTrue(found.isPresent() || System.getenv("CI") != null, program + " is not installed");
        return found.orElseThrow();
    }

    /** Follows a sign-in link to the first page. */
    void signIn(String link) {
        driver.get(link);
        awaitText("h1", "Cluster");
    }

    /** Goes to one of the console's pages, such as {@code /jobs}. */
    void go(String page) {
        run("location.hash = arguments[0]", page);
    }

    Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    /** Waits for the element. */
    WebElement element(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    void click(String selector) {
        element(selector).click();
    }

    void follow(String linkText) {
        driver.findElement(By.linkText(linkText)).click();
    }

    /** The text of each element that matches now. */
    List<String> texts(String selector) {
        Object texts = run("return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector);
        return ((List<?>) texts).stream().map(String.class::cast).toList();
    }

    void awaitText(String selector, String... parts) {
        eventually()
                .untilAsserted(
                        () -> assertThat(String.join("\n", texts(selector))).contains(parts));
    }

    /** Uncaught exceptions and breaches of the content security policy since the last call. */
    List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.contains("Failed to load resource"))
                .toList();
    }

    /** Checks that the page fits a phone. With {@code -Dquern.screenshots=DIR} it also saves pictures of it. */
    void checkLooks(String name) {
        emulate(NARROW, "light");
        assertThat(run("return document.documentElement.scrollWidth <= document.documentElement.clientWidth"))
                .as("%s needs no sideways scrolling", name)
                .isEqualTo(true);
        photograph(name + "-narrow");
        emulate(WIDE, "dark");
        photograph(name + "-dark");
        emulate(WIDE, "light");
        photograph(name);
    }

    private void emulate(int width, String scheme) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
        run("for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame)");
    }

    private void photograph(String name) {
        String directory = System.getProperty("quern.screenshots");
        if (directory == null) {
            return;
        }
        Object page = run("return {x: 0, y: 0, width: innerWidth, height: document.body.scrollHeight, scale: 1}");
        Object png = driver.executeCdpCommand(
                        "Page.captureScreenshot", Map.of("captureBeyondViewport", true, "clip", page))
                .get("data");
        try {
            Files.write(Path.of(directory, name + ".png"), Base64.getDecoder().decode((String) png));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        driver.quit();
    }
}
