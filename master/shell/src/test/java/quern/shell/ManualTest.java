package quern.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import quern.common.io.FileTrees;
import quern.common.settings.Settings;

/** The manual's references must keep up with the code, and its links with its pages. */
class ManualTest {
    private static final Path DOCS = Path.of(System.getProperty("quern.root"), "docs");
    private static final Path README = DOCS.resolveSibling("README.md");
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:)([^)#]*)#?([^)]*)\\)");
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

    @Test
    void theReadmeLinksToEveryPage() throws IOException {
        assertThat(linksIn(README)).map(Link::file).containsAll(pages());
    }

    @Test
    void everyLinkLeadsSomewhere() throws IOException {
        List<Link> links = new ArrayList<>(linksIn(README));
        for (Path page : pages()) {
            links.addAll(linksIn(page));
        }

        assertThat(links).isNotEmpty();
        for (Link link : links) {
            assertThat(link.file()).as("%s", link).exists();
            if (!link.anchor().isEmpty()) {
                assertThat(anchorsIn(link.file())).as("%s", link).contains(link.anchor());
            }
        }
    }

    private record Link(Path from, Path file, String anchor) {}

    private static List<Path> pages() throws IOException {
        return FileTrees.list(DOCS).stream()
                .filter(Files::isRegularFile)
                .map(Path::normalize)
                .toList();
    }

    private static List<Link> linksIn(Path page) throws IOException {
        return LOCAL_LINK
                .matcher(Files.readString(page))
                .results()
                .map(link -> new Link(
                        page,
                        link.group(1).isEmpty()
                                ? page
                                : page.resolveSibling(link.group(1)).normalize(),
                        link.group(2)))
                .toList();
    }

    private static List<String> anchorsIn(Path page) throws IOException {
        return Files.readAllLines(page).stream()
                .filter(line -> line.startsWith("#"))
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .strip()
                        .replace(' ', '-'))
                .toList();
    }
}
