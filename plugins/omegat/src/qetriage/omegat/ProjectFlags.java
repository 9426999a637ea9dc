package qetriage.omegat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

import org.omegat.core.data.SourceTextEntry;

/** Which segments of a project the notes flag, and what became of each flag. */
final class ProjectFlags {
    private final Map<Integer, Note> notes = new HashMap<>();
    private final List<SourceTextEntry> noted;
    private final String pair;
    private final Rescorer rescorer;

    ProjectFlags(List<SourceTextEntry> entries, String pair, Rescorer rescorer) {
        this.pair = pair;
        this.rescorer = rescorer;
        for (int start = 0; start < entries.size();) {
            SourceTextEntry first = entries.get(start);
            int sharing = endOfRun(entries, start, first, comment(first));
            for (Note note : Note.parse(comment(first))) {
                // OmegaT gives a unit's note to all its segments in XLIFF 1.2, but only to the first in 2.x.
                int end = note.namesItsSegment() && sharing == start + 1
                        ? endOfRun(entries, sharing, first, "") : sharing;
                assign(note, entries.subList(start, end));
            }
            start = sharing;
        }
        noted = entries.stream().filter(entry -> notes.containsKey(entry.entryNum())).collect(Collectors.toList());
    }

    private static int endOfRun(List<SourceTextEntry> entries, int start, SourceTextEntry like, String comment) {
        int end = start;
        while (end < entries.size() && comment(entries.get(end)).equals(comment)
                && Objects.equals(entries.get(end).getKey().file, like.getKey().file)
                && Objects.equals(entries.get(end).getKey().path, like.getKey().path)) {
            end++;
        }
        return end;
    }

    /** OmegaT's segment ids are not always the file's, so the texts decide which segment is meant. */
    private void assign(Note note, List<SourceTextEntry> unit) {
        List<SourceTextEntry> possible = unit.stream()
                .filter(entry -> note.mayMean(entry.getKey().id, entry.getSrcText())).collect(Collectors.toList());
        List<SourceTextEntry> certain = possible.stream()
                .filter(entry -> isAsFlagged(entry, note)).collect(Collectors.toList());
        for (SourceTextEntry entry : certain.isEmpty() ? possible : certain) {
            notes.putIfAbsent(entry.entryNum(), note);
        }
    }

    private static boolean isAsFlagged(SourceTextEntry entry, Note note) {
        return note.wasWrittenFor(entry.getSrcText(), targetInFile(entry));
    }

    private static String comment(SourceTextEntry entry) {
        return Objects.toString(entry.getComment(), "");
    }

    private static String targetInFile(SourceTextEntry entry) {
        return Objects.toString(entry.getSourceTranslation(), "");
    }

    /** In project order. */
    List<SourceTextEntry> noted() {
        return noted;
    }

    /** The flag of a segment whose target is now {@code target}, or null. It never waits. */
    Flag flagOf(SourceTextEntry entry, String target) {
        Note note = notes.get(entry.entryNum());
        if (note == null) {
            return null;
        }
        String text = Objects.toString(target, "");
        // OmegaT fills an untranslated segment with its source when it is opened.
        boolean untranslated = text.trim().isEmpty() || EditorText.same(text, entry.getSrcText());
        // The file itself may have been edited since it was flagged.
        if (untranslated || EditorText.same(text, targetInFile(entry)) && isAsFlagged(entry, note)) {
            return note.flagOn(text);
        }
        Translation translation = new Translation(pair, entry.getSrcText(), text);
        return rescorer.flagOf(entry.entryNum(), translation, Flag.unchecked("it was: " + note.reason));
    }
}
