package qetriage.omegat;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What OmegaT adds to the text of a file. */
final class EditorText {
    /** The XLIFF filters spell an inline element as a letter and a number. HTML headings look the same. */
    private static final Pattern TAG = Pattern.compile("</?(?!h[1-6]>)[a-zA-Z][0-9]{1,5}/?>");
    /** These go round the tags of right-to-left text. */
    private static final Pattern DIRECTION_MARK = Pattern.compile("[\\u200e\\u200f\\u202a-\\u202e]");

    private EditorText() {
    }

    static Set<String> tags(String text) {
        Set<String> tags = new LinkedHashSet<>();
        for (Matcher tag = TAG.matcher(text); tag.find();) {
            tags.add(tag.group());
        }
        return tags;
    }

    static String withoutTags(String text) {
        return TAG.matcher(text).replaceAll("");
    }

    static boolean same(String one, String other) {
        return DIRECTION_MARK.matcher(one).replaceAll("").equals(DIRECTION_MARK.matcher(other).replaceAll(""));
    }

    /** Where quoted words stand, with or without tags among them: as whole words if possible. Else null. */
    static Flag.Range find(String words, String text) {
        StringBuilder plain = new StringBuilder();
        int[] places = new int[text.length()];
        Matcher tag = TAG.matcher(text);
        for (int place = 0; place < text.length(); place++) {
            if (text.charAt(place) == '<' && tag.region(place, text.length()).lookingAt()) {
                place = tag.end() - 1;
            } else {
                places[plain.length()] = place;
                plain.append(text.charAt(place));
            }
        }
        Matcher whole = Pattern.compile("(?<![\\p{L}\\p{N}])" + Pattern.quote(words) + "(?![\\p{L}\\p{N}])")
                .matcher(plain);
        int start = whole.find() ? whole.start() : plain.indexOf(words);
        return start < 0 ? null : new Flag.Range(places[start], places[start + words.length() - 1] + 1);
    }
}
