package quern.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import quern.common.settings.Settings;

/** The manual's two references must keep up with the code. */
class ManualTest {
    private static final Path DOCS = Path.of(System.getProperty("quern.root"), "docs");
    private static final String TABLE_HEAD = "| Setting | Default | Meaning |\n|---|---|---|\n";

    @Test
    void theSettingsPageEndsWithEverySetting() throws IOException {
        Path page = DOCS.resolve("settings.md");
        String text = Files.readString(page);
        String expected = text.substring(0, text.indexOf(TABLE_HEAD))
                + TABLE_HEAD
                + Settings.all().stream()
                        .map(setting -> "| `" + setting.key() + "` | " + setting.defaultValue() + " | "
                                + setting.description() + " |\n")
                        .collect(Collectors.joining());
        if (Boolean.getBoolean("quern.rewrite")) {
            Files.writeString(page, expected);
        }

        assertThat(page)
                .as("Run this test with -Dquern.rewrite=true to bring the page up to date")
                .hasContent(expected);
    }

    @Test
    void theCommandsPageHasEveryCommand() throws IOException {
        String page = Files.readString(DOCS.resolve("commands.md"));

        assertThat(Commands.ALL.entries())
                .allSatisfy(command -> assertThat(page).containsPattern("`(quern )?" + command.name() + "[ `]"));
    }
}
