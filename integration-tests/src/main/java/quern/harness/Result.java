package quern.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import quern.common.json.Json;
import tools.jackson.databind.JsonNode;

/** How a command ended. */
public record Result(String command, int status, byte[] bytes, String err) {
    /** Standard output as text. */
    public String out() {
        return new String(bytes, UTF_8);
    }

    public List<String> lines() {
        return out().lines().toList();
    }

    public JsonNode json() {
        return Json.MAPPER.readTree(bytes);
    }

    /** This result, if the command succeeded. */
    public Result ok() {
        return exited(0);
    }

    /** This result, if the command ended with that status. */
    public Result exited(int expected) {
        if (status != expected) {
            throw new AssertionError(command + " exited with " + status + ", not " + expected + ":\n" + err);
        }
        return this;
    }
}
