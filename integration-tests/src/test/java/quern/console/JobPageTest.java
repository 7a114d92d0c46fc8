package quern.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static quern.common.job.AttemptInfo.Kind.MAP;
import static quern.common.job.AttemptInfo.Kind.REDUCE;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;
import quern.common.job.Locality;
import quern.console.StagedJob.Run;

/** What the job page makes of jobs whose every duration is known, and of one larger than a test could run. */
class JobPageTest extends BrowserTestBase {
    @AutoClose
    private StagedMaster master;

    @BeforeAll
    void startMaster() throws IOException {
        master = new StagedMaster();
        browser.signIn(master.signInLink());
    }

    private void show(StagedJob job) {
        master.stage(job);
        browser.go("/job?id=" + job.id);
        browser.awaitText("h1", job.id);
    }

    private static Consumer<Run> when(Predicate<Run> chosen, Consumer<Run> change) {
        return run -> {
            if (chosen.test(run)) {
                change.accept(run);
            }
        };
    }

    private static Consumer<Run> skew(int partition) {
        return when(run -> run.kind == REDUCE && run.task == partition, run -> {
            run.bytes *= 8;
            run.millis = 80_000;
        });
    }

    static Stream<Arguments> causes() {
        return Stream.of(
                arguments("healthy", when(_ -> false, _ -> {}), "40 tasks"),
                arguments("skew", skew(5), "Task 5 got 512 MiB"),
                arguments("slow-node", when(run -> run.node.equals("n2"), run -> run.millis *= 3), "n2 is slow"),
                arguments(
                        "stragglers",
                        when(run -> run.task == 37, run -> run.millis = 60_000),
                        "map task 37 took 1 min"),
                arguments(
                        "locality",
                        when(run -> run.task % 2 == 0, run -> run.locality = Locality.REMOTE),
                        "50% of the maps"),
                arguments(
                        "stragglers",
                        when(run -> run.task == 37, run -> {
                            run.millis = 60_000;
                            run.overtaken = true;
                        }),
                        "A backup overtook it."),
                arguments("spills", when(run -> run.task == 20, run -> run.spills = 4), "4 spills, by map task 20"),
                arguments("retries", when(run -> run.task == 20, run -> run.failsFirst = true), "It threw."),
                arguments(
                        "waiting",
                        when(run -> run.kind == MAP && run.task < 8, run -> run.delayMillis = 30_000),
                        "Waited for 30 s"),
                arguments(
                        "warm-up",
                        when(run -> run.kind == MAP && run.task < 8, run -> run.millis += 9500),
                        "Cold runners"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("causes")
    void oneCauseGivesThatFindingAndNoOther(String finding, Consumer<Run> cause, String words) {
        show(new StagedJob(finding, 4, 40, 8, cause));

        assertThat(browser.run("return [...document.querySelectorAll('[data-finding]')].map(e => e.dataset.finding)"))
                .isEqualTo(List.of(finding));
        assertThat(browser.texts("[data-finding]")).singleElement().asString().contains(words);
    }

    @Test
    void pointerAndKeyboardWorkTheTimeline() {
        show(new StagedJob("timeline", 4, 40, 8, skew(5)));
        browser.checkLooks("job-skewed");

        // In the job's last seconds only the heavy partition runs, in the second lane of the third of four nodes.
        new Actions(browser.driver)
                .moveToElement(browser.element(".plot"), 500, 54)
                .click()
                .perform();
        browser.awaitText("#attempt", "reduce task 5", "512 MiB", "Log of task 5");

        browser.element(".plot").sendKeys(Keys.ARROW_DOWN, "+");
        browser.awaitText("#attempt", "reduce task 6", "n3", "Log of task 6");
        browser.awaitText("#timeline .tools", "Show all");
        browser.element(".plot").sendKeys(Keys.ESCAPE, "0");
        assertThat(browser.texts("#attempt, .tools button")).containsExactly("−", "+");

        // Zoomed in on those last seconds, that one bar reaches the left edge.
        new Actions(browser.driver)
                .moveToElement(browser.element(".plot"), 300, 0)
                .clickAndHold()
                .moveByOffset(200, 0)
                .release()
                .moveToElement(browser.element(".plot"), -400, 54)
                .click()
                .perform();
        browser.awaitText("#attempt", "reduce task 5");
    }

    @Test
    void aHundredThousandAttemptsAreAllDrawnOnASmallPage() {
        show(new StagedJob(
                "large",
                500,
                98_000,
                2000,
                skew(1234)
                        .andThen(when(run -> run.node.equals("n321"), run -> run.millis *= 3))
                        .andThen(when(run -> run.task % 10_000 == 9999, run -> run.failsFirst = true))));

        browser.awaitText("#timeline h2", "100,009 attempts");
        browser.awaitText("#findings", "n321 is slow", "Task 1234 got 512 MiB", "9 attempts failed");
        assertThat((Long) browser.run("return document.querySelectorAll('*').length"))
                .isLessThan(1000);
        browser.checkLooks("job-large");

        browser.click("[data-finding=skew] button");
        browser.awaitText("#attempt", "Log of task 1234");

        browser.element("#timeline input").sendKeys("n321");
        browser.element(".plot").sendKeys(Keys.ARROW_RIGHT);
        browser.awaitText("#attempt", "n321", "Log of task 642");

        browser.follow("Cluster");
        browser.awaitText("#repairs", "7 chunks queued", "n0", "128 MiB");
        assertThat(browser.texts(".rack")).hasSize(13);
        assertThat(browser.texts(".node")).isEmpty();
        browser.click(".rack summary");
        browser.awaitText(".node", "n39");
    }
}
