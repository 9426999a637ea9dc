package qetriage.omegat;

import java.awt.Color;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

import javax.swing.text.DefaultHighlighter.DefaultHighlightPainter;
import javax.swing.text.Highlighter.HighlightPainter;

import org.omegat.core.data.SourceTextEntry;
import org.omegat.gui.editor.UnderlineFactory;
import org.omegat.gui.editor.mark.IMarker;
import org.omegat.gui.editor.mark.Mark;

/** Turns flags into colour, underlines and tooltips. OmegaT calls it on every keystroke. */
final class FlagMarker implements IMarker {
    static final Map<Flag.Kind, HighlightPainter> FILLS = new EnumMap<>(Flag.Kind.class);
    static final HighlightPainter UNDERLINE = new UnderlineFactory.WaveUnderline(new Color(0xd0, 0x00, 0x20));

    static {
        // Translucent, so that text stays legible in light and dark themes.
        FILLS.put(Flag.Kind.SCRATCH, new DefaultHighlightPainter(new Color(0xff, 0x20, 0x40, 0x68)));
        FILLS.put(Flag.Kind.RETRANSLATE, new DefaultHighlightPainter(new Color(0xff, 0xa0, 0x00, 0x78)));
        FILLS.put(Flag.Kind.ADVICE, new DefaultHighlightPainter(new Color(0xa0, 0x60, 0xe0, 0x48)));
        FILLS.put(Flag.Kind.UNCHECKED, new DefaultHighlightPainter(new Color(0x60, 0x90, 0xe0, 0x40)));
    }

    private final BiFunction<SourceTextEntry, String, Flag> flags;

    FlagMarker(BiFunction<SourceTextEntry, String, Flag> flags) {
        this.flags = flags;
    }

    @Override
    public List<Mark> getMarksForEntry(SourceTextEntry entry, String source, String target, boolean isActive) {
        List<Mark> marks = new ArrayList<>();
        Flag flag = flags.apply(entry, target);
        if (flag == null) {
            return marks;
        }
        if (target != null && !target.isEmpty()) {
            marks.add(fill(Mark.ENTRY_PART.TRANSLATION, target, flag));
        } else if (source != null) {
            marks.add(fill(Mark.ENTRY_PART.SOURCE, source, flag));
        }
        for (Flag.Range words : flag.doubtful) {
            Mark underline = new Mark(Mark.ENTRY_PART.TRANSLATION, words.start, words.end);
            underline.painter = UNDERLINE;
            marks.add(underline);
        }
        return marks;
    }

    private static Mark fill(Mark.ENTRY_PART part, String text, Flag flag) {
        Mark mark = new Mark(part, 0, text.length());
        mark.painter = FILLS.get(flag.kind);
        // OmegaT renders tooltips as HTML, and the reason comes from a file.
        mark.toolTipText = flag.reason.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
        return mark;
    }
}
