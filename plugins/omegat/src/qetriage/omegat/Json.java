package qetriage.omegat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Java has no JSON, and the library that OmegaT bundles differs from version to version. */
final class Json {
    private static final int MAX_DEPTH = 20;
    private static final String ESCAPES = "\"\\/bfnrt";
    private static final String ESCAPED = "\"\\/\b\f\n\r\t";

    private final String text;
    private int place;

    private Json(String text) {
        this.text = text;
    }

    static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char c : text.toCharArray()) {
            quoted.append(c < ' ' || c == '"' || c == '\\' ? String.format("\\u%04x", (int) c) : c);
        }
        return quoted.append('"').toString();
    }

    /** Gives Map, List, String, Double, Boolean or null. Throws IllegalArgumentException. */
    static Object parse(String text) {
        try {
            return new Json(text).value(0);
        } catch (IndexOutOfBoundsException e) {
            throw new IllegalArgumentException("not JSON", e);
        }
    }

    private Object value(int depth) {
        if (depth > MAX_DEPTH) {
            throw new IllegalArgumentException("nested too deeply");
        } else if (take("{")) {
            Map<Object, Object> members = new LinkedHashMap<>();
            while (hasMore("}", members.isEmpty())) {
                Object key = value(depth + 1);
                expect(":");
                members.put(key, value(depth + 1));
            }
            return members;
        } else if (take("[")) {
            List<Object> items = new ArrayList<>();
            while (hasMore("]", items.isEmpty())) {
                items.add(value(depth + 1));
            }
            return items;
        } else if (take("\"")) {
            return restOfString();
        } else if (take("null")) {
            return null;
        } else if (take("true")) {
            return true;
        } else if (take("false")) {
            return false;
        }
        int start = place;
        while ("+-.eE0123456789".indexOf(text.charAt(place)) >= 0) {
            place++;
        }
        return Double.valueOf(text.substring(start, place));
    }

    private String restOfString() {
        StringBuilder string = new StringBuilder();
        for (char c = text.charAt(place++); c != '"'; c = text.charAt(place++)) {
            if (c != '\\') {
                string.append(c);
            } else if (text.charAt(place) == 'u') {
                string.append((char) Integer.parseInt(text.substring(place + 1, place + 5), 16));
                place += 5;
            } else {
                string.append(ESCAPED.charAt(ESCAPES.indexOf(text.charAt(place++))));
            }
        }
        return string.toString();
    }

    private boolean hasMore(String closing, boolean atStart) {
        if (take(closing)) {
            return false;
        }
        if (!atStart) {
            expect(",");
        }
        return true;
    }

    private void expect(String token) {
        if (!take(token)) {
            throw new IllegalArgumentException("expected " + token);
        }
    }

    private boolean take(String token) {
        while (Character.isWhitespace(text.charAt(place))) {
            place++;
        }
        boolean found = text.startsWith(token, place);
        place += found ? token.length() : 0;
        return found;
    }
}
