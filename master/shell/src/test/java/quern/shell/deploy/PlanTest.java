package quern.shell.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import quern.common.json.Json;
import quern.common.rpc.Address;
import quern.common.rpc.Secret;

/** Masters on a, b and c, and nodes on d and e, as each case finds them. */
class PlanTest {
    private static final ClusterFile FILE = new ClusterFile(
            Optional.empty(),
            "/opt/quern",
            List.of(
                    service(Role.MASTER, "a"),
                    service(Role.MASTER, "b"),
                    service(Role.MASTER, "c"),
                    service(Role.NODE, "d"),
                    service(Role.NODE, "e")));
    private static final String MASTER =
            "secret s|master.data|master.group|master.running|master.started 1 old stamp a:7420,b:7420,c:7420";
    private static final String NODE = "secret s|node.data|node.running|node.started 1 old stamp a:7420,b:7420,c:7420";

    @Test
    void anUpgradeTakesTheSickThenTheFollowersThenTheLeaderThenTheRest() {
        Status status = new Status(Json.MAPPER.readTree("""
                {"masters": [{"address": "a:7420", "pid": 1, "leader": true},
                             {"address": "b:7420", "pid": 1}, {"address": "c:7420", "pid": 1}],
                 "nodes": [{"address": "d:7421", "pid": 1, "state": "live"},
                           {"address": "e:7421", "pid": 1, "state": "dead"}]}"""), "");
        Plan plan = Plan.of(surveys(MASTER, MASTER, MASTER, NODE, NODE), "new", status);
        assertThat(plan.starts()).isEmpty();
        assertThat(hosts(plan.restarts())).containsExactly("e", "b", "c", "a", "d");
        assertThat(plan.needsBackup()).isTrue();
    }

    @Test
    void withoutALeaderTheNodesStillTakeTurns() {
        Plan plan = Plan.of(surveys(MASTER, MASTER, MASTER, NODE, NODE), "new", Status.NONE);
        assertThat(hosts(plan.starts())).containsExactly("a", "b", "c");
        assertThat(hosts(plan.restarts())).containsExactly("d", "e");
    }

    @Test
    void refusesWhatWouldPartAClusterFromItsSecretOrMetadata() {
        assertThat(problems(null, MASTER, MASTER, "", NODE, "")).isEmpty();
        assertThat(problems(null, MASTER, MASTER, MASTER, NODE, "secret other"))
                .contains("the secret on e is not the one on a, b, c, d");
        assertThat(problems(null, "master.data", "", "", "node.data", "")).contains("No host has the secret");
        assertThat(problems(null, MASTER.replace("b:7420,c:7420", "x:7420,y:7420"), "", "", NODE, NODE))
                .contains("one at a time");
        assertThat(problems("s", "", MASTER, "", NODE, NODE)).contains("there is metadata on b");
        assertThat(problems("s", MASTER.replace("master.data|", ""), "", "", NODE, NODE))
                .contains("still runs on a");
        assertThat(problems(null, MASTER, MASTER, "", MASTER, NODE)).contains("not in the file runs on d");
    }

    @Test
    void aBackupBringsALostSecretButReplacesNone() {
        assertThat(problems("s", "", "", "", "node.data", "node.data")).isEmpty();
        assertThat(problems("other", "", "", "", NODE, NODE)).contains("another secret than the hosts");
    }

    @Test
    void aMasterThatIsCutOffDoesNotSpeakForTheCluster() {
        Status led = new Status(Json.MAPPER.readTree("{\"masters\": [{\"leader\": true}]}"), "");
        Witness witness = Witness.among(
                surveys(MASTER, MASTER, MASTER, NODE, NODE),
                machine -> machine.name().equals("a") ? Status.NONE : led);
        assertThat(witness.machine().name()).isEqualTo("b");
        assertThat(witness.status()).isEqualTo(led);
    }

    private static String problems(String backupSecret, String... answers) {
        return String.join(
                "\n",
                new Guards(
                                FILE,
                                surveys(answers),
                                Optional.ofNullable(backupSecret).map(Secret::of))
                        .problems());
    }

    private static List<Survey> surveys(String... answers) {
        return IntStream.range(0, answers.length)
                .mapToObj(i -> new Survey(Machine.all(FILE).get(i), answer(answers[i])))
                .toList();
    }

    private static Answer answer(String facts) {
        String out = Stream.of(facts.split("\\|"))
                .map(fact -> "quern:" + fact + (fact.contains(" ") ? "" : " "))
                .collect(Collectors.joining("\n"));
        return new Answer(new Output(0, out, ""));
    }

    private static Stream<String> hosts(List<Plan.Change> changes) {
        return changes.stream().map(change -> change.machine().name());
    }

    private static Service service(Role role, String host) {
        return new Service(role, host, new Address(host, role.ports.getFirst()), List.of("/data"), List.of());
    }
}
