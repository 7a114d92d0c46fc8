package quern.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import quern.harness.Quern;

/** Gives a class's tests one browser, and fails any test whose pages throw or break their security policy. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class BrowserTestBase {
    @AutoClose
    Browser browser;

    Path downloads;

    @BeforeAll
    void startBrowser(@TempDir Path directory) {
        downloads = directory;
        browser = new Browser(downloads);
    }

    @AfterEach
    void noPageWentWrong() {
        assertThat(browser.errors()).isEmpty();
    }

    void signIn(Quern quern) {
        browser.signIn(quern.ok("web").out().strip());
    }
}
