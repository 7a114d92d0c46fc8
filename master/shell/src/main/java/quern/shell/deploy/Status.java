package quern.shell.deploy;

import java.util.List;
import java.util.stream.Stream;
import quern.common.json.Json;
import quern.common.rpc.Address;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * What {@code quern status --json} printed on a host. It is read as a tree, since another version may have printed it.
 *
 * @param failure why there was no status, if there was none
 */
record Status(JsonNode json, String failure) {
    static final Status NONE = new Status(MissingNode.getInstance(), "");

    static Status of(Answer answer) {
        return answer.first("status")
                .map(text -> new Status(Json.MAPPER.readTree(text), ""))
                .orElse(new Status(MissingNode.getInstance(), answer.errors()));
    }

    boolean hasLeader() {
        return list("masters").anyMatch(master -> master.path("leader").asBoolean());
    }

    boolean leads(Service service) {
        return list("masters")
                .anyMatch(master ->
                        isAt(master, service.address()) && master.path("leader").asBoolean());
    }

    /** The leader may still list a node's last process, and lists no pid for a master that has not caught up. */
    boolean isHealthy(Service service, long pid) {
        return list(service.role() + "s")
                .filter(member ->
                        isAt(member, service.address()) && member.path("pid").asLong() == pid)
                .anyMatch(member -> !member.path("state").asString().equals("dead"));
    }

    long missingChunks() {
        return json.path("chunks").path("missing").asLong(0);
    }

    List<String> warnings() {
        return list("warnings").map(JsonNode::asString).toList();
    }

    /** The addresses of the nodes that are none of these. */
    List<String> nodesOtherThan(List<Service> services) {
        return list("nodes")
                .filter(node -> services.stream().noneMatch(service -> isAt(node, service.address())))
                .map(node -> node.path("address").asString())
                .toList();
    }

    private Stream<JsonNode> list(String key) {
        return json.path(key).valueStream();
    }

    private static boolean isAt(JsonNode member, Address address) {
        return member.path("address").asString().equals(address.toString());
    }
}
