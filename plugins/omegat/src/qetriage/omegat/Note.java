package qetriage.omegat;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a qetriage note says about one segment. The format is that of qetriage/formats/flagging/note.py:
 *
 * <pre>REASON (segment 2, "Source opening...") | REASON (...) [qetriage v1 is=s text=HASH ...; is=r ...]</pre>
 */
final class Note {
    private static final Pattern RECORD = Pattern.compile("\\[qetriage v1 ([^\\[\\]]*+)\\](?:\\[/(\\w++)\\])?");
    private static final Pattern FINGERPRINT = Pattern.compile("\\btext=([0-9a-f]{8})");
    private static final Pattern SHOWN = Pattern.compile("\\bis=([srn])\\b");
    private static final Pattern LABEL = Pattern.compile(" \\(segment [^\"]{1,200}, \"(.{0,70}?)(?:\\.\\.\\.)?\"\\)$");
    private static final Pattern QUOTE = Pattern.compile("“([^“”]++)”");
    private static final Pattern SPACE = Pattern.compile("[\\s\\p{Z}\\x1c-\\x1f\\x85]");
    private static final String DOUBTFUL = " Doubtful: ";

    final String reason;
    private final Flag.Kind kind;
    private final String fingerprint;
    /** How the source begins, where the unit has several segments; otherwise null. */
    private final String opening;
    /** The segment's id, with which OmegaT brackets a Trados comment; otherwise null. */
    private final String tradosId;

    private Note(Flag.Kind kind, String words, String fingerprint, String tradosId) {
        Matcher label = LABEL.matcher(words);
        boolean labelled = label.find();
        this.kind = kind;
        this.reason = labelled ? words.substring(0, label.start()) : words;
        this.opening = labelled ? bare(label.group(1)) : null;
        this.fingerprint = fingerprint;
        this.tradosId = tradosId;
    }

    /** The comment may hold other people's notes too, and ours of several segments. */
    static List<Note> parse(String comment) {
        List<Note> notes = new ArrayList<>();
        int after = 0;
        for (Matcher record = RECORD.matcher(comment); record.find(); after = record.end()) {
            String line = comment.substring(after, record.start());
            line = line.substring(line.lastIndexOf('\n') + 1);
            String tradosId = record.group(2);
            if (tradosId != null) {
                String bracket = "[" + tradosId + "]";
                line = line.contains(bracket) ? line.substring(line.lastIndexOf(bracket) + bracket.length()) : line;
            }
            String[] parts = line.trim().split(" \\| ");
            String[] entries = record.group(1).split(";");
            for (int i = 0; i < Math.min(parts.length, entries.length); i++) {
                Matcher fingerprint = FINGERPRINT.matcher(entries[i]);
                Matcher verdict = SHOWN.matcher(entries[i]);
                if (fingerprint.find() && verdict.find()) {
                    Flag.Kind kind = Flag.Kind.ofVerdict(verdict.group(1));
                    notes.add(new Note(kind, parts[i], fingerprint.group(1), tradosId));
                }
            }
        }
        return notes;
    }

    boolean namesItsSegment() {
        return opening != null;
    }

    /** Whether nothing says that another segment of the unit is meant. */
    boolean mayMean(String entryId, String source) {
        boolean otherId = tradosId != null && entryId != null && !entryId.endsWith("/" + tradosId);
        return !otherId && (opening == null || bare(EditorText.withoutTags(source)).startsWith(opening)
                || bare(source).startsWith(opening));
    }

    /** Whether this is the very text that was flagged. What looks like a tag may be the file's own text. */
    boolean wasWrittenFor(String source, String target) {
        return fingerprint.equals(hash(EditorText.withoutTags(source), EditorText.withoutTags(target)))
                || fingerprint.equals(hash(source, target));
    }

    Flag flagOn(String target) {
        List<Flag.Range> doubtful = new ArrayList<>();
        int list = reason.lastIndexOf(DOUBTFUL);
        for (Matcher quote = QUOTE.matcher(list < 0 ? "" : reason.substring(list)); quote.find();) {
            String words = Normalizer.normalize(quote.group(1), Normalizer.Form.NFC);
            Flag.Range range = EditorText.find(words, target);
            if (range != null) {
                doubtful.add(range);
            }
        }
        return new Flag(kind, reason, doubtful);
    }

    private static String bare(String text) {
        return SPACE.matcher(Normalizer.normalize(text, Normalizer.Form.NFC)).replaceAll("");
    }

    private static String hash(String source, String target) {
        byte[] text = (bare(source) + "\n" + bare(target)).getBytes(StandardCharsets.UTF_8);
        try {
            return String.format("%08x", ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(text)).getInt());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java has SHA-256", e);
        }
    }
}
