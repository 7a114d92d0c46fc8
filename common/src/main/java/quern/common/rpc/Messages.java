package quern.common.rpc;

import quern.common.json.Json;
import tools.jackson.databind.JavaType;

/** What a request's class says about it. */
public final class Messages {
    private static final ClassValue<JavaType> REPLY_TYPES = new ClassValue<>() {
        @Override
        protected JavaType computeValue(Class<?> request) {
            return Json.MAPPER.constructType(request).findTypeParameters(Request.class)[0];
        }
    };

    private Messages() {}

    public static JavaType replyTypeOf(Request<?> request) {
        return REPLY_TYPES.get(request.getClass());
    }

    static String nameOf(Class<?> request) {
        return request.getSimpleName();
    }
}
