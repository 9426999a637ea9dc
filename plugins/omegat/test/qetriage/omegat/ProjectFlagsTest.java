package qetriage.omegat;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;

import org.junit.Before;
import org.junit.Test;
import org.omegat.core.data.EntryKey;
import org.omegat.core.data.SourceTextEntry;
import org.omegat.gui.editor.mark.Mark;

/** Entries are laid out as OmegaT's bilingual filters hand them over. The notes are qetriage's own. */
public class ProjectFlagsTest {
    private static final String DOSE = "Take <g0>5 mg</g0> a day.";
    private static final String WRONG_DOSE = "Nehmen Sie 150 oder <g0>50</g0> mg täglich.";
    private static final String DOOR = "Close the door before you start the machine.";
    private static final String RIGHT_DOOR = "Schließen Sie die Tür.";

    private final Properties notes = new Properties();
    private final List<SourceTextEntry> entries = new ArrayList<>();

    @Before
    public void readNotes() throws IOException {
        notes.load(new InputStreamReader(getClass().getResourceAsStream("/notes.properties"), StandardCharsets.UTF_8));
    }

    private SourceTextEntry add(String path, String id, String source, String target, String comment) {
        EntryKey key = new EntryKey("job.xlf", source, id, null, null, path);
        entries.add(new SourceTextEntry(key, entries.size() + 1, comment, target, Collections.emptyList()));
        return entries.get(entries.size() - 1);
    }

    private ProjectFlags flags() {
        return new ProjectFlags(entries, "en:de", new Rescorer(translation -> {
            throw new IOException("down");
        }, () -> { }, cause -> { }, 0, 60_000));
    }

    private void assertKinds(Flag.Kind... expected) {
        ProjectFlags flags = flags();
        assertEquals(Arrays.asList(expected), entries.stream()
                .map(entry -> flags.flagOf(entry, entry.getSourceTranslation()))
                .map(flag -> flag == null ? null : flag.kind).collect(Collectors.toList()));
    }

    private List<Mark> marks(SourceTextEntry entry, String source, String target) {
        return new FlagMarker(flags()::flagOf).getMarksForEntry(entry, source, target, false);
    }

    @Test
    public void marksTheFlaggedSegmentAndUnderlinesWholeWordsAcrossTags() {
        SourceTextEntry dose = add("/f", "1", DOSE, WRONG_DOSE, notes.getProperty("single"));
        add("/f", "2", DOOR, RIGHT_DOOR, "A developer's note");
        assertKinds(Flag.Kind.RETRANSLATE, null);
        List<Mark> marks = marks(dose, DOSE, WRONG_DOSE);
        assertEquals(Arrays.asList(WRONG_DOSE, "50</g0> mg"), marks.stream()
                .map(mark -> WRONG_DOSE.substring(mark.startOffset, mark.endOffset)).collect(Collectors.toList()));
        assertEquals("Fix: 5 mg became 50 mg; &lt;b&gt; / lost. Doubtful: “50 mg”", marks.get(0).toolTipText);
    }

    @Test
    public void xliff12GivesTheNoteToEverySegmentOfTheUnit() {
        add("/f", "u/1", DOOR, RIGHT_DOOR, notes.getProperty("second"));
        add("/f", "u/2", DOSE, WRONG_DOSE, notes.getProperty("second"));
        add("/f", "v", DOSE, WRONG_DOSE, null);
        assertKinds(null, Flag.Kind.RETRANSLATE, null);
    }

    @Test
    public void xliff2GivesTheNotesToTheFirstSegmentOnly() {
        add("/f/u", "1", DOOR, RIGHT_DOOR, "A developer's note\n\n" + notes.getProperty("second"));
        add("/f/u", "1", DOSE, WRONG_DOSE, null);
        add("/f/v", "1", DOSE, WRONG_DOSE, null);
        assertKinds(null, Flag.Kind.RETRANSLATE, null);
    }

    @Test
    public void eachSegmentGetsItsOwnVerdictEvenWithTheSameTarget() {
        add("/f/u", "1", DOSE, WRONG_DOSE, notes.getProperty("both"));
        add("/f/u", "2", DOOR, WRONG_DOSE, null);
        assertKinds(Flag.Kind.RETRANSLATE, Flag.Kind.SCRATCH);
    }

    @Test
    public void tradosCommentsComeBracketedByTheirSegment() {
        String comment = "[1]Why?[/1][2]" + notes.getProperty("single") + "[/2]";
        add("/f", "u/1", DOOR, WRONG_DOSE, comment);
        SourceTextEntry dose = add("/f", "u/2", DOSE, WRONG_DOSE, comment);
        assertKinds(null, Flag.Kind.RETRANSLATE);
        assertTrue(flags().flagOf(dose, WRONG_DOSE).reason.startsWith("Fix: "));
    }

    @Test
    public void aTargetThatWasReplacedByAGoodOneIsNotMarked() {
        add("/f", "1", DOOR, RIGHT_DOOR, notes.getProperty("replaced"));
        assertKinds((Flag.Kind) null);
    }

    @Test
    public void adviceHasAMarkOfItsOwn() {
        SourceTextEntry door = add("/f", "1", DOOR, RIGHT_DOOR, notes.getProperty("advice"));
        assertKinds(Flag.Kind.ADVICE);
        assertEquals("Check: the glossary has “Klappe” for “door”", marks(door, DOOR, RIGHT_DOOR).get(0).toolTipText);
    }

    @Test
    public void anEditIsNeitherAFlagNorAPassWithoutTheServer() {
        SourceTextEntry edited = add("/f", "1", DOSE, WRONG_DOSE, notes.getProperty("single"));
        SourceTextEntry editedElsewhere = add("/g", "1", DOSE, "Täglich 5 mg.", notes.getProperty("single"));
        assertEquals(Flag.Kind.UNCHECKED, flags().flagOf(edited, "Täglich 5 mg.").kind);
        assertEquals(Flag.Kind.UNCHECKED, flags().flagOf(editedElsewhere, "Täglich 5 mg.").kind);
    }

    @Test
    public void directionMarksRoundTagsAreNoEdit() {
        SourceTextEntry dose = add("/f", "1", DOSE, WRONG_DOSE, notes.getProperty("single"));
        String shown = WRONG_DOSE.replace("<g0>", "\u200f\u200e<g0>\u200e\u200f");
        assertEquals(Flag.Kind.RETRANSLATE, flags().flagOf(dose, shown).kind);
    }

    @Test
    public void theSourceIsMarkedWhereNoTargetIsShown() {
        SourceTextEntry dose = add("/f", "1", DOSE, WRONG_DOSE, notes.getProperty("single"));
        assertEquals(Mark.ENTRY_PART.SOURCE, marks(dose, DOSE, null).get(0).entryPart);
        assertEquals(Collections.emptyList(), marks(dose, null, null));
    }

    @Test
    public void damagedAndNewerRecordsAreIgnored() {
        for (String comment : Arrays.asList("Fix [qetriage v1 ]", "Fix [qetriage v1 text=zz;;]", "[qetriage v1",
                notes.getProperty("single").replace(" v1 ", " v2 "))) {
            SourceTextEntry entry = add("/f", "1", DOSE, WRONG_DOSE, comment);
            assertNull(flags().flagOf(entry, WRONG_DOSE));
        }
    }
}
