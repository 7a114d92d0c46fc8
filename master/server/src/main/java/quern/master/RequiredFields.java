package quern.master;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.FieldModel;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/**
 * Refuses a request that has a null where its type allows none. A handler that met one half-way would halt the master.
 */
final class RequiredFields {
    private record Field(Method accessor, boolean nullable) {}

    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            Set<String> nullable = nullableFieldsOf(type);
            return Arrays.stream(type.getRecordComponents())
                    .filter(component -> !component.getType().isPrimitive())
                    .map(component -> new Field(component.getAccessor(), nullable.contains(component.getName())))
                    .toList();
        }
    };

    private RequiredFields() {}

    static void check(Object request) {
        check(request, request, "body");
    }

    private static void check(Object request, @Nullable Object value, String name) {
        switch (value) {
            case null ->
                throw new QuernException(
                        ErrorCode.INVALID,
                        "The request " + request.getClass().getSimpleName() + " lacks a value for '" + name + "'.");
            case Collection<?> items -> items.forEach(item -> check(request, item, name));
            case Map<?, ?> map -> check(request, map.values(), name);
            case Record record -> {
                for (Field field : FIELDS.get(record.getClass())) {
                    Object part = read(field, record);
                    if (part != null || !field.nullable()) {
                        check(request, part, field.accessor().getName());
                    }
                }
            }
            default -> {}
        }
    }

    private static @Nullable Object read(Field field, Record record) {
        try {
            return field.accessor().invoke(record);
        } catch (ReflectiveOperationException e) {
            throw QuernException.from(e);
        }
    }

    /** From the class file: reflection hides an annotation whose own class is not shipped. */
    private static Set<String> nullableFieldsOf(Class<?> type) {
        try (InputStream file = type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
            return ClassFile.of().parse(requireNonNull(file).readAllBytes()).fields().stream()
                    .filter(RequiredFields::isNullable)
                    .map(field -> field.fieldName().stringValue())
                    .collect(Collectors.toSet());
        } catch (IOException e) {
            throw QuernException.from(e);
        }
    }

    private static boolean isNullable(FieldModel field) {
        return field.findAttribute(Attributes.runtimeVisibleTypeAnnotations()).stream()
                .flatMap(attribute -> attribute.annotations().stream())
                .anyMatch(use -> use.annotation().className().equalsString("Lorg/jspecify/annotations/Nullable;"));
    }
}
