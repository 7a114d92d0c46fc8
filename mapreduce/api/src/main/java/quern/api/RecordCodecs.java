package quern.api;

import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Derives a record's codec from the types of its components. */
final class RecordCodecs {
    private static final Map<Class<?>, Codec<?>> SCALARS = Map.of(
            Bytes.class, Codec.BYTES,
            String.class, Codec.STRING,
            Long.class, Codec.LONG,
            Integer.class, Codec.INT,
            Short.class, Codec.LONG.as(Short::longValue, Long::shortValue),
            Byte.class, Codec.LONG.as(Byte::longValue, Long::byteValue),
            Character.class, Codec.INT.<Character>as(c -> (int) c, code -> (char) code.intValue()),
            Double.class, Codec.DOUBLE,
            Float.class, Codec.DOUBLE.as(Float::doubleValue, Double::floatValue),
            Boolean.class, Codec.BOOLEAN);

    /** The records being derived, outermost first. */
    private final List<Class<?>> enclosing = new ArrayList<>();

    private RecordCodecs() {}

    static <R extends Record> Codec<R> of(Class<R> type) {
        return new RecordCodecs().forRecord(type).as(record -> record, type::cast);
    }

    private Codec<Object> forRecord(Class<?> type) {
        if (enclosing.contains(type)) {
            throw new IllegalArgumentException(type.getName() + " contains itself. Write its codec with Codec.of.");
        }
        enclosing.add(type);
        RecordComponent[] components = type.getRecordComponents();
        List<Codec<Object>> codecs =
                Arrays.stream(components).map(c -> forType(c.getGenericType())).toList();
        enclosing.remove(type);
        try {
            Method[] accessors =
                    Arrays.stream(components).map(RecordComponent::getAccessor).toArray(Method[]::new);
            Constructor<?> constructor = type.getDeclaredConstructor(
                    Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
            Method.setAccessible(accessors, true);
            constructor.setAccessible(true);
            return Codec.of(
                    (record, out) -> encode(record, accessors, codecs, out),
                    bytes -> decode(bytes, constructor, codecs));
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException("Every record has a canonical constructor.", e);
        }
    }

    @SuppressWarnings("unchecked") // Each codec is used only for values of the type that it was chosen by.
    private Codec<Object> forType(Type type) {
        if (type instanceof ParameterizedType generic && generic.getRawType().equals(List.class)) {
            return (Codec<Object>) (Codec<?>) Codec.list(forType(generic.getActualTypeArguments()[0]));
        }
        if (type instanceof Class<?> plain) {
            Codec<?> scalar = SCALARS.get(MethodType.methodType(plain).wrap().returnType());
            if (scalar != null) {
                return (Codec<Object>) scalar;
            }
            if (plain.isEnum()) {
                Object[] constants = plain.getEnumConstants();
                return Codec.INT.as(Arrays.asList(constants)::indexOf, ordinal -> constants[ordinal]);
            }
            if (plain.isRecord()) {
                return forRecord(plain);
            }
        }
        throw new IllegalArgumentException(enclosing.get(enclosing.size() - 1).getName() + " has a component of type "
                + type.getTypeName() + ", for which there is no codec. Write the record's with Codec.of.");
    }

    private static void encode(Object record, Method[] accessors, List<Codec<Object>> codecs, BytesBuilder out) {
        try {
            for (int i = 0; i < accessors.length; i++) {
                Parts.append(codecs.get(i), accessors[i].invoke(record), out);
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot read a " + record.getClass().getName(), e);
        }
    }

    private static Object decode(Bytes bytes, Constructor<?> constructor, List<Codec<Object>> codecs) {
        Parts parts = new Parts(bytes);
        Object[] values = new Object[codecs.size()];
        Arrays.setAll(values, i -> parts.next(codecs.get(i)));
        try {
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot make a " + constructor.getName(), e);
        }
    }
}
